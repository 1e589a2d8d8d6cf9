"""Turn whatever a user may call a problem into `Problem`s."""

from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from evoref import catalogue, problems
from evoref.core.problem import Problem
from evoref.errors import EvorefError
from evoref.studies import usercode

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
    found = usercode.load(spec, folder)
    members: list[Any] = list(found) if isinstance(found, list | tuple) else [found]
    if not members or not all(isinstance(member, Problem) for member in members):
        raise EvorefError(
            f"{spec} is a {type(found).__name__}. It must be an "
            "evoref.Problem(name, objective, lower, upper), or a list of them."
        )
    return members


@lru_cache(maxsize=1024)
def _members(name: str) -> tuple[str, ...]:
    return tuple(facts.name for facts in catalogue.expand(name))
