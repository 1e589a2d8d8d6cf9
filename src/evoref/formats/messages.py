"""Pieces of the readers' notes and refusals."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from evoref.errors import EvorefError


def some(items: Iterable[object], shown: int = 3) -> str:
    """A few of `items`, and how many more there are."""
    names = [str(item) for item in items]
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + more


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
