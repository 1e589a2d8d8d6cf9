"""A problem's typical value: the median of a fixed uniform sample. Targets start from it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evoref import problems
from evoref.core.problem import Problem
from evoref.core.state import Vector
from evoref.core.task import Task
from evoref.errors import EvorefError

USERS_POINTS, BUILT_IN_POINTS = 101, 1001
_ENOUGH_FEASIBLE = 11
_MOST_NUMBERS = 2_000_000  # in a sample, for problems of thousands of dimensions


class Sample(NamedTuple):
    typical: float | None
    magnitude: float | None  # the median of |f|
    fault: str | None  # a mistake in the problem's definition


class Sampler:
    """Takes the sample of a user's problem in place of a run, and so is isolated like one."""

    compiled = False

    def __init__(self, problem: Problem, budget: int) -> None:
        self._problem, self._size = problem, _size(problem, min(budget, USERS_POINTS))
        self._values: list[tuple[float, bool]] = []
        self._fault: str | None = None

    def __call__(self, task: Task) -> None:
        for x in self._problem.sample(self._size):
            try:
                point = self._problem.evaluate(x)
            except EvorefError as error:
                self._fault = str(error)
            except Exception:  # the runs that meet it will say so
                continue
            else:
                self._values.append((float(point.f), bool(point.feasible)))

    def sample(self) -> Sample:
        if not self._values:
            return Sample(None, None, self._fault)
        f, feasible = zip(*self._values, strict=True)
        return _summary(np.array(f), np.array(feasible))

    def prepare(self) -> None:
        pass

    def close(self) -> None:
        pass


@lru_cache(maxsize=4096)
def of_built_in(name: str) -> Sample:
    problem = problems.problem(name)
    points = problem.evaluate(problem.sample(_size(problem, BUILT_IN_POINTS)))
    return _summary(np.asarray(points.f), np.asarray(points.feasible))


def _size(problem: Problem, wanted: int) -> int:
    return min(wanted, _MOST_NUMBERS // problem.dim)


def _summary(f: Vector, feasible: np.ndarray) -> Sample:
    finite = np.isfinite(f)
    chosen = f[finite & feasible] if (finite & feasible).sum() >= _ENOUGH_FEASIBLE else f[finite]
    if not len(chosen):
        return Sample(None, None, None)
    middle = len(chosen) // 2  # one of the values: the mean of two could overflow
    return Sample(float(np.sort(chosen)[middle]), float(np.sort(np.abs(chosen))[middle]), None)
