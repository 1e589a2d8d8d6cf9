"""The 24 noiseless BBOB functions (Hansen, Finck, Ros and Auger, 2009), from the ioh package."""

import math

from evoref import limits, names
from evoref.catalogue.facts import Facts, Suite
from evoref.names import Value

_TITLES = (
    *("Sphere", "Separable ellipsoid", "Separable Rastrigin", "Büche-Rastrigin", "Linear slope"),
    *("Attractive sector", "Step ellipsoid", "Rosenbrock", "Rotated Rosenbrock"),
    *("Ellipsoid", "Discus", "Bent cigar", "Sharp ridge", "Different powers"),
    *("Rastrigin", "Weierstrass", "Schaffer F7", "Ill-conditioned Schaffer F7"),
    *("Griewank-Rosenbrock", "Schwefel", "Gallagher's 101 peaks", "Gallagher's 21 peaks"),
    *("Katsuura", "Lunacek bi-Rastrigin"),
)
_UNIMODAL = (1, 2, 5, 6, 7, 10, 11, 12, 13, 14)


def _facts(member: str, dim: Value = 10, instance: Value = 1) -> Facts:
    number = int(member[1:])
    dim = limits.whole_number(f"dim of bbob/{member}", dim, 2, 640)
    instance = limits.whole_number("instance", instance, 1, 100_000)  # seeds have 31 bits
    parameters: dict[str, Value] = {"dim": dim, "instance": instance}
    unimodal = number in _UNIMODAL or (number in (8, 9) and dim < 4)
    return Facts(
        name=names.spell(f"bbob/{member}", parameters),
        title=_TITLES[number - 1],
        lower=(-5.0,) * dim,
        upper=(5.0,) * dim,
        source="Hansen, Finck, Ros and Auger (2009), as the ioh package implements the function",
        f_star=_optimum(number, instance),
        f_star_status="proven",
        kind={1: "quadratic", 5: "linear", 8: "polynomial", 9: "polynomial"}.get(
            number, "nonlinear"
        ),
        modality="unimodal" if unimodal else "multimodal",
        separable=number <= 5,
        scalable=True,
        parameters=parameters,
    )


def _optimum(number: int, instance: int) -> float:
    """BBOB's f*: a Cauchy number with two decimals, within ±1000. Analysis needs it without ioh."""
    seed = {4: 3, 18: 17}.get(number, number) + 10_000 * instance
    hundredths = math.floor(100 * 100 * _normal(seed) / _normal(seed + 1) + 0.5)
    return min(max(hundredths / 100, -1000.0), 1000.0)


def _normal(seed: int) -> float:
    """Box-Muller on BBOB's generator: Park and Miller's, with a Bays-Durham table of 32."""
    modulus = 2**31 - 1
    states = [seed * pow(16807, k, modulus) % modulus for k in range(1, 43)]
    table, drawn = states[39:7:-1], [states[39]]
    for state in states[40:]:
        place = drawn[-1] // 67108865
        drawn.append(table[place])
        table[place] = state
    u, v = drawn[1] / modulus, drawn[2] / modulus
    return math.sqrt(-2 * math.log(u)) * math.cos(2 * math.pi * v)


SUITE = Suite(
    title="The 24 noiseless BBOB functions (needs the ioh extra)",
    members=tuple(f"f{number}" for number in range(1, 25)),
    facts=_facts,
    parameters=("dim", "instance"),
)
