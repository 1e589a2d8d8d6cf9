"""A table's columns, each read as its role demands."""

import polars as pl

from evoref.formats import numbers
from evoref.formats.contract import ROWS
from evoref.formats.messages import refuse_first, some
from evoref.formats.tables.grid import Table
from evoref.results import schema

_TRUTH = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "feasible"], True) | dict.fromkeys(
    ["false", "f", "no", "n", "0", "0.0", "infeasible"], False
)
_STATUSES = (
    {status: status for status in schema.STATUSES}
    | dict.fromkeys(["success", "done", "finished", "completed", "converged", "feasible"], "ok")
    | {"failed": "error", "fail": "error", "crash": "crashed", "infeasible": "ok"}
)


def read(
    table: Table, roles: dict[str, int], decimal: str | None, notes: list[str]
) -> pl.DataFrame:
    """`line`, and a column for each role but f."""
    columns = {"line": table.body["line"]}
    for role, column in roles.items():
        cells, kind = table.cells(column), ROWS.get(role, pl.String)
        text = cells["text"]
        if role == "f":
            continue
        if role == "run":
            columns[role] = _runs(cells)
        elif role == "seed":  # only an identity, so one that is no Int64 is hashed to be one
            seeds = text.str.strip_suffix(".0").cast(pl.Int64, strict=False)
            columns[role] = seeds if seeds.null_count() == text.null_count() else _hashed(text)
        elif role == "x":
            items = text.str.extract_all(r"[^\s,;\[\]]+")
            point = items.cast(kind, strict=False)
            if (point.list.drop_nulls().list.len() == items.list.len()).all():
                columns[role] = point
        elif role == "seconds":  # never worth a refusal
            columns[role] = text.str.replace(",", ".").cast(pl.Float64, strict=False)
        elif role == "status":
            columns[role] = _statuses(cells, notes)
            infeasible = text.str.to_lowercase() == "infeasible"
            if "feasible" not in roles and infeasible.any():
                columns["feasible"] = ~infeasible
        elif kind == pl.Boolean:
            columns[role] = _truths(cells)
        elif kind == pl.Float64:
            columns[role] = numbers.parse(cells, decimal)
        elif role == "dim":
            digits = pl.col("text").str.replace(r"(?i)^(?:d=?\s*(\d+)|(\d+)-?d)$", "$1$2")
            columns[role] = numbers.whole(cells.with_columns(digits))
        elif kind.is_integer():
            columns[role] = numbers.whole(cells, thousands=True).cast(kind, strict=False)
        else:
            columns[role] = text
    return pl.DataFrame(columns)


def _hashed(text: pl.Series) -> pl.Series:
    return (text.hash() // 2).cast(pl.Int64).set(text.is_null(), None)


def _runs(cells: pl.DataFrame) -> pl.Series:
    """3, 3.0 and "run 3" are run 3. Names with no number at all are counted as they appear."""
    text = pl.col("text")
    cells = cells.with_columns(
        text.str.replace(r"(?i)^(?:run|r|rep|trial|seed)[\s_#-]*(\d+)$", "$1")
    )
    if (
        cells["text"].str.contains(r"\p{L}").all()
        and not cells["text"].str.contains(r"^\d+$").any()
    ):
        first = pl.col("line").min().over("text").rank("dense")
        if cells["text"].cast(pl.Float64, strict=False).has_nulls():
            return cells.select(pl.when(text.is_not_null()).then(first).cast(pl.Int64)).to_series()
    return numbers.whole(cells)


def _truths(cells: pl.DataFrame) -> pl.Series:
    words = cells["text"].str.to_lowercase()
    truths = words.replace_strict(_TRUTH, default=None, return_dtype=pl.Boolean)
    bad = cells.filter(truths.is_null() & words.is_not_null())
    refuse_first(bad, "write true or false, not {}.")
    return truths


def _statuses(cells: pl.DataFrame, notes: list[str]) -> pl.Series:
    words = cells["text"].str.to_lowercase()
    statuses = words.replace_strict(_STATUSES, default=None, return_dtype=pl.String)
    strange = cells["text"].filter(statuses.is_null()).drop_nulls().unique(maintain_order=True)
    if len(strange):
        notes.append(f"{cells['file'][0]}: the status {some(map(repr, strange))} is taken as ok.")
    return statuses
