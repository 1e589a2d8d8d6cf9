"""Print a table in the format that the user asked for."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from evoref.names import printable

if TYPE_CHECKING:
    import polars as pl

_PROSE = 60  # a column with a longer cell is wrapped on a terminal


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    latex = "latex"


FormatOption = Annotated[
    Format,
    typer.Option("--format", case_sensitive=False, help="csv and json keep every digit."),
]


def show(table: "pl.DataFrame", format: Format = Format.table) -> None:
    """Write `table` to stdout. A command takes `format: FormatOption = Format.table`."""
    from evoref.reporting import formatting, latex
    from evoref.results.cells import csv_text

    if format == Format.csv:
        sys.stdout.write(csv_text(table))
    elif format == Format.json:
        print(table.write_json())
    elif format == Format.latex:
        sys.stdout.write(latex.table(formatting.without_empty_group(table)))
    else:
        _print(formatting.without_empty_group(table))


def _print(table: "pl.DataFrame") -> None:
    """Aligned columns. Unlike Rich's tables, they never cut a name or a number to fit."""
    import shutil
    import textwrap
    from itertools import zip_longest

    from rich.cells import cell_len

    from evoref.reporting import formatting

    rows = [[printable(c) for c in row] for row in [table.columns, *formatting.rows(table)]]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    if sys.stdout.isatty():
        prose = [j for j, width in enumerate(widths) if width > _PROSE]
        room = shutil.get_terminal_size().columns - sum(w + 2 for w in widths if w <= _PROSE)
        for j in prose:
            widths[j] = min(widths[j], max(room // len(prose) - 2, 30))
    rows.insert(1, ["-" * width for width in widths])
    numeric = formatting.numeric(table)
    for row in rows:
        wrapped = [
            textwrap.wrap(c, w, break_long_words=False) if len(c) > w else [c]
            for c, w in zip(row, widths, strict=True)
        ]
        for line in zip_longest(*wrapped, fillvalue=""):
            gaps = [" " * (w - cell_len(c)) for c, w in zip(line, widths, strict=True)]
            cells = [g + c if n else c + g for c, g, n in zip(line, gaps, numeric, strict=True)]
            print("  ".join(cells).rstrip())
