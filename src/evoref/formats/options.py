"""What a user says about a source, because its files cannot."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from numbers import Real

from evoref import catalogue, limits
from evoref.errors import EvorefError, unknown

_CHOICES = {
    "values": ("raw", "errors"),
    "instances": ("pool", "apart"),
    "across": ("optimizers", "problems", "runs"),
    "constraints": ("le", "ge", "none"),
    "decimal": ("point", "comma"),
}
_SPELLINGS = {".": "point", ",": "comma", "error": "errors", "optimisers": "optimizers"}


@dataclass
class Options:
    """The keyword arguments of `load`, checked."""

    maximize: bool | Collection[str] | None = None
    f_star: float | Mapping[str, float] | None = None
    values: str | None = None
    suite: str | None = None
    budget: int | None = None
    draw: float | None = None
    runs: int | None = None
    group: str | Mapping[str, str] | None = None
    instances: str | None = None
    renumber: bool = False
    columns: Mapping[str, str] | None = None
    across: str | None = None
    sheet: str | Collection[str] | None = None
    constraints: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    format: str | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (given := getattr(self, name)) is not None:
                self._choose(name, given, choices)
        if self.suite is not None:
            self._choose("suite", self.suite, catalogue.suites())
        if self.group is not None and not isinstance(self.group, Mapping):
            self._choose("group", self.group, ("prefix", "none"))
        if self.runs is not None:
            self.runs = limits.whole_number("runs", self.runs, 1, limits.RUNS)
        if self.budget is not None:
            self.budget = limits.whole_number("budget", self.budget, 1, limits.BUDGET)
        if self.draw is not None and _finite("draw", self.draw) < 0:
            raise EvorefError(f"draw is a distance, so it cannot be {self.draw}.")
        if isinstance(self.f_star, Mapping):
            self.f_star = {name: _finite("f_star", value) for name, value in self.f_star.items()}
        elif self.f_star is not None:
            self.f_star = _finite("f_star", self.f_star)
        if not isinstance(self.maximize, bool | None):
            self.maximize = _names("maximize", self.maximize)
        if self.sheet is not None:
            self.sheet = _names("sheet", self.sheet)
        if not isinstance(self.columns, Mapping | None):
            raise EvorefError("columns maps roles to headings, as in {'f': 'Cost'}.")

    def _choose(self, name: str, given: object, choices: Collection[str]) -> None:
        choice = _SPELLINGS.get(str(given), str(given).lower())
        if choice not in choices:
            raise unknown(f"choice for {name}:", given, choices)
        setattr(self, name, choice)


def _finite(what: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise EvorefError(f"{what} must be a finite number, not {value!r}.")
    return float(value)


def _names(what: str, value: object) -> list[str]:
    given = [value] if isinstance(value, str) else value
    if isinstance(given, list | tuple | set) and all(isinstance(name, str) for name in given):
        return list(given)
    raise EvorefError(f"{what} takes a name or a list of names, not {value!r}.")
