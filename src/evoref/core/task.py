"""`Task`: all that an optimiser sees of its run."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy import ascontiguousarray
from numpy.typing import ArrayLike

from evoref.core import rules
from evoref.core.points import Evaluation, as_rows
from evoref.core.problem import Problem
from evoref.core.referee import Referee, refuse_other_process
from evoref.core.state import Matrix, Vector

_DOUBLE = np.dtype(np.float64)


class Task:
    """A problem to minimise within a budget. It counts and records, and hides the optimum.

    `task(x)` gives f, and `task.evaluate(x)` the constraints too, for a point or rows of points.
    At the budget both raise `BudgetExhausted`. `lower` and `upper` are the optimiser's own copies.
    """

    def __init__(self, problem: Problem, referee: Referee, seed: int) -> None:
        self.dim, self.n_ineq, self.n_eq = problem.dim, problem.n_ineq, problem.n_eq
        self.lower, self.upper = problem.lower.copy(), problem.upper.copy()
        self.tolerance = problem.tolerance  # an equality holds where |h| ≤ this
        self.budget, self.seed = int(referee.state["budget"]), seed
        self._referee, self._address = referee, referee.address
        self._shape, self._vectorized = (problem.dim,), problem.vectorized
        self._saw_constraints = False

    @property
    def evaluations(self) -> int:
        """How many have been charged so far."""
        return int(self._referee.state["evaluations"])

    @property
    def bounds(self) -> list[tuple[float, float]]:
        """(lower, upper) for each variable, as SciPy takes them."""
        return list(zip(self.lower.tolist(), self.upper.tolist(), strict=True))

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def __call__(self, x: ArrayLike) -> Any:
        """f at a point, as a float, or at rows of points, as an array."""
        try:
            point = ascontiguousarray(x)
        except ValueError:
            point = as_rows(x, self._shape[0])[0]  # raises, and names the cause
        if point.dtype is _DOUBLE and point.shape == self._shape:
            return self._submit_point(self._address, point)
        rows, single = as_rows(point, self._shape[0])
        if self._vectorized:
            f = self._tabulate(rows)[:, 0].copy()
        else:
            self._submit_rows(self._address, rows, f := np.empty(len(rows)))
        return f.item() if single else f

    def evaluate(self, x: ArrayLike) -> Evaluation:
        """`.f .g .h .violation .feasible` at a point or rows of points, for one evaluation each."""
        rows, single = as_rows(x, self._shape[0])
        self._saw_constraints = True
        return Evaluation.from_table(self._tabulate(rows), self.n_ineq, single)

    def _compiled_run(self, search: Callable[..., None], *arguments: object) -> None:
        """Hand the run to a compiled optimiser, which calls the rules directly."""
        self._referee.guarded(search)(self._referee.state, *arguments)

    # Each of these three replaces itself on first use, so a compiled run never loads them.

    def _submit_point(self, address: int, x: Vector) -> float:
        vars(self)["_submit_point"] = call = self._referee.guarded(rules.submit_point.call)
        return call(address, x)

    def _submit_rows(self, address: int, x: Matrix, f: Vector) -> None:
        vars(self)["_submit_rows"] = call = self._referee.guarded(rules.submit_rows.call)
        call(address, x, f)

    def _tabulate(self, x: Matrix) -> Matrix:
        vars(self)["_tabulate"] = call = self._referee.guarded(self._referee.tabulate)
        return call(x)

    def __copy__(self) -> "Task":
        """A run has one counter, so a copy is the task itself. pagmo copies its problems."""
        return self

    def __deepcopy__(self, memo: object) -> "Task":
        return self

    def __reduce__(self) -> NoReturn:
        refuse_other_process()

    def __repr__(self) -> str:
        return f"<Task in {self.dim} dimensions, {self.evaluations:,} of {self.budget:,} evaluated>"
