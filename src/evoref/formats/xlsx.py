"""Workbooks. Every sheet that holds a table of results is read."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

import polars as pl

from evoref.errors import EvorefError, unknown
from evoref.formats import files, numbers
from evoref.formats.contract import CELL, Format, Found, with_facts
from evoref.formats.options import Options
from evoref.formats.tables import grid, rows
from evoref.formats.tables.origin import Origin
from evoref.results.tables import Results
from evoref.words import listed

SHEET_ROWS = 1_048_575  # under the header
CELL_CHARACTERS = 32_767
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_EXTENT = re.compile(rb'<dimension ref="[A-Z]+(\d{1,9}):([A-Z]{1,3})(\d{1,9})"')


def _read(paths: list[Path], options: Options) -> list[Found]:
    import fastexcel

    found = []
    for path in paths:
        try:
            _check_size(path)
            found += _sheets(fastexcel.read_excel(path), path, options)
        except (fastexcel.FastExcelError, *_BROKEN_ZIP) as error:
            cause = str(error).partition("\n")[0]
            raise EvorefError(
                f"{path} cannot be read as a workbook ({cause}). Save it again as .xlsx without "
                "a password, or give --from csv if it is text."
            ) from None
    return found


def _check_size(path: Path) -> None:
    """A small file may unpack to a huge one, and a sheet is read as a full rectangle."""
    files.check_size(path)
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        files.check_size(path, sum(member.file_size for member in archive.infolist()))
        for member in archive.namelist():
            with archive.open(member) as xml:
                if extent := _EXTENT.search(xml.read(4096)):
                    width = sum((c - 64) * 26**i for i, c in enumerate(reversed(extent[2])))
                    grid.check_shape(str(path), int(extent[3]) - int(extent[1]) + 1, width)


def _sheets(book: Any, path: Path, options: Options) -> list[Found]:
    by_case = {name.casefold(): name for name in book.sheet_names}
    for name in options.sheet or []:
        if name.casefold() not in by_case:
            raise unknown(f"sheet of {path}:", name, book.sheet_names)
    chosen = [by_case[name.casefold()] for name in options.sheet or []] or book.sheet_names
    found: dict[str, Found] = {}
    refusals = []
    for name in chosen:
        titles = Origin.of(path).titles
        if len(book.sheet_names) > 1:
            titles = (name, *titles)
        origin = Origin(f"{path}, sheet {name!r}", titles, merged_cells=True)
        if not options.sheet and book.load_sheet(name, n_rows=0).visible != "visible":
            continue
        try:
            found[name] = rows.read(_cells(book, name), origin, options)
        except EvorefError as error:
            if isinstance(error, grid.NoTable) and not options.sheet:
                refusals.append(str(error))
                continue
            advice = " To read only some sheets, give --sheet NAME." if len(chosen) > 1 else ""
            raise EvorefError(f"{error}{advice}") from None
    if not found:
        raise EvorefError(" ".join(refusals[:3]) or f"{path} has no visible sheet.")
    found = {name: sheet for name, sheet in found.items() if not sheet.summary} or found
    sheets = list(found.values())
    if left := [repr(name) for name in chosen if name not in found]:
        sheets[0].notes.append(
            f"{path}: left out as hidden, or as holding no single runs: sheet {listed(left)}."
        )
    _refuse_overlap(sheets, path)
    return sheets


def _refuse_overlap(sheets: list[Found], path: Path) -> None:
    """Sheets such as "Mean" and "Std" repeat the same names, and hold no further runs."""
    cell = [*CELL, "dim"]
    if pl.concat(s.rows["named_dim"] for s in sheets).drop_nulls().n_unique() > 1:  # 10D and 30D
        cell.append("named_dim")
    unnumbered = pl.col("run").is_null() & pl.col("seed").is_null()
    cells = pl.concat(
        s.rows.filter(unnumbered | s.summary).select(*cell, "file").unique() for s in sheets
    )
    twice = cells.filter(pl.struct(cell).is_duplicated()).sort(*cell, "file")
    if twice.height:
        raise EvorefError(
            f"{twice['file'][0]} and {twice['file'][1].removeprefix(f'{path}, ')} both hold "
            f"{twice['optimizer'][0]!r} on {twice['problem'][0]!r}. Choose one with --sheet, or "
            "tell them apart with a column for the run or the dimension."
        )


def _cells(book: Any, name: str) -> pl.DataFrame:
    """The sheet as text. fastexcel's own text has nine decimals, so numbers are read apart."""

    def read(kind: str) -> pl.DataFrame:
        return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars()

    def merged(text: pl.Series, number: pl.Series, truth: pl.Series) -> pl.Expr:
        is_number = truth.is_not_null() & number.is_not_null() & ~text.is_in(["true", "false"])
        return (
            pl.when(is_number)
            .then(numbers.written(pl.lit(number)))
            .otherwise(text)
            .alias(text.name)
        )

    columns = zip(read("string"), read("float"), read("boolean"), strict=True)
    return pl.select(merged(*column) for column in columns).with_row_index("line", 1)


class _Exact(float):
    """XlsxWriter formats a number with 16 digits, and a double needs up to 17."""

    def __format__(self, spec: str) -> str:
        return float.__repr__(self).upper()


def _write(results: Results, path: Path) -> list[str]:
    import xlsxwriter

    table = with_facts(results)
    point = pl.col("x").cast(pl.List(pl.String)).list.join(" ")
    table = table.with_columns(x=pl.when(point.str.len_chars() <= CELL_CHARACTERS).then(point))
    with open(path, "wb") as file, xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for number, part in enumerate(table.iter_slices(SHEET_ROWS), 1):
            sheet = book.add_worksheet(f"runs {number}" if number > 1 else "runs")
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, table.width - 1, 16)
            sheet.write_row(0, 0, table.columns, bold)
            for r, row in enumerate(part.iter_rows(), 1):
                for c, value in enumerate(row):
                    if value is not None:
                        _write_cell(sheet, r, c, value)
    if table["x"].null_count() > results.runs["x"].null_count():
        return ["Points too long for a cell are left out. The csv format holds them."]
    return []


def _write_cell(sheet: Any, row: int, column: int, value: bool | float | str) -> None:
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif isinstance(value, str) and value.startswith("<r>") and value.endswith("</r>"):
        sheet.write_rich_string(row, column, value[:1], value[1:2], value[2:])  # else taken as XML
    elif isinstance(value, str) or not abs(value) < (2**53 if isinstance(value, int) else 1e308):
        sheet.write_string(row, column, str(value))  # never a formula or a link
    else:
        sheet.write_number(row, column, _Exact(value) if isinstance(value, float) else value)


FORMAT = Format(
    claims=lambda path: path.suffix.lower() in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    read=_read,
    write=_write,
)
