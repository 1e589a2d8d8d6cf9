"""A rectangle of text cells, and the table inside it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

import polars as pl

from evoref import limits
from evoref.errors import EvorefError
from evoref.formats.numbers import LOOKS_NUMERIC, NO_VALUE
from evoref.formats.tables.headings import MEANS, STATISTICS, key, role_of

HEAD = 60  # the header is among this many rows that are not empty
SPACE = " \t\r\n\0\u00a0\u2009\u200b\u202f\u3000\ufeff"


class NoTable(EvorefError):
    """The cells hold no results at all, as on a workbook's sheet of notes."""


@dataclass
class Table:
    name: str  # for messages
    headings: list[str]  # "" where a column has none
    body: pl.DataFrame  # `line`, and the columns "0", "1", ... as text; an empty cell is null
    means: bool = False  # the header says that the numbers are means

    def cells(self, column: int) -> pl.DataFrame:
        """One column, as `numbers.parse` takes it."""
        where = {"file": pl.lit(self.name), "heading": pl.lit(self.headings[column])}
        return self.body.select("line", text=str(column), **where)

    def stacked(self, columns: list[int]) -> pl.DataFrame:
        """Several columns, one under another, as `cells` gives each."""
        names = {str(column): self.headings[column] for column in columns}
        return (
            self.body.select("line", *names)
            .unpivot(index="line", variable_name="heading", value_name="text")
            .with_columns(pl.col("heading").replace(names), file=pl.lit(self.name))
        )

    def is_numeric(self, column: int) -> bool:
        text = self.body[str(column)]
        failed = (  # an optimiser that never had a result
            text.str.contains("(?i)^[+-]?(nan|inf)").any()
            and text.str.contains(f"{NO_VALUE}|(?i)^[+-]?inf(inity)?$").all()
        )
        return bool(failed or text.str.contains(LOOKS_NUMERIC).any())


def check_shape(name: str, height: int, width: int) -> None:
    if width > limits.TABLE_COLUMNS or height * width > limits.TABLE_CELLS:
        raise EvorefError(
            f"{name} spans {height:,} rows and {width:,} columns. The limits are "
            f"{limits.TABLE_COLUMNS:,} columns and {limits.TABLE_CELLS:,} cells. Delete stray "
            "cells, or split the table: several sources merge."
        )


def table(name: str, cells: pl.DataFrame, named: Iterable[str] = ()) -> Table:
    """The table under any title rows. `cells` has `line`; `named` are headings to look for."""
    text = pl.exclude("line")
    cells = cells.with_columns(text.str.strip_chars(SPACE).replace("", None))
    used = [c.name for c in cells.drop("line") if c.null_count() < cells.height]
    if not used:
        raise NoTable(f"{name} is empty. Expected the columns optimizer, problem, run and f.")
    cells = cells.select("line", *(pl.col(c).alias(str(i)) for i, c in enumerate(used)))
    filled = pl.sum_horizontal(text.is_not_null())
    remark = (filled == 1) & pl.col("0").str.contains("^(#|```)")
    rule = pl.all_horizontal(text.str.contains("^:?-{3,}:?$").fill_null(True))  # as in Markdown
    cells = cells.filter(filled > 0, ~(remark | rule).fill_null(False))
    head = cells.drop("line").head(HEAD).rows()
    at = _header(name, head, {key(heading) for heading in named})
    if levels := _levels(name, head, at):
        at, headings = levels
        kept: list[int] = []
    else:
        headings, kept = _spanning(head, at)
    if kept:  # names above "mean" and "std"
        at = at if _has_means(head[at]) else at + 1
    body = cells.slice(at + 1)
    repeated = (pl.col(str(i)).eq_missing(pl.lit(h, pl.String)) for i, h in enumerate(head[at]))
    body = body.filter(~pl.all_horizontal(repeated))  # files joined end to end
    kept = kept or [i for i, h in enumerate(headings) if h or body[str(i)].is_not_null().any()]
    body = body.select("line", *(pl.col(str(c)).alias(str(i)) for i, c in enumerate(kept)))
    if body.is_empty():
        raise NoTable(f"{name} has no rows of results under its header.")
    return Table(name, [headings[i] for i in kept], body, means=_has_means(head[at]))


