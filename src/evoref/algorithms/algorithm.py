"""`Algorithm`: a compiled search with its parameters, and all that can be said about it."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, TypeAlias

import numba
import numpy as np

from evoref.algorithms.parameters import Parameter, Point
from evoref.core.jit import Entry
from evoref.core.native import VECTOR
from evoref.core.problem import Problem
from evoref.core.state import RUN
from evoref.errors import EvorefError, unknown
from evoref.names import Value, spell, spell_value

Options: TypeAlias = Any  # a field for each parameter: a record in compiled code


@dataclass(kw_only=True)
class Algorithm:
    """A module of this package defines one as `ALGORITHM`, and is named after it."""

    name: str
    title: str
    source: str
    search: Callable[..., None]  # (run, options, *points); compiled here
    parameters: dict[str, Parameter]
    departures: tuple[str, ...] = ()  # from the source
    notes: tuple[str, ...] = ()
    # A parameter that has an effect only while another has one of some values.
    needs: Mapping[str, tuple[str, tuple[Value, ...]]] | None = None
    # The reasons to refuse a combination of values, and to refuse it on a problem.
    conflicts: Callable[[Options], Iterable[str]] = lambda options: ()
    misfits: Callable[[Options, Problem], Iterable[str]] = lambda options, problem: ()
    context: Callable[[], AbstractContextManager[Any]] = nullcontext  # entered for each run
    reads_constraints: bool = True
    revision: int = 1  # goes up when a seed gives other numbers, so that old runs stay apart

    def __post_init__(self) -> None:
        self.defaults = {name: p.default for name, p in self.parameters.items()}
        self.points = {name: p for name, p in self.parameters.items() if isinstance(p, Point)}
        fields = self._fields(self.defaults)
        self._dtype = np.dtype([(name, type(value)) for name, value in fields.items()], align=True)
        signature = numba.void(RUN, numba.from_dtype(self._dtype), *[VECTOR] * len(self.points))
        self.entry = Entry(self.search, signature)

    def resolve(self, given: Mapping[str, Value]) -> dict[str, Value]:
        """Every parameter's value. Wrong ones, and combinations that make no sense, are refused."""
        values = dict(self.defaults)
        for name, value in given.items():
            if name not in self.parameters:
                raise unknown(f"parameter of {self.name}", name, self.parameters)
            values[name] = self.parameters[name].checked(name, value)
        for name in self.idle(values):
            if values[name] != self.defaults[name]:
                other, wanted = self._needs()[name]
                raise EvorefError(
                    f"{name}={spell_value(values[name])} has no effect with "
                    f"{other}={values[other]}. Set {other} to "
                    f"{' or '.join(map(spell_value, wanted))}, or leave {name} out."
                )
        for reason in self.conflicts(SimpleNamespace(**values)):
            raise EvorefError(reason)
        return values

    def idle(self, values: Mapping[str, Value]) -> list[str]:
        """The parameters that have no effect among these values."""
        return [name for name, (other, on) in self._needs().items() if values[other] not in on]

    def spelt(self, values: Mapping[str, Value]) -> str:
        """The algorithm with these values, as a user would type it."""
        idle = self.idle(values)
        changed = {k: v for k, v in values.items() if v != self.defaults[k] and k not in idle}
        return spell(self.name, changed)

    def record(self, values: Mapping[str, Value]) -> np.void:
        return np.array([tuple(self._fields(values).values())], self._dtype)[0]

    def _needs(self) -> dict[str, tuple[str, tuple[Value, ...]]]:
        shared = {"penalty": ("constraints", ("penalty",))} if "penalty" in self.defaults else {}
        return {**shared, **(self.needs or {})}

    def _fields(self, values: Mapping[str, Value]) -> dict[str, int | float]:
        return {
            key: number
            for name, parameter in self.parameters.items()
            for key, number in parameter.fields(name, values[name]).items()
        }
