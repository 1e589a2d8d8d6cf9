"""What is known about a built-in problem without evaluating it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from evoref.names import Value


@dataclass(frozen=True, kw_only=True)
class Facts:
    name: str  # canonical, as in "classic/sphere(dim=10, instance=1)"; seeds derive from it
    title: str
    lower: tuple[float, ...]
    upper: tuple[float, ...]
    source: str
    n_ineq: int = 0
    n_eq: int = 0
    maximize: bool = False
    f_star: float | None = None
    f_star_status: str | None = None  # proven, official, best_found or infeasible
    x_star: tuple[float, ...] | None = None  # None where it depends on an instance's constants
    discrete: Mapping[int, tuple[float, ...]] = field(default_factory=dict)
    kind: str | None = None  # of the objective: linear, quadratic, cubic, polynomial or nonlinear
    modality: str | None = None  # unimodal or multimodal
    separable: bool | None = None
    scalable: bool = False
    aliases: tuple[str, ...] = ()  # other names, in papers and in other tools' files
    parameters: Mapping[str, Value] = field(default_factory=dict)  # resolved: dim, instance, ...

    @property
    def dim(self) -> int:
        return len(self.lower)

    @property
    def suite(self) -> str:
        return self.name.partition("/")[0]

    @property
    def member(self) -> str:
        return self.name.partition("/")[2].partition("(")[0]


@dataclass(frozen=True, kw_only=True)
class Suite:
    """A module of this package defines one as `SUITE`, and is named after it."""

    title: str
    members: tuple[str, ...]
    facts: Callable[..., Facts]  # (member, **parameters); it checks the parameters' values
    parameters: tuple[str, ...] = ()
    revision: int = 1  # goes up when a member gives other numbers, so that old runs stay apart
