"""Seven textbook functions at any dimension, with seeded shifts, rotations and noise."""

import math

from evoref import limits, names
from evoref.catalogue.facts import Facts, Suite
from evoref.errors import EvorefError
from evoref.names import Value

# member: title, the box as ± this (that of Ravber et al.), kind, modality, separable
FUNCTIONS = {
    "sphere": ("Sphere", 100.0, "quadratic", "unimodal", True),
    "sum_squares": ("Sum of squares", 100.0, "quadratic", "unimodal", True),
    "schwefel12": ("Schwefel 1.2", 100.0, "quadratic", "unimodal", False),
    "rastrigin": ("Rastrigin", 5.12, "nonlinear", "multimodal", True),
    "ackley": ("Ackley", 32.0, "nonlinear", "multimodal", False),
    "griewank": ("Griewank", 600.0, "nonlinear", "multimodal", False),
    "rosenbrock": ("Rosenbrock", 30.0, "polynomial", "multimodal", False),
}


def _facts(
    member: str,
    dim: Value = 30,
    instance: Value = 1,
    rotate: Value = False,
    noise: Value = 0.0,
    lower: Value | None = None,
    upper: Value | None = None,
) -> Facts:
    title, edge, kind, modality, separable = FUNCTIONS[member]
    if not isinstance(rotate, bool):
        raise EvorefError(f"rotate must be true or false, not {rotate!r}.")
    smallest, largest = 1 + (member == "rosenbrock"), limits.MATRIX_DIM if rotate else limits.DIM
    dim = limits.whole_number(f"dim of classic/{member}", dim, smallest, largest)
    instance = limits.whole_number("instance", instance, 0, 2**31 - 1)
    noise = _number("noise", noise)
    low = _number("lower", -edge if lower is None else lower)
    high = _number("upper", edge if upper is None else upper)
    if noise < 0:
        raise EvorefError(f"noise is a standard deviation, so it cannot be {noise}.")
    if not 0 < high - low < math.inf:
        raise EvorefError(f"lower must be below upper, but they are {low} and {high}.")

    defaults = {"instance": 1, "rotate": False, "noise": 0.0, "lower": -edge, "upper": edge}
    given = {"instance": instance, "rotate": rotate, "noise": noise, "lower": low, "upper": high}
    shown = {"dim": dim} | {key: value for key, value in given.items() if value != defaults[key]}
    holds_optimum = instance > 0 or low <= unshifted_optimum(member) <= high
    return Facts(
        name=names.spell(f"classic/{member}", shown),
        title=title,
        lower=(low,) * dim,
        upper=(high,) * dim,
        source="Textbook function; the box is that of Ravber et al. (2025)",
        f_star=0.0 if holds_optimum else None,
        f_star_status="proven" if holds_optimum else None,
        kind=kind,
        modality="unimodal" if member == "rosenbrock" and dim < 4 else modality,
        separable=separable and (not rotate or member == "sphere"),
        scalable=True,
        parameters={"dim": dim} | given,
    )


def unshifted_optimum(member: str) -> float:
    """Every coordinate of the plain function's minimiser."""
    return 1.0 if member == "rosenbrock" else 0.0


def _number(what: str, value: Value) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise EvorefError(f"{what} must be a finite number, not {value!r}.")
    return float(value) + 0.0  # −0.0 and 0.0 are one name


SUITE = Suite(
    title="Seven textbook functions at any dimension, shifted, rotated or noisy",
    members=tuple(FUNCTIONS),
    facts=_facts,
    parameters=("dim", "instance", "rotate", "noise", "lower", "upper"),
)
