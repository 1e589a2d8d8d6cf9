"""A part: a table of whole runs, each with its trace in one cell, so that none is half stored."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evoref.results import schema
from evoref.results.record import Record
from evoref.results.schema import RUN_KEY

_MESSAGE_LENGTH = 20_000
_DERIVED = ("group", "feasible", "violated")
_STEP = {name: dtype for name, dtype in schema.TRACES.items() if name not in RUN_KEY}
SCHEMA = pl.Schema(
    {name: dtype for name, dtype in schema.RUNS.items() if name not in _DERIVED}
    | {"trace": pl.List(pl.Struct(_STEP))}
)


def table(records: Sequence[Record]) -> pl.DataFrame:
    if not records:
        return SCHEMA.to_frame()
    columns: dict[str, Any] = dict(zip(Record._fields, zip(*records, strict=True), strict=True))
    columns["message"] = [text and _storable(text) for text in columns["message"]]
    points = [np.zeros(0) if x is None else x for x in columns["x"]]
    columns["x"] = _split(pl.Series(np.concatenate(points)), map(len, points))
    columns["trace"] = _split(_steps(columns["trace"]), map(len, columns["trace"]))
    return pl.DataFrame([pl.Series(name, columns[name], dtype) for name, dtype in SCHEMA.items()])


def runs(parts: pl.LazyFrame, manifest: dict[str, Any]) -> pl.LazyFrame:
    """`Results.runs`, in the study's order."""
    constrained = pl.col("saw_constraints").is_not_null()
    groups = manifest["groups"]
    derived = parts.with_columns(
        group=pl.col("optimizer").replace_strict(groups, default="", return_dtype=pl.String),
        feasible=pl.col("violation").eq_missing(0.0),
        violated=pl.when(constrained).then(pl.col("trace").list.last().struct.field("violated")),
    )
    return in_order(derived.select(*schema.RUNS), manifest)


def traces(parts: pl.LazyFrame) -> pl.LazyFrame:
    """`Results.traces`, in the order of the parts' rows."""
    found = parts.select(*RUN_KEY, "trace").filter(pl.col("trace").is_not_null())
    return found.explode("trace").unnest("trace")


def in_order(rows: pl.LazyFrame, manifest: dict[str, Any]) -> pl.LazyFrame:
    optimizers = pl.Enum(list(manifest["optimizers"]))
    problems = pl.Enum([row["problem"] for row in manifest["problems"]])
    return rows.sort(pl.col("optimizer").cast(optimizers), pl.col("problem").cast(problems), "run")


def problems(rows: list[dict[str, Any]]) -> pl.DataFrame:
    """`Results.problems`, from the manifest's rows."""
    return pl.DataFrame(rows, schema.PROBLEMS)


def _steps(traces: Sequence[NDArray[np.float64]]) -> pl.Series:
    """All the traces' rows as structs. A trace without constraints lacks the last columns."""
    matrix = np.full((len(_STEP), sum(map(len, traces))), np.nan)
    start = 0
    for trace in traces:
        matrix[: trace.shape[1], start : start + len(trace)] = trace.T
        start += len(trace)
    columns = [
        pl.Series(name, values, nan_to_null=True).cast(dtype)
        for (name, dtype), values in zip(_STEP.items(), matrix, strict=True)
    ]
    return pl.DataFrame(columns).to_struct()


def _split(values: pl.Series, lengths: Iterable[int]) -> pl.Series:
    """`values` as lists of these lengths, with null for an empty one."""
    counts = np.fromiter(lengths, np.int64)
    rows = pl.DataFrame({"row": np.repeat(np.arange(len(counts)), counts), "values": values})
    lists = rows.set_sorted("row").group_by("row", maintain_order=True).agg("values")["values"]
    places = pl.Series(np.cumsum(counts > 0) - 1).set(pl.Series(counts == 0), None)
    return lists.gather(places)


def _storable(text: str) -> str:
    if len(text) > _MESSAGE_LENGTH:
        text = f"{text[: _MESSAGE_LENGTH // 2]}\n[...]\n{text[-_MESSAGE_LENGTH // 2 :]}"
    return text.encode(errors="backslashreplace").decode()
