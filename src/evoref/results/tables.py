"""`Results`: what a study produced, or what another tool's files hold."""

from collections.abc import Callable
from functools import cached_property
from html import escape
from typing import Any, TypeAlias

import polars as pl

from evoref.results import schema

Table: TypeAlias = pl.DataFrame | pl.LazyFrame | Callable[[], pl.DataFrame | pl.LazyFrame]


class Results:
    """Three Polars tables and a manifest.

    A table given as a lazy frame or a function is built on first use, and so is the manifest.
    `manifest["study"]` holds the settings, `manifest["optimizers"]` a description for each label
    and `manifest["versions"]` the software. Imported results may have none of them.
    """

    def __init__(
        self,
        runs: Table,
        traces: Table | None,
        problems: Table,
        manifest: dict[str, Any] | Callable[[], dict[str, Any]] | None = None,
    ) -> None:
        self._runs, self._problems = runs, problems
        self._traces = schema.TRACES.to_frame() if traces is None else traces
        self._manifest = manifest or {}

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return self._manifest() if callable(self._manifest) else self._manifest

    @cached_property
    def runs(self) -> pl.DataFrame:
        """A row for each run."""
        return _lazy(self._runs).collect()

    @cached_property
    def traces(self) -> pl.DataFrame:
        """A row for every change of a run's result. A run's rows are in order of evaluation."""
        return self.scan_traces().collect()

    @cached_property
    def problems(self) -> pl.DataFrame:
        """A row for each problem: all that analysis needs to know about it."""
        return _lazy(self._problems).collect()

    def scan_runs(self) -> pl.LazyFrame:
        """The runs as a query, which reads only the columns that it needs."""
        if "runs" in vars(self):
            return self.runs.lazy()
        self._runs = _lazy(self._runs)
        return self._runs

    def scan_traces(self) -> pl.LazyFrame:
        """The traces as a query, for studies whose traces are too large to hold at once."""
        self._traces = _lazy(self._traces)
        return self._traces

    def __repr__(self) -> str:
        return f"Results: {self._size()}\n{self._overview()}"

    def _repr_html_(self) -> str:
        title = self.manifest.get("study", {}).get("title") or "Results"
        return f"<p><b>{escape(title)}</b>: {self._size()}</p>{html_table(self._overview())}"

    def _size(self) -> str:
        counts = {
            "run": len(self.runs),
            "optimiser": self.runs["optimizer"].n_unique(),
            "problem": self.runs["problem"].n_unique(),
        }
        runs, optimizers, problems = (f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items())
        return f"{runs} of {optimizers} on {problems}"

    def _overview(self) -> pl.DataFrame:
        """A row for each optimiser. It never reads the traces."""
        runs = schema.conform(self.runs, schema.RUNS)
        table = runs.group_by("optimizer", maintain_order=True).agg(
            pl.col("group").first(),
            problems=pl.col("problem").n_unique(),
            runs=pl.len(),
            failed=(pl.col("status") != "ok").sum(),
            feasible=pl.col("feasible").fill_null(pl.col("f").is_finite()).sum(),
        )
        return table if any(table["group"]) else table.drop("group")


def html_table(table: pl.DataFrame) -> str:
    """`table` for a notebook: up to 60 rows, with whole labels and without types."""
    with pl.Config(
        tbl_rows=60,
        fmt_str_lengths=200,
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
    ):
        return table._repr_html_()


def _lazy(table: Table) -> pl.LazyFrame:
    return (table() if callable(table) else table).lazy()
