"""A table's columns, each read as its role demands."""

import polars as pl

from evoref.formats import numbers
from evoref.formats.contract import ROWS
from evoref.formats.messages import refuse_first
from evoref.formats.tables.grid import Table
from evoref.results import schema
from evoref.words import listed

LIST_ITEM = r"[^\s,;\[\]]+"
TRUTH = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "feasible"], True) | dict.fromkeys(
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
        if role != "f":
            columns[role] = _column(role, table.cells(column), decimal, notes)
    if "status" in roles and "feasible" not in roles:
        infeasible = table.body[str(roles["status"])].str.to_lowercase() == "infeasible"
        if infeasible.any():
            columns["feasible"] = ~infeasible
    if "violated" in roles and not columns.keys() & {"feasible", "violation"}:
        columns["feasible"] = columns["violated"] == 0
    return pl.DataFrame(columns)


def _column(role: str, cells: pl.DataFrame, decimal: str | None, notes: list[str]) -> pl.Series:
    special = {"run": _runs, "seed": _seeds, "x": _points, "seconds": _seconds, "dim": _dimensions}
    kind = ROWS.get(role, pl.String)
    if role in special:
        return special[role](cells)
    if role == "status":
        return _statuses(cells, notes)
    if kind == pl.Boolean:
        return _truths(cells)
    if kind == pl.Float64:
        return numbers.parse(cells, decimal)
    if kind.is_integer():
        return numbers.whole(cells, thousands=True).cast(kind, strict=False)
    return cells["text"]


def _seeds(cells: pl.DataFrame) -> pl.Series:
    """A seed is only an identity, so seeds that are no Int64 are hashed to be one."""
    text = cells["text"]
    seeds = text.str.strip_suffix(".0").cast(pl.Int64, strict=False)
    if seeds.null_count() == text.null_count():
        return seeds
    return (text.hash() // 2).cast(pl.Int64).set(text.is_null(), None)


def _points(cells: pl.DataFrame) -> pl.Series:
    """Lists of numbers, or none at all if one holds something else, such as NumPy's "..."."""
    items = cells["text"].str.extract_all(LIST_ITEM)
    points = items.cast(ROWS["x"], strict=False)
    is_whole = (points.list.drop_nulls().list.len() == items.list.len()).all()
    return points if is_whole else points.clear(len(points))


def _seconds(cells: pl.DataFrame) -> pl.Series:
    """A time is never worth a refusal."""
    return cells["text"].str.replace(",", ".").cast(pl.Float64, strict=False)


def _dimensions(cells: pl.DataFrame) -> pl.Series:
    digits = pl.col("text").str.replace(r"(?i)^(?:d=?\s*(\d+)|(\d+)-?d)$", "$1$2")  # D=30, 30D
    return numbers.whole(cells.with_columns(digits))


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
    truths = words.replace_strict(TRUTH, default=None, return_dtype=pl.Boolean)
    bad = cells.filter(truths.is_null() & words.is_not_null())
    refuse_first(bad, "write true or false, not {}.")
    return truths


def _statuses(cells: pl.DataFrame, notes: list[str]) -> pl.Series:
    words = cells["text"].str.to_lowercase()
    statuses = words.replace_strict(_STATUSES, default=None, return_dtype=pl.String)
    strange = cells["text"].filter(statuses.is_null()).drop_nulls().unique(maintain_order=True)
    if len(strange):
        notes.append(f"{cells['file'][0]}: the status {listed(map(repr, strange))} is taken as ok.")
    return statuses
