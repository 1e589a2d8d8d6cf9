"""Data frames, in memory or in a Parquet file. They are laid out like any other table."""

from pathlib import Path

import polars as pl

from evoref.errors import EvorefError
from evoref.formats import files, numbers
from evoref.formats.contract import Format, Found
from evoref.formats.options import Options
from evoref.formats.tables import grid, rows
from evoref.formats.tables.origin import Origin


def parse(frame: pl.DataFrame, origin: Origin, options: Options) -> Found:
    texts = [_text(pl.nth(i), kind).alias(str(i)) for i, kind in enumerate(frame.dtypes)]
    header = pl.DataFrame({str(i): [heading] for i, heading in enumerate(frame.columns)})
    cells = pl.concat([header, frame.select(texts)]).with_row_index("line")
    return rows.read(cells, origin, options)


def _text(column: pl.Expr, kind: pl.DataType) -> pl.Expr:
    if kind.is_float():
        return numbers.written(column)
    if isinstance(kind, pl.List | pl.Array) and kind.inner.is_numeric():
        return "[" + column.cast(pl.List(pl.String)).list.join(" ") + "]"
    if kind.is_nested() or kind in (pl.Object, pl.Binary, pl.Duration):
        return pl.repeat(None, pl.len(), dtype=pl.String)
    return column.cast(pl.String)


def _read(paths: list[Path], options: Options) -> list[Found]:
    found = []
    for path in paths:
        files.check_size(path)
        try:
            with path.open("rb") as file:
                frame = pl.scan_parquet(file)
                height = frame.select(pl.len()).collect().item()
                grid.check_shape(str(path), height, len(frame.collect_schema()))
                table = frame.collect()
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
            raise EvorefError(f"{path} is not a whole Parquet file. Write it again.") from None
        found.append(parse(table, Origin.of(path), options))
    return found


FORMAT = Format(claims=lambda path: path.suffix.lower() == ".parquet", read=_read)
