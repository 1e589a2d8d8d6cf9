"""The twelve problems of Ravber et al. (2025), as the study's code defines them."""

import math

from evoref.catalogue import classic
from evoref.catalogue.facts import Facts, Suite

SOURCE = "Ravber et al. (2025), as its code defines the problem; its Table 4 has misprints"

# member: title, the name in the study's files, and the classic function with its box and traits
LARGE = {
    "f1": ("Shifted sphere", "ShiftedSphereD60", "sphere"),
    "f2": ("Shifted sum of squares", "ShiftedSumOfSquaresD60", "sum_squares"),
    "f3": ("Shifted Schwefel (separable; not Schwefel 1.2)", "ShiftedSchwefelD60", "sum_squares"),
    "f4": ("Shifted Rastrigin", "ShiftedRastriginD60", "rastrigin"),
    "f5": ("Shifted Ackley", "ShiftedAckleyD60", "ackley"),
    "f6": ("Shifted Griewank", "ShiftedGriewankD60", "griewank"),
    "f7": ("Rosenbrock", "RosenbrockD60", "rosenbrock"),
}
# member: title, the name in the study's files, lower, upper, f*, x*
_SMALL = {
    "f8": (
        "Shekel's foxholes",
        "ShekelsFoxholesD2",
        (-65.536, -65.536),
        (65.536, 65.536),
        0.99800383779445026,
        (-31.97833483565697, -31.978334837300796),
    ),
    "f9": (
        "Six-hump camel back",
        "SixHumpCamelBackD2",
        (-5.0, -5.0),
        (5.0, 5.0),
        -1.0316284534898774,
        (0.08984201310031806, -0.7126564030207396),
    ),
    "f10": ("Branin", "BraninD2", (-5.0, 0.0), (10.0, 15.0), 5 / (4 * math.pi), (math.pi, 2.275)),
    "f11": ("Goldstein-Price", "GoldsteinPriceD2", (-2.0, -2.0), (2.0, 2.0), 3.0, (0.0, -1.0)),
    "f12": (
        "Hartman",
        "HartmanD3",
        (0.0, 0.0, 0.0),
        (1.0, 1.0, 1.0),
        -3.8627821478207553,
        (0.11461433858967197, 0.5556488499718569, 0.8525469535208657),
    ),
}


def _facts(member: str) -> Facts:
    lower: tuple[float, ...]
    upper: tuple[float, ...]
    if member in LARGE:
        title, alias, function = LARGE[member]
        _, edge, kind, modality, separable = classic.FUNCTIONS[function]
        lower, upper, f_star, x_star = (-edge,) * 60, (edge,) * 60, 0.0, None
    else:
        title, alias, lower, upper, f_star, x_star = _SMALL[member]
        kind = "polynomial" if member in ("f9", "f11") else "nonlinear"
        modality, separable = "multimodal", False
    return Facts(
        name=f"ravber2025/{member}",
        title=title,
        lower=lower,
        upper=upper,
        source=SOURCE,
        f_star=f_star,
        f_star_status="proven",
        x_star=x_star,
        kind=kind,
        modality=modality,
        separable=separable,
        aliases=(alias,),
    )


SUITE = Suite(
    title="The twelve problems of the framework comparison by Ravber et al. (2025)",
    members=(*LARGE, *_SMALL),
    facts=_facts,
)
