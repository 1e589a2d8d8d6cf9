"""The 12 bound-constrained problems of the CEC 2022 competition, from the ioh package."""

from evoref import names
from evoref.catalogue.facts import Facts, Suite
from evoref.errors import EvorefError
from evoref.names import Value

_PROBLEMS = {  # member: title, f*
    "f1": ("Zakharov", 300),
    "f2": ("Rosenbrock", 400),
    "f3": ("Schaffer F7", 600),
    "f4": ("Rastrigin", 800),
    "f5": ("Levy", 900),
    "f6": ("Hybrid function 1", 1800),
    "f7": ("Hybrid function 2", 2000),
    "f8": ("Hybrid function 3", 2200),
    "f9": ("Composition function 1", 2300),
    "f10": ("Composition function 2", 2400),
    "f11": ("Composition function 3", 2600),
    "f12": ("Composition function 4", 2700),
}


def _facts(member: str, dim: Value = 10) -> Facts:
    title, f_star = _PROBLEMS[member]
    dims = (10, 20) if title.startswith("Hybrid") else (2, 10, 20)
    if dim not in dims:
        allowed = " or ".join(map(str, dims))
        raise EvorefError(f"cec2022/{member} has constants for dim={allowed}, not {dim!r}.")
    dim = dims[dims.index(dim)]  # 10.0 is 10
    source = "The CEC 2022 competition, as the ioh package implements the problem"
    if member in ("f3", "f5", "f9"):
        source += "; in ioh 0.4.2 its values differ from those of the organisers' C code"
    return Facts(
        name=names.spell(f"cec2022/{member}", {"dim": dim}),
        title=title,
        lower=(-100.0,) * dim,
        upper=(100.0,) * dim,
        source=source,
        f_star=float(f_star),
        f_star_status="official",
        kind="polynomial" if member in ("f1", "f2") else "nonlinear",
        modality="unimodal" if member == "f1" else "multimodal",
        scalable=True,
        parameters={"dim": dim},
    )


SUITE = Suite(
    title="The 12 bound-constrained problems of the CEC 2022 competition (needs the ioh extra)",
    members=tuple(_PROBLEMS),
    facts=_facts,
    parameters=("dim",),
)
