"""Turn whatever a user may call a problem into `Problem`s."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from evoref import catalogue, problems
from evoref.core.problem import Problem
from evoref.errors import EvorefError
from evoref.problems.builtin import BuiltIn
from evoref.studies.usercode import loading

Spec: TypeAlias = str | Problem


def resolve(spec: Spec, folder: Path | None = None) -> list[Problem]:
    """A `Problem`, a suite, a built-in name, or `mine.py:beam`, which may be a list of problems."""
    if isinstance(spec, Problem):
        return [spec]
    if not isinstance(spec, str):
        raise EvorefError(
            "A problem is a name such as 'ravber2025/f1' or an "
            f"evoref.Problem(name, objective, lower, upper), not {spec!r}."
        )
    if ":" not in spec and not spec.endswith(".py"):
        return [problems.problem(name) for name in _members(spec)]
    found = loading.load(spec, folder)
    members: list[Any] = list(found) if isinstance(found, list | tuple) else [found]
    if not members or not all(isinstance(member, Problem) for member in members):
        raise EvorefError(
            f"{spec} is a {type(found).__name__}. It must be an "
            "evoref.Problem(name, objective, lower, upper), or a list of them."
        )
    return members


def selected(specs: Spec | Iterable[Spec]) -> list[Problem]:
    """The problems of one spec or of several, for commands that are not studies."""
    several = list(specs) if isinstance(specs, Iterable) and not isinstance(specs, str) else [specs]
    if not several:
        raise EvorefError("Name a suite or a problem, such as cec2006 or mine.py:beam.")
    return distinct(problem for spec in several for problem in resolve(spec))


def distinct(given: Iterable[Problem]) -> list[Problem]:
    """Each problem once, in the order given."""
    found: dict[str, Problem] = {}
    for problem in given:
        first = found.setdefault(problem.name, problem)
        if first is not problem and not all(isinstance(p, BuiltIn) for p in (first, problem)):
            raise EvorefError(f"Two problems are named {problem.name!r}. Rename one.")
    return list(found.values())


@lru_cache(maxsize=1024)
def _members(name: str) -> tuple[str, ...]:
    return tuple(facts.name for facts in catalogue.expand(name))
