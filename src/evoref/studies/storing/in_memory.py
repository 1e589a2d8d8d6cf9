"""The results of a study that has no folder."""

from functools import cached_property

import polars as pl

from evoref.results import parts
from evoref.results.record import Record
from evoref.results.store import Manifest
from evoref.results.tables import Results
from evoref.studies.plan import Plan
from evoref.studies.storing import manifests
from evoref.studies.typical import Sample


def results(source: Plan | Manifest, records: list[Record], samples: dict[str, Sample]) -> Results:
    """Tables and the manifest cost more than brief runs, so each is made when it is asked for."""
    held = _Held(source, records, samples)
    return Results(held.runs, held.traces, held.problems, held.manifest)


class _Held:
    def __init__(
        self, source: Plan | Manifest, records: list[Record], samples: dict[str, Sample]
    ) -> None:
        self._source, self._records, self._samples = source, records, samples

    def runs(self) -> pl.LazyFrame:
        return parts.runs(self._table, self._manifest)

    def traces(self) -> pl.LazyFrame:
        return parts.traces(self._table)

    def problems(self) -> pl.DataFrame:
        return parts.problems(self._manifest["problems"])

    def manifest(self) -> Manifest:
        return self._manifest

    @cached_property
    def _manifest(self) -> Manifest:
        manifest = manifests.of(self._source) if isinstance(self._source, Plan) else self._source
        for row in manifest["problems"]:
            manifests.set_sample(row, self._samples)
        return manifest

    @cached_property
    def _table(self) -> pl.LazyFrame:
        table, self._records = parts.table(self._records), []
        return parts.in_order(table.lazy(), self._manifest).collect().lazy()
