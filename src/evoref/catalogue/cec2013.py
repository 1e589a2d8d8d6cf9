"""The 20 problems of the CEC 2013 niching competition, from the ioh package. All are maximised."""

from evoref.catalogue.facts import Facts, Suite

_PROBLEMS = {  # member: title, dimension, lower, upper, f*
    "f1": ("Five-uneven-peak trap", 1, 0.0, 30.0, 200.0),
    "f2": ("Equal maxima", 1, 0.0, 1.0, 1.0),
    "f3": ("Uneven decreasing maxima", 1, 0.0, 1.0, 0.9999998284544727),
    "f4": ("Himmelblau", 2, -6.0, 6.0, 200.0),
    "f5": ("Six-hump camel back", 2, -1.9, 1.9, 1.0316284534898774),
    "f6": ("Shubert", 2, -10.0, 10.0, 186.7309088310238),
    "f7": ("Vincent", 2, 0.25, 10.0, 1.0),
    "f8": ("Shubert", 3, -10.0, 10.0, 2709.0935055728264),
    "f9": ("Vincent", 3, 0.25, 10.0, 1.0),
    "f10": ("Modified Rastrigin", 2, 0.0, 1.0, -2.0),
} | {
    f"f{number}": (f"Composition function {kind}", dim, -5.0, 5.0, 0.0)
    for number, (kind, dim) in enumerate(
        [(1, 2), (2, 2), (3, 2), (3, 3), (4, 3), (3, 5), (4, 5), (3, 10), (4, 10), (4, 20)], 11
    )
}


def _facts(member: str) -> Facts:
    title, dim, low, high, f_star = _PROBLEMS[member]
    return Facts(
        name=f"cec2013/{member}",
        title=title,
        lower=(low,) * dim,
        upper=(high,) * dim,
        source="The CEC 2013 niching competition, as the ioh package implements the problem",
        maximize=True,
        f_star=f_star,
        f_star_status="best_found" if member in ("f3", "f5") else "official",
        kind="polynomial" if member in ("f4", "f5") else "nonlinear",
        modality="multimodal",
    )


SUITE = Suite(
    title="The 20 niching problems of CEC 2013, not its real-parameter suite (needs the ioh extra)",
    members=tuple(_PROBLEMS),
    facts=_facts,
)
