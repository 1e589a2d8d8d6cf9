"""The one ordering of results, which serves every statistic.

Feasible results come first, by f; then infeasible ones, by violation; then runs with no result.
Two feasible results draw when they differ by less than the problem's `draw`.

Throughout the package, "ordered runs" are the table of `ordered`, and a "cell" is the runs of one
optimiser on one problem.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evoref.errors import EvorefError, unknown
from evoref.results import schema
from evoref.results.tables import Results

FEASIBLE, INFEASIBLE, NO_RESULT = 0, 1, 2
CELL = ["optimizer", "problem"]
ORDER = ["tier", "value"]
_NEEDED = "optimizer group problem run status evaluations f violation feasible"
_SLIM = pl.Schema({name: schema.RUNS[name] for name in _NEEDED.split()})

_NO_VIOLATION = pl.col("violation").fill_null(0.0) <= 0
IS_FEASIBLE = pl.col("f").is_finite() & _NO_VIOLATION  # of a row of a trace

# How far a value may lie on either side of the optimum, and still be the optimum.
SLACK = pl.max_horizontal("draw", 1e-12 * pl.col("f_star").abs())
ERROR = pl.col("sign") * (pl.col("f") - pl.col("f_star"))
SOLVED = (ERROR.abs() <= SLACK).fill_null(False)


def ordered(results: Results, infeasible: str = "violation", slim: bool = False) -> pl.DataFrame:
    """Every run with its problem's facts and its place, as `with_places` gives it.

    `sign` times f is to be minimised. `slim` reads only the columns that ratings and curves need,
    and so never the points.
    """
    if not isinstance(results, Results):
        raise EvorefError(
            f"Expected results, not {type(results).__name__}. "
            "Get them from evoref.run(...) or evoref.load(source)."
        )
    if infeasible not in ("violation", "draw"):
        raise unknown("rule for two infeasible results", infeasible, ["violation", "draw"])
    columns = _SLIM if slim else schema.RUNS
    source = results.scan_runs() if slim else results.runs.lazy()
    runs = schema.conform(source, columns, keep_others=False).collect()
    if runs.is_empty():
        raise EvorefError("The results hold no runs, so there is nothing to analyse.")
    facts = (
        runs.select(pl.col("problem").unique())
        .join(
            schema.conform(results.problems, schema.PROBLEMS, keep_others=False), "problem", "left"
        )
        .with_columns(
            pl.col("draw").fill_null(schema.DRAW),
            pl.col("maximize").fill_null(False),
            sign=pl.when("maximize").then(-1.0).otherwise(1.0),
        )
    )
    runs = runs.join(facts, on="problem", how="left", maintain_order="left").with_columns(
        pl.col("group").fill_null(""), pl.col("status").fill_null("ok")
    )
    return with_places(runs, infeasible, pl.col("feasible").fill_null(_NO_VIOLATION))


def with_places(
    table: pl.DataFrame, infeasible: str = "violation", feasible: pl.Expr = _NO_VIOLATION
) -> pl.DataFrame:
    """The place of each row's `f` and `violation`: lower `tier`, then lower `value`, wins.

    Values of one tier draw when they are equal or differ by less than `limit`. With
    `infeasible="draw"`, EARS's rule, all infeasible results are equal.
    """
    f, tier, violation = pl.col("f"), pl.col("tier"), pl.col("violation").fill_nan(np.inf)
    return table.with_columns(
        tier=pl.when(f.is_finite() & feasible)
        .then(FEASIBLE)
        .when(f.is_finite() | (f.is_null() & (violation > 0)))
        .then(INFEASIBLE)
        .otherwise(NO_RESULT)
        .cast(pl.Int8)
    ).with_columns(
        value=pl.when(tier == FEASIBLE)
        .then(pl.col("sign") * f)
        .when((tier == INFEASIBLE) & (infeasible == "violation"))
        .then(violation.fill_null(np.inf))
        .otherwise(0.0),
        limit=pl.when(tier == FEASIBLE).then("draw").otherwise(0.0),
    )


def groups(runs: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    """Each tournament's name and runs."""
    for (name,), members in runs.group_by("group", maintain_order=True):
        yield name, members


def distinct(table: pl.DataFrame, column: str) -> list[str]:
    """The names in a column, in the order of their first appearance."""
    return table[column].unique(maintain_order=True).to_list()


def in_given_order(table: pl.DataFrame, runs: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """`table` sorted by these columns, each in the order in which the runs bring its names."""
    return table.sort(
        [pl.col(c).cast(pl.Enum(distinct(runs, c))) for c in columns],
        maintain_order=True,
    )


def common_problems(cells: pl.DataFrame) -> pl.DataFrame:
    """The rows of those problems on which every optimiser in the table has some."""
    optimizers = pl.col("optimizer").n_unique()
    return cells.filter(optimizers.over("problem") == optimizers)


def median_results(runs: pl.DataFrame) -> pl.DataFrame:
    """Each cell's median run: for an even number the mean of the middle two, or the worse of them
    if they are of different tiers."""
    low, high = (pl.len() - 1) // 2, pl.len() // 2
    tier, value = pl.col("tier"), pl.col("value")
    return (
        runs.select(*CELL, *ORDER, "limit")
        .sort(ORDER)
        .group_by(CELL)
        .agg(
            tier.get(high),
            pl.col("limit").get(high),
            value=pl.when(tier.get(low) == tier.get(high))
            .then(value.get(low) / 2 + value.get(high) / 2)
            .otherwise(value.get(high)),
        )
    )


def play(table: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    """`table`, sorted, with each row's `wins`, `losses` and `games` among rows that share `by`.

    Its `rank` is 1 + losses + draws / 2, which is the usual mid-rank wherever draws are transitive.
    No game is played singly: in sorted order, a row beats all from the first that it beats onward.
    """
    table = table.sort(*by, *ORDER)
    start, end = _spans(table, by)
    value, limit = table["value"].to_numpy(), table["limit"].to_numpy()
    beaten = _first_beaten(value, limit, _spans(table, [*by, "tier"])[1])
    wins = end - beaten
    losses = np.searchsorted(beaten, np.arange(len(table)), side="right") - start
    games = end - start - 1
    return table.with_columns(
        wins=wins, losses=losses, games=games, rank=1 + (games + losses - wins) / 2
    )


def _spans(table: pl.DataFrame, by: list[str]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each row's stretch of equal keys starts and ends, in a sorted table."""
    stretch = table.select(pl.struct(by).rle_id()).to_series().to_numpy()
    sizes = np.bincount(stretch)
    ends = np.cumsum(sizes)
    return (ends - sizes)[stretch], ends[stretch]


def _first_beaten(
    value: NDArray[np.float64], limit: NDArray[np.float64], end: NDArray[np.intp]
) -> NDArray[np.intp]:
    """For each sorted row, the first one before `end` that it beats, else `end`.

    A bisection of all rows at once. `np.searchsorted` cannot keep to each row's own stretch.
    """
    low, high = np.arange(1, len(value) + 1), end.copy()
    while len(open_ := np.flatnonzero(low < high)):
        middle = (low[open_] + high[open_]) // 2
        with np.errstate(invalid="ignore", over="ignore"):
            gap = value[middle] - value[open_]
        beats = (gap > 0) & (gap >= limit[open_])
        high[open_[beats]] = middle[beats]
        low[open_[~beats]] = middle[~beats] + 1
    return low
