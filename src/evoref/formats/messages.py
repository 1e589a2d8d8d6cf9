"""Pieces of the readers' notes and refusals."""

from typing import Any

import polars as pl

from evoref.errors import EvorefError


def place(row: dict[str, Any]) -> str:
    """Where a row with `file`, and perhaps `line` and `heading`, came from."""
    line = f", line {row['line']}" if row.get("line") else ""
    column = f", column {row['heading']!r}" if row.get("heading") else ""
    return f"{row['file']}{line}{column}"


def refuse_first(cells: pl.DataFrame, fault: str) -> None:
    """Stop at the first of these cells, if there is one. `{}` in `fault` stands for its `text`."""
    if cells.height:
        row = cells.row(0, named=True)
        text = repr((row["text"] or "")[:80])
        raise EvorefError(f"{place(row)}: {fault.replace('{}', text)}")
