"""The two kinds of function behind a problem: a compiled formula, and a user's Python code."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numba import njit
from numba.core.errors import NumbaError
from numba.extending import is_jitted

from evoref.core.jit import Entry, entry
from evoref.core.native import FORMULA
from evoref.core.points import real_array
from evoref.core.state import Matrix, Vector
from evoref.errors import EvorefError

Function = Callable[[Any], Any]

formula = entry(FORMULA, no_cpython_wrapper=True)
"""Compiles `f(z, data, c)`, which returns the objective at z and writes g, then h, into c."""


@dataclass(frozen=True)
class Formula:
    """A compiled function of z = (x − shift) @ rotation."""

    function: Entry
    n_ineq: int = 0
    n_eq: int = 0
    data: Vector = field(default_factory=lambda: np.zeros(0))  # constants, and room for scratch
    shift: Vector | None = None
    rotation: Matrix | None = None


@dataclass(frozen=True)
class PythonFunctions:
    """A user's functions, with the checks on what they return."""

    objective: Function
    inequalities: Function | None
    equalities: Function | None
    vectorized: bool
    n_ineq: int
    n_eq: int

    def at_point(self, constraints: Vector) -> Function:
        """A function that returns f at one point, and leaves its g and h in `constraints`."""
        if not (self.vectorized or len(constraints)):
            return self.objective

        def measure(x: Vector) -> object:
            if self.vectorized:
                row = self.at_rows(x[None])[0]
                constraints[:] = row[2:]
                return row[0]
            for name, function, start, size in self._parts():
                constraints[start : start + size] = _checked(name, function(x.copy()), (size,))
            return self.objective(x)

        return measure

    def at_rows(self, x: Matrix) -> Matrix:
        """Rows of f, room for the violation, g and h, from one call of each vectorized function."""
        table = np.empty((len(x), 2 + self.n_ineq + self.n_eq))
        table[:, 0] = _checked("objective", self.objective(x.copy()), (len(x),))
        for name, function, start, size in self._parts():
            values = _checked(name, function(x.copy()), (len(x), size))
            table[:, 2 + start : 2 + start + size] = values
        return table

    def _parts(self) -> list[tuple[str, Function, int, int]]:
        parts = (
            ("inequalities", self.inequalities, 0, self.n_ineq),
            ("equalities", self.equalities, self.n_ineq, self.n_eq),
        )
        return [(name, f, start, size) for name, f, start, size in parts if f is not None]


def as_float(value: object) -> float:
    """What an objective returned, where that was no float."""
    return _checked("objective", value, (1,)).item()


def _checked(name: str, value: object, shape: tuple[int, ...]) -> np.ndarray:
    values = real_array(value, f"What the problem's {name} returns")
    if values.shape != shape and values.squeeze().shape != tuple(n for n in shape if n != 1):
        expected = "one number" if shape == (1,) else f"shape {shape}"
        raise EvorefError(f"The problem's {name} returned shape {values.shape}, not {expected}.")
    return values.reshape(shape)


def compiled(functions: PythonFunctions) -> Formula | None:
    """The functions as one formula, if all are Numba's and take a point."""
    given = (functions.objective, functions.inequalities, functions.equalities)
    if functions.vectorized or not all(f is None or is_jitted(f) for f in given):
        return None
    objective = functions.objective
    write_g = _writer(functions.inequalities, 0, functions.n_ineq)
    write_h = _writer(functions.equalities, functions.n_ineq, functions.n_eq)

    def users_formula(z: Vector, data: Vector, c: Vector) -> float:
        write_g(z, c)
        write_h(z, c)
        return objective(z)

    # The user's functions inherit these, even for later calls, so they are Numba's defaults.
    usual = {"_nrt": True, "fastmath": False, "error_model": "python"}
    function = Entry(users_formula, FORMULA, no_cpython_wrapper=True, **usual)
    try:
        function.address  # noqa: B018
    except NumbaError:  # such as an objective that returns an array: Python can still call it
        return None
    return Formula(function, functions.n_ineq, functions.n_eq)


def _writer(function: Any, start: int, size: int) -> Any:
    def nothing(z: Vector, c: Vector) -> None:
        pass

    def write(z: Vector, c: Vector) -> None:
        values = np.asarray(function(z.copy())).ravel()
        if len(values) != size:
            raise ValueError("The problem's constraints changed their number between points.")
        for k in range(size):
            c[start + k] = values[k]

    return njit(nothing if function is None else write)
