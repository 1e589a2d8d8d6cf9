"""`Problem`: one definition of what is to be optimised, for every optimiser."""

import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evoref import limits
from evoref.core.functions import Formula, Function, PythonFunctions, compiled
from evoref.core.points import Evaluation, as_point, as_rows, real_array
from evoref.core.referee import Layout, Referee
from evoref.core.state import Matrix, Vector
from evoref.errors import EvorefError


class Problem:
    """A function to optimise on the box from `lower` to `upper`.

    The functions take one point, or rows of points with `vectorized=True`. `inequalities`
    (satisfied where ≤ 0) and `equalities` (where within `tolerance` of 0) each return a vector;
    they are called once beforehand, at a fixed point, to learn its length. If all the functions
    are compiled with Numba, a reference's whole run stays out of Python.

    `discrete` maps the index of a variable, from 0, to its allowed values. `noise` is the standard
    deviation of the normal noise that an optimiser sees. `f_star` is in the problem's own sense.
    """

    def __init__(
        self,
        name: str,
        objective: Function | Formula,
        lower: ArrayLike,
        upper: ArrayLike,
        *,
        inequalities: Function | None = None,
        equalities: Function | None = None,
        f_star: float | None = None,
        maximize: bool = False,
        vectorized: bool = False,
        discrete: Mapping[int, Iterable[float]] | None = None,
        x_star: ArrayLike | None = None,
        tolerance: float = 1e-4,
        noise: float = 0.0,
    ) -> None:
        if not isinstance(name, str) or not name.strip():
            raise EvorefError(f"A Problem's first argument is its name, not {name!r}.")
        if not (callable(objective) or isinstance(objective, Formula)):
            raise EvorefError(f"The objective of {name!r} must be a function, not {objective!r}.")
        for what, function in (("inequalities", inequalities), ("equalities", equalities)):
            if not (function is None or callable(function)):
                raise EvorefError(f"{what} must be one function that returns a vector of values.")
        self.name, self.objective = name, objective
        self.inequalities, self.equalities = inequalities, equalities
        self.maximize, self.vectorized = bool(maximize), bool(vectorized)
        self.lower, self.upper = _box(lower, upper)
        self.dim = len(self.lower)
        self.discrete = {} if discrete is None else self._allowed_values(discrete)
        self.f_star = None if f_star is None else _finite("f_star", f_star)
        self.x_star = None if x_star is None else as_point(x_star, self.dim, "x_star")
        self.tolerance = _finite("tolerance", tolerance, low=0)
        self.noise = _finite("noise", noise, low=0)

    @property
    def n_ineq(self) -> int:
        return self.functions.n_ineq

    @property
    def n_eq(self) -> int:
        return self.functions.n_eq

    def evaluate(self, x: ArrayLike) -> Evaluation:
        """A point or rows of points, outside any run: without noise, in the problem's own sense."""
        rows, single = as_rows(x, self.dim)
        referee = Referee(self.layout, budget=len(rows), seed=0)
        referee.state["noise"], referee.state["sense"] = 0.0, 1.0
        try:
            return Evaluation.from_table(referee.tabulate(rows), self.n_ineq, single)
        finally:
            referee.close()

    def sample(self, size: int, seed: int = 0) -> Matrix:
        """Points drawn uniformly from the box; the same ones for the same seed."""
        u = np.random.default_rng(seed).random((size, self.dim))
        return self.lower + u * (self.upper - self.lower)

    def prepare(self) -> None:
        """Compile or load what an evaluation needs, so that no run's time includes it."""
        self.layout  # noqa: B018

    @cached_property
    def functions(self) -> Formula | PythonFunctions:
        if isinstance(self.objective, Formula):
            return self.objective
        sizes = [self._count(function) for function in (self.inequalities, self.equalities)]
        limits.whole_number("The number of constraints", sum(sizes), 0, limits.CONSTRAINTS)
        functions = PythonFunctions(
            self.objective, self.inequalities, self.equalities, self.vectorized, *sizes
        )
        return compiled(functions) or functions

    @cached_property
    def layout(self) -> Layout:
        vars(self)["discrete"] = self._allowed_values(self.discrete)  # it may have been reassigned
        return Layout(self)

    def _count(self, constraints: Function | None) -> int:
        if constraints is None:
            return 0
        x = self.sample(1)
        for index, values in self.discrete.items():
            x[0, index] = values[len(values) // 2]
        returned = constraints(x if self.vectorized else x[0])
        values = real_array(returned, f"What the constraints of {self.name!r} return")
        if values.size and np.asarray(returned).dtype == bool:
            raise EvorefError(
                f"The constraints of {self.name!r} return True or False. They must return numbers "
                "that say by how much: for a ≤ b or a = b, return a - b."
            )
        if self.vectorized and len(values) != 1:  # a square batch could not tell it later
            raise EvorefError(
                f"For one row, the constraints of {self.name!r} returned shape {values.shape}. "
                "With vectorized=True they return a row for each point: use np.column_stack."
            )
        return values.size

    def _allowed_values(self, discrete: Mapping[int, Iterable[float]]) -> dict[int, Vector]:
        if not isinstance(discrete, Mapping) or not all(map(np.iterable, discrete.values())):
            raise EvorefError(
                "discrete gives each such variable's index and values, as {0: [1, 2, 5]}, "
                f"not {discrete!r:.80}."
            )
        allowed: dict[int, Vector] = {}
        for index, given in discrete.items():
            if not isinstance(index, Integral) or not 0 <= index < self.dim:
                raise EvorefError(f"discrete takes indices 0..{self.dim - 1}, not {index!r}.")
            values = np.unique(real_array(list(given), f"discrete[{index}]"))
            low, high = self.lower[index], self.upper[index]
            if not (len(values) and low <= values[0] and values[-1] <= high):
                raise EvorefError(f"discrete[{index}] needs values, all from {low} to {high}.")
            allowed[int(index)] = values
        return allowed

    def __setattr__(self, name: str, value: object) -> None:
        """Whatever was derived from the old value is derived again."""
        vars(self).pop("layout", None)
        vars(self).pop("functions", None)
        super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        """Addresses mean nothing in another process."""
        return {k: v for k, v in vars(self).items() if k not in ("layout", "functions")}

    def __repr__(self) -> str:
        return f"<Problem {self.name!r} in {self.dim} dimensions>"


def _box(lower: ArrayLike, upper: ArrayLike) -> tuple[Vector, Vector]:
    """Read-only bounds of one length. One of the two may be a single number."""
    low, high = real_array(lower, "lower"), real_array(upper, "upper")
    if np.ndim(lower) == 0 or np.ndim(upper) == 0:
        low, high = np.broadcast_arrays(low, high)
    if low.ndim != 1 or low.shape != high.shape:
        raise EvorefError(
            f"lower and upper need one value for each variable, but have shapes {low.shape} and "
            f"{high.shape}."
        )
    limits.whole_number("The number of variables", len(low), 1, limits.DIM)
    with np.errstate(all="ignore"):
        wrong = np.flatnonzero(~(np.isfinite(high - low) & (low <= high)))
    if len(wrong):
        j = wrong[0]
        raise EvorefError(
            f"Variable {j} runs from {low[j]} to {high[j]}. Bounds must be finite, lower first."
        )
    low, high = low.copy(), high.copy()
    low.flags.writeable = high.flags.writeable = False
    return low, high


def _finite(what: str, value: object, low: float = -math.inf) -> float:
    if not isinstance(value, Real) or not math.isfinite(value) or value < low:
        rule = "a finite number" + (f" of at least {low}" if math.isfinite(low) else "")
        raise EvorefError(f"{what} must be {rule}, not {value!r}.")
    return float(value)
