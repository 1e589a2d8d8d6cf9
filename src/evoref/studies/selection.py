"""The problems that `profile` and `complexity` are asked about."""

from collections.abc import Iterable

from evoref.core.problem import Problem
from evoref.errors import EvorefError
from evoref.studies.problems import Spec as ProblemSpec
from evoref.studies.problems import resolve

__all__ = ["ProblemSpec", "distinct_problems"]


def distinct_problems(specs: ProblemSpec | Iterable[ProblemSpec]) -> list[Problem]:
    """Each problem once, in the order given."""
    several = isinstance(specs, Iterable) and not isinstance(specs, str)
    found: dict[str, Problem] = {}
    for spec in specs if several else [specs]:  # type: ignore[union-attr]
        for problem in resolve(spec):  # type: ignore[arg-type]
            first = found.setdefault(problem.name, problem)
            if first is not problem and not hasattr(problem, "facts"):
                raise EvorefError(f"Two problems are named {problem.name!r}. Rename one.")
    if not found:
        raise EvorefError("Name a suite or a problem, such as cec2006 or mine.py:beam.")
    return list(found.values())
