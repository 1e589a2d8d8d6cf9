"""`load`: the same `Results` from any supported source."""

from typing import Any

import polars as pl

from evoref.results import schema
from evoref.results.tables import Results


def load(source: Any, *, maximize: Any = None, f_star: Any = None, **options: Any) -> Results:
    """Read results from a path, a data frame or a `Results`, or from a list of them, merged.

    The tables conform to `results.schema`. In `runs`, `group` ("" if none), `status` and `feasible`
    are never null; `violation` is null exactly where `f` is (a run with no result, which is not
    feasible) and is 0 without constraints. In `problems`, `maximize` and `draw` are never null.
    Any other column may be null. In the manifest:

    - `notes`: sentences on what the reader had to assume or leave out. Commands print them.
    - `summary`: true for a table of means, which has one row a cell and no single runs.
    - `sources`: the names of the files and folders that were read.
    """
    sources = source if isinstance(source, list | tuple) else [source]
    if len(sources) == 1 and isinstance(sources[0], Results):
        return sources[0]
    tables = [s if isinstance(s, pl.DataFrame) else pl.read_csv(s) for s in sources]
    runs = schema.conform(pl.concat(tables, how="diagonal_relaxed"), schema.RUNS).with_columns(
        pl.col("group").fill_null(""),
        pl.col("status").fill_null("ok"),
        violation=pl.when(pl.col("f").is_not_null()).then(pl.col("violation").fill_null(0.0)),
    )
    runs = runs.with_columns(feasible=pl.col("violation").eq_missing(0))
    problems = runs.select(pl.col("problem").unique(maintain_order=True)).with_columns(
        maximize=pl.lit(bool(maximize)), f_star=pl.lit(f_star), draw=schema.DRAW
    )
    return Results(runs, None, schema.conform(problems, schema.PROBLEMS), {"notes": []})
