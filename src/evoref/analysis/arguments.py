"""Checks of what users pass to an analysis."""

import math
from collections.abc import Collection
from numbers import Real

from evoref import catalogue
from evoref.errors import EvorefError, unknown
from evoref.results.tables import Results


def number(what: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a finite float in low..high."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if is_number and math.isfinite(x := float(value)) and low <= x <= high:  # type: ignore[arg-type]
        return x
    span = f" from {low:g}" * (low > -math.inf) + f" to {high:g}" * (high < math.inf)
    raise EvorefError(f"{what} must be a finite number{span}, not {value!r}.")


def problem_named(name: str, problems: Collection[str]) -> str:
    """The one of `problems` that `name` stands for: itself, or a built-in one spelt otherwise."""
    if name in problems:
        return name
    try:
        if (canonical := catalogue.find(name).name) in problems:
            return canonical
    except EvorefError:
        pass
    raise unknown("problem", name, problems)


def has_single_runs(results: Results) -> bool:
    """False for a table of summaries, such as a paper's means."""
    return not results.manifest.get("summary")


def need_single_runs(results: Results, what: str) -> None:
    if not has_single_runs(results):
        raise EvorefError(
            f"{what} need the result of every run, but this is a table of summaries, with one "
            "value for each optimiser and problem. Give the single runs, or use the ranks and "
            "pairs of `evoref compare`."
        )
