"""`Results`: what a study produced, or what another tool's files hold."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeAlias

import polars as pl

from evoref.results import schema

Table: TypeAlias = pl.DataFrame | pl.LazyFrame | Callable[[], pl.DataFrame | pl.LazyFrame]


class Results:
    """Three Polars tables and a manifest.

    A table may be given as a lazy frame or as a function, and is then built on first use.
    `manifest["study"]` holds the settings, `manifest["optimizers"]` a description for each label
    and `manifest["versions"]` the software. Imported results may have none of them.
    """

    def __init__(
        self,
        runs: Table,
        traces: Table | None,
        problems: Table,
        manifest: dict[str, Any] | None = None,
    ) -> None:
        self._runs, self._problems = runs, problems
        self._traces = schema.TRACES.to_frame() if traces is None else traces
        self.manifest = manifest or {}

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

    def scan_traces(self) -> pl.LazyFrame:
        """The traces as a query, for studies whose traces are too large to hold at once."""
        self._traces = _lazy(self._traces)
        return self._traces


def _lazy(table: Table) -> pl.LazyFrame:
    return (table() if callable(table) else table).lazy()
