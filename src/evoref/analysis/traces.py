"""Read traces a few problems at a time, so that a large study never has to fit in memory."""

from collections.abc import Iterator

import polars as pl

from evoref.analysis.ordering import NO_RESULT
from evoref.results import schema
from evoref.results.tables import Results

BATCH_ROWS = 150_000
PASSES = 8  # each batch may cost a pass over all traces, so larger studies get larger batches


def scan(results: Results) -> pl.LazyFrame:
    """The traces, with every column of the schema."""
    return schema.conform(results.scan_traces(), schema.TRACES, keep_others=False)


def by_problem(
    results: Results, problems: list[str], *columns: str
) -> Iterator[tuple[str, pl.DataFrame]]:
    """The traces of each of `problems` that has any: f, violation and these further columns."""
    traces = scan(results).select(*schema.RUN_KEY, "evaluation", "f", "violation", *columns)
    sizes = dict(traces.group_by("problem").len().collect(engine="streaming").iter_rows())
    batches: list[list[str]] = []
    room, total = 0, sum(sizes.values())
    for problem in (p for p in problems if p in sizes):
        if sizes[problem] > room:
            batches.append([])
            room = max(BATCH_ROWS, total // PASSES)
        batches[-1].append(problem)
        room -= sizes[problem]
    for batch in batches:
        rows = traces.filter(pl.col("problem").is_in(batch)).collect(engine="streaming")
        if len(batch) == 1:
            yield batch[0], rows
        else:
            parts = rows.partition_by("problem", as_dict=True)
            yield from ((problem, parts[problem,]) for problem in batch)


def known_over_time(runs: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Those of a problem's ordered runs whose course is known from its traces, `rows`.

    A run with a result but no trace says nothing about time. One with neither never got anywhere
    and counts so, unless only such runs would be left of an optimiser that also has results.
    """
    key = ["optimizer", "run"]
    with_trace = rows.select(key).unique().with_columns(traced=True)
    traced, failed = pl.col("traced").is_not_null(), pl.col("tier") == NO_RESULT
    return (
        runs.join(with_trace, on=key, how="left", maintain_order="left")
        .filter(traced | (failed & (traced.any() | failed.all()).over("optimizer")))
        .drop("traced")
    )
