"""What is known about a built-in problem without evaluating it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from evoref.errors import EvorefError
from evoref.names import Value

Table: TypeAlias = dict[str, Any]  # a problem's facts as its TOML states them


@dataclass(frozen=True, kw_only=True)
class Facts:
    name: str  # canonical, as in "classic/sphere(dim=10, instance=2)"; seeds derive from it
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
    modality: str | None = None  # unimodal or multimodal, where that is known
    separable: bool | None = None  # of the objective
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

    @classmethod
    def from_table(cls, table: Table) -> "Facts":
        """A table has the fields above, with these short forms.

        - With `dim`, one number in `lower`, `upper` or `x_star` stands for every coordinate.
        - `discrete.J = { step = S }` is every step from one bound of variable J to the other.
        - `unimodal_below = D` overrides `modality` in fewer than D dimensions.
        """
        try:
            return cls(**_in_full(dict(table)))
        except (LookupError, TypeError, ValueError) as error:
            raise EvorefError(f"The table of {table['name']} is wrong: {error!r}") from None


def _in_full(table: Table) -> Table:
    dim = table.pop("dim", None) or len(table["lower"])
    for key in table.keys() & {"lower", "upper", "x_star"}:
        given = table[key]
        table[key] = tuple(map(float, given)) if isinstance(given, list) else (float(given),) * dim
    if "f_star" in table:
        table["f_star"] = float(table["f_star"])
    if dim < table.pop("unimodal_below", 0):
        table["modality"] = "unimodal"
    table["aliases"] = tuple(table.get("aliases", ()))
    table["discrete"] = {
        int(j): _allowed(values, table["lower"][int(j)], table["upper"][int(j)])
        for j, values in table.get("discrete", {}).items()
    }
    return table


def _allowed(values: Any, low: float, high: float) -> tuple[float, ...]:
    if isinstance(values, list):
        return tuple(map(float, values))
    return tuple(low + k * values["step"] for k in range(round((high - low) / values["step"]) + 1))