def _header(name: str, head: list[tuple[str | None, ...]], named: set[str]) -> int:
    """The first row with the most known headings, or else the first that is as wide as the data."""
    extents = [max(i for i, cell in enumerate(row) if cell) for row in head]
    usual = max(Counter(extents).items(), key=lambda item: item[::-1])[0] if head else 0
    names = [sum(not re.match(LOOKS_NUMERIC, cell) for cell in row if cell) for row in head]

    def merit(at: int) -> tuple[int, bool]:
        words = [cell for cell in head[at] if cell and key(cell) not in STATISTICS]
        known = {role[0] for cell in words if len(cell) > 1 and (role := role_of(cell))}
        known |= named & {key(cell) for cell in words}
        # The last column may lack its heading, if the others have one.
        is_wide = extents[at] >= usual or (1 < usual == extents[at] + 1 == names[at])
        counts = (is_wide or len(known) > 1) and not _is_data(head[at])
        return len(known) if counts else 0, is_wide

    at = max(range(len(head)), key=merit, default=None)
    if at is not None and not _is_data(head[at]):
        may_count = merit(at)[0] or not head[at][0]
        if may_count or not _numbers(head[at]):
            return at
    raise NoTable(
        f"{name} has no header. Add a first line that names the columns, such as "
        "optimizer,problem,run,f or problem,DE,PSO."
    )


def _numbers(row: tuple[str | None, ...]) -> list[str]:
    return [cell for cell in row if cell and re.fullmatch(r"[-+\d.,eE]*\d", cell)]


def _is_data(row: tuple[str | None, ...]) -> bool:
    """The only numbers in a header are counts, such as those of runs, each once."""
    numbers = _numbers(row)
    return len({n for n in numbers if len(n) < 5 and n.isdecimal()}) < len(numbers)


def _levels(name: str, head: list[tuple[str | None, ...]], at: int) -> tuple[int, list[str]] | None:
    """The last row and the headings of pandas' header: rows of levels, then the index's names."""
    for last in range(max(at, 1), min(at + 4, len(head) - 1)):
        index = list(takewhile(bool, head[last]))
        width = len(index)
        if not index or any(head[last][width:]) or not all(map(role_of, index)):
            continue
        above = takewhile(any, (row[width:] for row in head[last - 1 :: -1][:3]))
        levels = [pl.Series(row, dtype=pl.String).forward_fill().to_list() for row in above]
        if not levels or not all(levels[0]):
            return None
        levels = [level for level in levels if len(set(level)) > 1 and all(level)] or levels[:1]
        if sum(not {key(cell) for cell in level} <= STATISTICS for level in levels) > 1:
            raise EvorefError(
                f"{name} has several rows of names above its columns. Give each run a row of its "
                "own, as pandas' melt does: optimizer,problem,run,f."
            )
        columns = [" ".join(map(str, cells)) for cells in zip(*levels, strict=True)]
        return last, [*map(str, index), *columns]
    return None


def _has_means(row: tuple[str | None, ...]) -> bool:
    return max(Counter(key(cell) for cell in row if key(cell) in MEANS).values(), default=0) > 1


def _spanning(head: list[tuple[str | None, ...]], at: int) -> tuple[list[str], list[int]]:
    """The headings. Where each name spans a mean and a deviation, also the columns to keep."""
    for lower in (at, at + 1):
        if 0 < lower < len(head) and _has_means(head[lower]):
            keys = [key(cell) for cell in head[lower]]
            mean = min(set(keys) & MEANS, key=lambda word: word == "median")
            headings, kept, above = [], [], ""
            for i, (upper, below) in enumerate(zip(head[lower - 1], head[lower], strict=True)):
                above = upper or above
                headings.append(above if keys[i] == mean else below or upper or "")
                if keys[i] == mean or keys[i] not in STATISTICS:
                    kept.append(i)
            return headings, kept
    return [cell or "" for cell in head[at]], []
