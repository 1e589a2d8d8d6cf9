"""Each figure of the report, as a function that returns a Matplotlib figure.

`group` names the tournament, where the results have several. `problems` chooses the panels.
"""

from collections.abc import Sequence

import polars as pl

from evoref.analysis import rating
from evoref.analysis.arguments import need_single_runs, problem_named
from evoref.analysis.curves import Curves, with_optima
from evoref.analysis.ordering import distinct, ordered
from evoref.errors import EvorefError, unknown
from evoref.reporting import plot_boxes, plot_curves, plot_rankings, style
from evoref.reporting.ablation import ablation
from evoref.reporting.canvas import Figure
from evoref.results.tables import Results

__all__ = [
    "ablation",
    "boxplots",
    "convergence",
    "critical_difference",
    "profile",
    "profiles",
    "ratings",
    "violation",
]

Problems = str | Sequence[str] | None


def ratings(
    results: Results,
    *,
    group: str | None = None,
    min_rd: float = rating.MIN_RD,
    infeasible: str = "violation",
) -> Figure:
    """Each optimiser's rating with its interval."""
    runs = _members(ordered(results, infeasible, slim=True), group)
    need_single_runs(results, "Ratings")
    return plot_rankings.rating_intervals(rating.ratings(runs, min_rd), _styles(runs))


def critical_difference(
    results: Results,
    *,
    group: str | None = None,
    alpha: float = 0.05,
    infeasible: str = "violation",
) -> Figure:
    """The mean ranks, with bars that join optimisers which `compare` does not tell apart."""
    from evoref.analysis.comparison import compare  # the other figures do without SciPy

    comparison = compare(results, alpha=alpha, infeasible=infeasible)
    runs = _members(comparison.runs, group)
    tournament = comparison.groups[runs["group"][0]]
    if tournament.test is None:
        raise EvorefError("This diagram needs two optimisers, and a problem that all of them ran.")
    return plot_rankings.critical_difference(tournament, _styles(runs))


def profile(results: Results, *, group: str | None = None, problems: Problems = None) -> Figure:
    """The runtime profile (ECDF) over all problems."""
    curves, _, styles = _curves(results, group, problems)
    table = curves.overall()
    table = table if group is None else table.filter(group=group)
    if table.is_empty():
        raise EvorefError("No problem has traces of every optimiser. Use figures.profiles.")
    return plot_curves.overall_profile(table, styles)


def profiles(results: Results, *, group: str | None = None, problems: Problems = None) -> Figure:
    """The runtime profile on each problem."""
    return plot_curves.profiles(*_curves(results, group, problems))


def convergence(
    results: Results, *, group: str | None = None, problems: Problems = None, run: str = "pointwise"
) -> Figure:
    """The error against evaluations: the median at each point, or the "median" or "best" run."""
    return plot_curves.convergence(*_curves(results, group, problems, run))


def violation(
    results: Results, *, group: str | None = None, problems: Problems = None, run: str = "pointwise"
) -> Figure:
    """The constraint violation against evaluations, with `run` as in `convergence`."""
    return plot_curves.violation(*_curves(results, group, problems, run))


def boxplots(results: Results, *, group: str | None = None, problems: Problems = None) -> Figure:
    """The final errors of the feasible runs on each problem."""
    runs = _members(with_optima(ordered(results, slim=True)), group)
    need_single_runs(results, "Box plots")
    return plot_boxes.boxplots(runs, _chosen(runs, problems), _styles(runs))


def _members(runs: pl.DataFrame, group: str | None) -> pl.DataFrame:
    names = distinct(runs, "group")
    if group is None and len(names) > 1:
        raise EvorefError(f"A figure shows one tournament. Pass group= one of {names}.")
    if group is not None and group not in names:
        raise unknown("group", group, filter(None, names))
    return runs if group is None else runs.filter(group=group)


def _styles(runs: pl.DataFrame) -> style.Styles:
    return style.styles(distinct(runs, "optimizer"))


def _chosen(runs: pl.DataFrame, problems: Problems) -> list[str]:
    known = distinct(runs, "problem")
    names = [problems] if isinstance(problems, str) else list(problems or known)
    return list(dict.fromkeys(problem_named(name, known) for name in names))


def _curves(
    results: Results, group: str | None, problems: Problems, run: str = "pointwise"
) -> tuple[Curves, list[str], style.Styles]:
    runs = ordered(results, slim=True)
    members = _members(runs, group)
    chosen, styles = _chosen(members, problems), _styles(members)
    curves = Curves(results, runs.filter(pl.col("problem").is_in(chosen)), run)
    if not (traced := curves.traced(chosen, styles)):
        raise EvorefError(
            "This figure needs traces, and these results hold only final values. "
            "Use figures.boxplots, ratings or critical_difference."
        )
    return curves, traced, styles
