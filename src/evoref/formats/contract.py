"""What a format offers, and what its reader hands on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from evoref.formats.options import Options
from evoref.results import schema
from evoref.results.tables import Results

CELL = ["optimizer", "problem"]
FACTS = [name for name in schema.PROBLEMS if name != "problem"]

# What a reader may say of a run, besides the columns of `schema.RUNS` and `schema.PROBLEMS`.
READING: dict[str, Any] = {
    "id": pl.Int64,  # ties a run to its points; unique within one `Found`
    "file": pl.String,  # for messages. Runs without a number are counted within their file
    "line": pl.Int64,
    "named_dim": pl.Int64,  # the dimension in the name of its sheet, file or folder
    "titled": pl.String,  # its optimiser without a dimension, if that name gave the optimiser
    "is_error": pl.Boolean,  # f is the distance from the optimum
    "pool": pl.String,  # the name of all instances of this problem together
    "traced": pl.Boolean,  # it has points
    "from_points": pl.Boolean,  # its result is the best of its points
    "exact": pl.Boolean,  # evoref wrote its labels and facts, so they are taken as they are
}
ROWS = pl.Schema({**schema.RUNS, **schema.PROBLEMS, **READING})
POINTS = pl.Schema(
    {"id": pl.Int64} | {k: v for k, v in schema.TRACES.items() if k not in schema.RUN_KEY}
)


def with_facts(results: Results) -> pl.DataFrame:
    """A row for each run, with the facts of its problem."""
    return results.runs.join(results.problems, on="problem", how="left", maintain_order="left")


@dataclass
class Found:
    """The runs of one source. Only `optimizer`, `problem` and `file` are required of `ROWS`."""

    rows: pl.DataFrame
    # Logged evaluations, with columns of `POINTS`. They need not improve, nor be in order.
    points: Callable[[], pl.DataFrame | pl.LazyFrame] | None = None
    improving: bool = False  # the points are finished traces already
    notes: list[str] = field(default_factory=list)
    summary: bool = False  # a row is a mean of runs
    manifest: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if "id" not in self.rows.columns:
            self.rows = self.rows.with_row_index("id")
        self.rows = schema.conform(self.rows, ROWS, keep_others=False)

    @classmethod
    def of(cls, results: Results, name: str) -> "Found":
        """Results that exist already, as a source."""
        rows = with_facts(results).with_row_index("id")
        keys = rows.lazy().select("id", *schema.RUN_KEY)
        return cls(
            rows.with_columns(file=pl.lit(name), exact=True, traced=True),
            lambda: results.scan_traces().join(keys, on=schema.RUN_KEY, maintain_order="left"),
            improving=True,
            notes=list(results.manifest.get("notes", [])),
            summary=bool(results.manifest.get("summary")),
            manifest=results.manifest,
        )


@dataclass(frozen=True, kw_only=True)
class Format:
    """A module of `evoref.formats` defines one as `FORMAT`, and is named after it."""

    claims: Callable[[Path], bool]  # whether a file is one of its own
    read: Callable[[list[Path], Options], list[Found]]
    # Writes to a path that does not exist yet. Returns notes on what other tools will miss.
    write: Callable[[Results, Path], list[str]] | None = None
    folder: bool = False  # a folder of files with one value a run, not a table of every column
    # Which files of a folder are read when --from names the format, if more than it claims.
    may_claim: Callable[[Path], bool] | None = None
    # The names that problems get in its files, where a label made safe will not do.
    problem_names: Callable[[pl.DataFrame], list[str]] | None = None
