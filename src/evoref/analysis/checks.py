"""Data checks: what to know about results before believing any statistic of them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl

from evoref.analysis.copies import twins, with_copies
from evoref.analysis.ordering import (
    CELL,
    ERROR,
    FEASIBLE,
    NO_RESULT,
    SLACK,
    SOLVED,
    distinct,
    in_given_order,
    ordered,
)
from evoref.analysis.rounding import too_few_digits
from evoref.results.tables import Results
from evoref.words import listed


class Check(NamedTuple):
    title: str
    meaning: str  # what it does to the statistics, and what to do


CHECKS = {
    "below_optimum": Check(
        "Better than the optimum",
        "The value, the function or the stated optimum is wrong, unless the optimum was only the "
        "best known. The values count as they are.",
    ),
    "copies": Check(
        "Runs that are copies",
        "The optimiser ignores its seed, or results were duplicated. Copies count once in the "
        "tests on each problem. Ratings count them all, so their intervals are too narrow.",
    ),
    "constant": Check(
        "A constant result",
        "On one problem, this may be a local optimum. On all, it is hardly the result of a search.",
    ),
    "rounded": Check(
        "Too few digits",
        "The values are rounded more coarsely than the draw limit, so rounding decides games. "
        "Save more digits, or raise the limit with --draw.",
    ),
    "over_budget": Check("Budget overrun", "The final values may rest on extra evaluations."),
    "ignored_constraints": Check(
        "Never looked at the constraints",
        "It asked for f alone, so a feasible result is luck. Use task.evaluate(x), not task(x).",
    ),
    "failed": Check("Failed runs", "They count with what they had reached, or else rank last."),
    "missing": Check(
        "Missing runs",
        "A problem that an optimiser lacks is left out of the mean ranks. In ratings, only as "
        "many runs of two optimisers play as both have. Tests on each problem use all runs.",
    ),
    "twins": Check(
        "The same results as a rival",
        "Two labels may stand for one thing. Under the same seeds, so may options without effect.",
    ),
    "under_budget": Check("Budget not used", "They stopped early. Curves carry the result on."),
    "uncounted": Check(
        "Points that could not count",
        "Points outside the box, or with a non-finite value, were charged but cannot be a result.",
    ),
}
SEVERITIES = ("serious", "warning", "note")
_Found = tuple[str, str, pl.DataFrame]  # a check, a severity, and cells with `runs` and `detail`


def check(results: Results) -> pl.DataFrame:
    """A row for each finding in each cell: `check severity optimizer problem runs detail group`."""
    return findings(results, with_copies(results, ordered(results)))


def findings(results: Results, runs: pl.DataFrame) -> pl.DataFrame:
    """`check`, for runs that are ordered and have their copies marked."""
    study = results.manifest.get("study", {})
    imported = not results.manifest.get("versions")
    found = [
        *_values(runs),
        *_budgets(runs, study.get("stop_at")),
        *_failures(runs, study.get("outside")),
        ("ignored_constraints", "serious", _blind(runs, results.manifest.get("optimizers", {}))),
        ("missing", "warning", _missing(runs, study.get("runs") or 0)),
        ("twins", "warning" if imported else "note", twins(runs)),
    ]
    if imported:  # evoref's own record has every digit
        found.append(("rounded", "warning", too_few_digits(runs)))
    table = pl.concat(
        cells.select(
            pl.lit(name).alias("check"),
            pl.lit(severity).alias("severity"),
            *CELL,
            pl.col("runs").cast(pl.Int64),
            pl.col("detail").cast(pl.String),
        )
        for name, severity, cells in found
    )
    # A missing cell has no run to take its group from.
    table = table.join(runs.select("optimizer", "group").unique(), on="optimizer").join(
        runs.select("problem", "group").unique(), on=["problem", "group"]
    )
    return in_given_order(table, runs, *CELL).sort(
        pl.col("severity").cast(pl.Enum(SEVERITIES)),
        pl.col("check").cast(pl.Enum(list(CHECKS))),
        maintain_order=True,
    )


def doubts(found: pl.DataFrame) -> list[tuple[str, str]]:
    """The title of each check with more than notes among the findings, and whom it concerns."""
    return [
        (CHECKS[name].title, listed(distinct(cells, "optimizer"), 3))
        for (name,), cells in found.remove(severity="note").group_by("check", maintain_order=True)
    ]


def _cells(runs: pl.DataFrame, condition: pl.Expr, detail: pl.Expr) -> pl.DataFrame:
    """The cells with runs that meet `condition`. `detail` sums up those runs of a cell."""
    return runs.filter(condition).group_by(CELL).agg(runs=pl.len(), detail=detail)


def _values(runs: pl.DataFrame) -> Iterator[_Found]:
    f, status = pl.col("f"), pl.col("f_star_status").fill_null("declared")
    below = (pl.col("tier") == FEASIBLE) & (ERROR < -SLACK) & (status != "infeasible")
    point = pl.format(" at x = [{}]", pl.col("x").cast(pl.List(pl.String)).list.join(", "))
    words = pl.format(
        "Run {} has f = {}{}, and the optimum is {}.", "run", f, point.fill_null(""), "f_star"
    )
    best_known = status.is_in(["official", "best_found"])
    for severity, which in (("serious", ~best_known), ("note", best_known)):
        yield "below_optimum", severity, _cells(runs, below & which, words.get(ERROR.arg_min()))
    repeats = pl.format("Repeats of earlier runs: {}.", _run_numbers())
    yield "copies", "serious", _cells(runs, pl.col("copy"), repeats)

    def constant(over: str | list[str]) -> pl.Expr:
        return (f.n_unique().over(over) == 1) & f.is_finite() & ~SOLVED.all().over(over)

    everywhere = constant("optimizer") & (pl.col("problem").n_unique().over("optimizer") > 1)
    words = pl.format("Every run on every problem reports {}.", f.first())
    yield "constant", "serious", _cells(runs, everywhere, words)
    here = constant(CELL) & (pl.len().over(CELL) > 2) & ~everywhere
    yield "constant", "note", _cells(runs, here, pl.format("Every run reports {}.", f.first()))


def _budgets(runs: pl.DataFrame, stop_at: float | None) -> Iterator[_Found]:
    used, budget, ok = pl.col("evaluations"), pl.col("budget"), pl.col("status") == "ok"
    words = pl.format("Up to {} evaluations of {}.", used.max(), budget.first())
    yield "over_budget", "warning", _cells(runs, used > budget, words)

    early = ok & (used < budget)
    if stop_at is not None:
        early &= ~((pl.col("tier") == FEASIBLE) & ERROR.le(stop_at))
    words = pl.format("As few as {} evaluations of {}.", used.min(), budget.first())
    yield "under_budget", "note", _cells(runs, early, words)

    longest = runs.with_columns(longest=used.max().over("group", "problem"))
    short = budget.is_null() & ok & (used.max().over(CELL) < 0.9 * pl.col("longest"))
    words = pl.format(
        "At most {} evaluations, where a rival took {}. The budget is unknown.",
        used.max(),
        pl.col("longest").first(),
    )
    yield "under_budget", "note", _cells(longest, short, words)


def _blind(runs: pl.DataFrame, described: dict[str, Any]) -> pl.DataFrame:
    """The cells that never asked for the constraints. Random search is meant not to."""
    baselines = [label for label, d in described.items() if d.get("algorithm") == "random"]
    saw = pl.col("saw_constraints")
    blind = ~saw & ~saw.any().over(CELL) & (pl.col("evaluations") > 0)
    words = pl.lit("No run asked for the constraints.")
    return _cells(runs, blind & ~pl.col("optimizer").is_in(baselines), words)


def _failures(runs: pl.DataFrame, outside_rule: str | None) -> Iterator[_Found]:
    ok = pl.col("status") == "ok"
    cause = pl.col("message").str.strip_chars().str.split("\n").list.last().str.slice(0, 300)
    words = pl.format(
        "Run {}: {}{}",
        "run",
        pl.when(ok).then(pl.lit("no result")).otherwise("status"),
        pl.format(". {}", cause).fill_null("."),
    )
    yield "failed", "warning", _cells(runs, ~ok | (pl.col("tier") == NO_RESULT), words.first())

    outside = pl.col("out_of_bounds").fill_null(0) * (outside_rule != "accept")
    undefined = pl.col("non_finite").fill_null(0)
    words = pl.format("{} outside the box and {} non-finite.", outside.sum(), undefined.sum())
    yield "uncounted", "note", _cells(runs, outside + undefined > 0, words)


def _missing(runs: pl.DataFrame, planned: int) -> pl.DataFrame:
    """The cells with fewer runs than planned, or than a rival has."""
    sizes = runs.group_by("group", *CELL).len()
    has, wanted = pl.col("len").fill_null(0), pl.col("wanted")
    cells = (
        sizes.select("group", "optimizer")
        .unique()
        .join(sizes.group_by("group", "problem").agg(wanted=pl.col("len").max()), on="group")
        .join(sizes, on=["group", *CELL], how="left")
        .with_columns(wanted=wanted.clip(lower_bound=planned))
    )
    words = pl.format("{} of {} runs are there.", has, wanted)
    return cells.filter(has < wanted).select(*CELL, runs=wanted - has, detail=words)


def _run_numbers() -> pl.Expr:
    """A cell's first few run numbers."""
    more = pl.when(pl.len() > 10).then(pl.lit(", …")).otherwise(pl.lit(""))
    return pl.col("run").sort().head(10).cast(pl.String).str.join(", ") + more
