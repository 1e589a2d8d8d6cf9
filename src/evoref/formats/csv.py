"""Text tables: CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from itertools import islice, zip_longest
from pathlib import Path

import polars as pl

from evoref.errors import EvorefError
from evoref.formats import files
from evoref.formats.contract import Format, Found, with_facts
from evoref.formats.options import Options
from evoref.formats.tables import grid, rows
from evoref.formats.tables.origin import Origin
from evoref.results.cells import csv_text, unguarded
from evoref.results.tables import Results

SAMPLE = 2**16  # characters, in which the separator is found


def _read(paths: list[Path], options: Options) -> list[Found]:
    return [parse(files.read_text(p, options.encoding), Origin.of(p), options) for p in paths]


def parse(text: str, origin: Origin, options: Options) -> Found:
    cells = _cells(text, origin.name).with_columns(unguarded(pl.exclude("line")))
    return rows.read(cells, origin, options)


def _cells(text: str, name: str) -> pl.DataFrame:
    if stated := re.match(r'"?sep=([,;\t|])"?\n', text):  # a line for Excel
        text = text[stated.end() - 1 :]
    separator, width = _separator(text, stated[1] if stated else "\t;,|")
    height = text.count("\n") + (not text.endswith("\n"))
    grid.check_shape(name, height, width)
    if separator != " " and f'{separator} "' not in text:
        try:
            cells = pl.read_csv(
                text.encode(),
                has_header=False,
                separator=separator,
                schema=dict.fromkeys(map(str, range(width)), pl.String),
                missing_columns="insert",
            )
            if cells.height == height:
                return cells.with_row_index("line", 1)
        except pl.exceptions.PolarsError:
            pass
    return _loose_cells(text, name, separator)


def _loose_cells(text: str, name: str, separator: str) -> pl.DataFrame:
    """Slower than Polars, but it takes spaces and stray quotes, and knows the line of a fault."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    records, starts = [], [1]
    try:
        for record in reader:
            records.append(record)
            starts.append(reader.line_num + 1)
    except csv.Error as error:
        raise EvorefError(
            f'{name}, line {starts[-1]}: {error}. Close each quote, and write one inside as "".'
        ) from None
    grid.check_shape(name, len(records), max(map(len, records), default=0))
    columns = [pl.Series(str(i), c, pl.String) for i, c in enumerate(zip_longest(*records))]
    return pl.DataFrame([pl.Series("line", starts[:-1], pl.Int64), *columns])


def _separator(text: str, candidates: str) -> tuple[str, int]:
    """The one that splits the most of the first lines alike, and the most cells that it gives.

    `csv.Sniffer` gives up on a title above the header.
    """
    sample = text[: max(text.find("\n", SAMPLE), 0) or 100 * SAMPLE]
    lines = re.sub(r'"[^"]*"', "q", sample).split("\n")
    lines = list(islice(filter(str.strip, lines), 200))

    def agreement(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    best = max(candidates, key=agreement)
    if not agreement(best):
        return " ", 1
    return best, 1 + max(line.count(best) for line in lines)


def _write(results: Results, path: Path) -> list[str]:
    # The byte-order mark is how Excel knows UTF-8.
    path.write_text(csv_text(with_facts(results)), encoding="utf-8-sig", newline="")
    return []


FORMAT = Format(
    claims=lambda path: path.suffix.lower() in (".csv", ".tsv", ".tab"), read=_read, write=_write
)
