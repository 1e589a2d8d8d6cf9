"""The 18 constrained problems of the CEC 2010 competition, official or with seeded constants."""

from evoref import limits, names
from evoref.catalogue.facts import Facts, Suite
from evoref.errors import EvorefError
from evoref.names import Value

SOURCE = "Mallipeddi and Suganthan (2010), as the organisers' C code defines the problem"
OFFICIAL_DIMS = (10, 30)
CONDITION = {"c06": 1.0, "c08": 100.0, "c10": 1.0, "c11": 1.0, "c15": 100.0}  # of each matrix

# member: title, the box as ± this, inequalities, equalities, the objective's kind, separable
_PROBLEMS = {
    "c01": ("Keane's bump", 10.0, 2, 0, "nonlinear", False),
    "c02": ("Largest coordinate on Rastrigin levels", 5.12, 2, 1, "nonlinear", True),
    "c03": ("Rosenbrock on a line", 1000.0, 0, 1, "polynomial", False),
    "c04": ("Largest coordinate under four equalities", 50.0, 0, 4, "nonlinear", True),
    "c05": ("Largest coordinate on Schwefel levels", 600.0, 0, 2, "nonlinear", True),
    "c06": ("Largest coordinate on rotated Schwefel levels", 600.0, 0, 2, "nonlinear", True),
    "c07": ("Rosenbrock under an Ackley inequality", 140.0, 1, 0, "polynomial", False),
    "c08": ("Rosenbrock under a transformed Ackley inequality", 140.0, 1, 0, "polynomial", False),
    "c09": ("Rosenbrock on a Schwefel level", 500.0, 0, 1, "polynomial", False),
    "c10": ("Rosenbrock on a rotated Schwefel level", 500.0, 0, 1, "polynomial", False),
    "c11": ("Rotated Schwefel on a Rosenbrock level", 100.0, 0, 1, "nonlinear", False),
    "c12": ("Schwefel in a curved valley", 1000.0, 1, 1, "nonlinear", True),
    "c13": ("Schwefel under three inequalities", 500.0, 3, 0, "nonlinear", True),
    "c14": ("Rosenbrock between Schwefel levels", 1000.0, 3, 0, "polynomial", False),
    "c15": ("Rosenbrock between transformed Schwefel levels", 1000.0, 3, 0, "polynomial", False),
    "c16": ("Griewank on a Schwefel level", 10.0, 2, 2, "nonlinear", False),
    "c17": ("Squared differences under a product and a sum", 10.0, 2, 1, "quadratic", False),
    "c18": ("Squared differences on a Schwefel level", 50.0, 1, 1, "quadratic", False),
}
# The competition published no optima. These, for the official constants in 10 and 30 dimensions,
# are the best that local search found, and are model-labelled.
_BEST_FOUND = {
    "c01": (-0.7473103615, -0.8218843967),
    "c02": (-2.277710781, -2.280973295),
    "c05": (-483.6106247, -483.6106247),
    "c06": (-578.662366, -530.6378585),
    "c11": (-0.001522713131, -0.0003923439427),
    "c12": (-570.0898843, -886.9446554),
    "c13": (-68.4293652, -68.4293652),
}


def proven_optimum(member: str, dim: int) -> tuple[float, float] | None:
    """f*, and every coordinate of z = x − o where it is reached, whatever the constants are."""
    if member in _BEST_FOUND:
        return None
    if member == "c04":  # max(z) ≥ mean(z), and Σz ≥ −δ
        return -1e-4 / dim, -1e-4 / dim
    return 0.0, 1.0 if member == "c03" else 0.0  # f ≥ 0, and the point is feasible


def _facts(member: str, dim: Value = 10, instance: Value | None = None) -> Facts:
    title, edge, n_ineq, n_eq, kind, separable = _PROBLEMS[member]
    largest = limits.MATRIX_DIM if member in CONDITION else limits.DIM
    dim = limits.whole_number(f"dim of cec2010/{member}", dim, 2, largest)
    parameters: dict[str, Value] = {"dim": dim}
    source = SOURCE
    if instance is not None:
        parameters["instance"] = limits.whole_number("instance", instance, 1, 2**31 - 1)
        source += ", but with seeded constants: not the competition's problem"
    elif dim not in OFFICIAL_DIMS:
        raise EvorefError(
            f"The official cec2010 problems have dim=10 or dim=30, not {dim}. For seeded constants "
            f"in any dimension, name an instance: cec2010/{member}(dim={dim}, instance=1)."
        )
    f_star, status = None, None
    if proven := proven_optimum(member, dim):
        f_star, status = proven[0], "proven"
    elif instance is None:
        f_star, status = _BEST_FOUND[member][OFFICIAL_DIMS.index(dim)], "best_found"
    return Facts(
        name=names.spell(f"cec2010/{member}", parameters),
        title=title,
        lower=(0.0 if member == "c01" else -edge,) * dim,
        upper=(edge,) * dim,
        source=source,
        n_ineq=n_ineq,
        n_eq=n_eq,
        f_star=f_star,
        f_star_status=status,
        kind=kind,
        modality=None if member in ("c04", "c11") else "multimodal",
        separable=separable,
        scalable=True,
        parameters=parameters,
    )


SUITE = Suite(
    title="The 18 scalable constrained problems of the CEC 2010 competition",
    members=tuple(_PROBLEMS),
    facts=_facts,
    parameters=("dim", "instance"),
)
