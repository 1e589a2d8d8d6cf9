"""Find runs that repeat other runs, as a fixed seed or a pasted column makes them."""

import polars as pl

from evoref.analysis import traces
from evoref.analysis.ordering import CELL, NO_RESULT, SOLVED
from evoref.results.schema import RUN_KEY
from evoref.results.tables import Results

_SAME = [*CELL, "tier", "f", "violation"]


def with_copies(results: Results, runs: pl.DataFrame) -> pl.DataFrame:
    """Ordered runs with `copy`, which is true for each run that repeats an earlier one of its cell.

    Equal results alone prove nothing, because good runs end at the same optimum. Runs are copies
    if their traces and points are equal too. Runs without traces are copies if they are equal on
    every problem, and that is more than convergence explains.
    """
    repeated = (pl.len().over(_SAME) > 1) & (pl.col("tier") != NO_RESULT)
    suspects = runs.filter(repeated)
    if suspects.is_empty():
        return runs.with_columns(copy=False)
    paths = (
        traces.scan(results)
        .join(suspects.lazy().select(RUN_KEY), on=RUN_KEY, how="semi")
        .group_by(RUN_KEY)
        .agg(path=_digest("evaluation", "f", "violation"), steps=pl.len())
        .collect(engine="streaming")
    )
    traced = suspects.join(paths, on=RUN_KEY).filter(
        (pl.col("steps") > 1) | pl.col("x").is_not_null()
    )
    by_trace = traced.filter(_later([*_SAME, "path", pl.col("x").hash()]))
    by_value = _equal_everywhere(runs).join(traced, on=RUN_KEY, how="anti")
    copies = pl.concat([by_trace.select(RUN_KEY), by_value]).with_columns(copy=True)
    return runs.join(copies, on=RUN_KEY, how="left", maintain_order="left").with_columns(
        pl.col("copy").fill_null(False)
    )


def twins(runs: pl.DataFrame) -> pl.DataFrame:
    """Optimisers of a group whose varied results on a problem are the same, run for run."""
    f = pl.col("f")
    cells = runs.group_by("group", *CELL, maintain_order=True).agg(
        runs=pl.len(),
        record=_digest("run", "f"),
        varied=(f.n_unique() > 2) & (f.max() - f.min() > 1e3 * pl.col("draw").first()),
    )
    return (
        cells.filter("varied")
        .with_columns(first=pl.col("optimizer").first().over("group", "problem", "record"))
        .filter(pl.col("optimizer") != pl.col("first"))
        .with_columns(detail=pl.format("The same results as {}, run for run.", "first"))
    )


def _digest(*columns: str) -> pl.Expr:
    """One number for a set of rows, in any order. The hashes are cut to leave room for the sum."""
    return (pl.struct(columns).hash() // 2**24).sum()


def _later(same: list[str | pl.Expr]) -> pl.Expr:
    """True for all but the first of the runs that agree in these columns."""
    return pl.col("run") > pl.col("run").min().over(same)


def _equal_everywhere(runs: pl.DataFrame) -> pl.DataFrame:
    """Runs whose number repeats an earlier number's results on all of the optimiser's problems.

    That is telling if the optimiser never varies at all, or if the value is not one at which runs
    gather: no other run on the problem comes close to it. Results at the optimum, or at 0 where
    that is unknown, are never copies.
    """
    solved = SOLVED | (pl.col("f_star").is_null() & (pl.col("f").abs() < pl.col("draw")))
    numbers = runs.filter(pl.col("tier") != NO_RESULT).select(
        *_SAME,
        "run",
        "value",
        solved=solved.fill_null(False),
        outcomes=pl.struct("f", "violation").n_unique().over(CELL),
        record=_digest("problem", "f", "violation").over("optimizer", "run"),
    )
    value = pl.col("value")
    records = numbers.unique(["optimizer", "record", "problem"]).sort("problem", "tier", "value")
    gap = pl.min_horizontal(value - value.shift(1), value.shift(-1) - value).over("problem", "tier")
    fine = value != value.round_sig_figs(9)  # rounded or whole numbers meet by chance
    lonely = records.filter(fine & (gap > 1e-6 * value.abs()) & ~pl.col("solved"))
    telling = lonely.select("optimizer", "record").unique().with_columns(telling=True)
    return (
        numbers.join(telling, on=["optimizer", "record"], how="left")
        .filter(
            _later([*CELL, "record"]),
            ~pl.col("solved"),
            pl.col("telling").fill_null(False) | (pl.col("outcomes").max().over("optimizer") == 1),
        )
        .select(RUN_KEY)
    )
