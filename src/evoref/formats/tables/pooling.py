"""Without run numbers, rows with the same names are runs. These checks see where they are not."""

import polars as pl

from evoref.errors import EvorefError
from evoref.formats.contract import CELL
from evoref.formats.tables.headings import INDEX
from evoref.formats.tables.layout import Layout
from evoref.words import listed

_FEW = 6  # a column with more values, each once, may be the runs' own names


def refuse_mixtures(layout: Layout) -> None:
    if layout.roles.keys() & {"run", "seed"} or "run" in (layout.options.columns or {}):
        return
    body = layout.table.body.with_columns(cell=layout.names(*CELL, "dim", "instance"))
    for column in layout.others():
        is_index = INDEX.fullmatch(layout.key(column))  # it restarts in joined frames
        if not (is_index and layout.table.is_numeric(column)):
            _refuse_factor(layout, body.select("cell", level=str(column)), column)
    if layout.across:
        _refuse_blocks(layout, body)


def _refuse_factor(layout: Layout, rows: pl.DataFrame, column: int) -> None:
    """A variant, a population size or a metric splits the rows evenly, as chance seldom does."""
    parts = rows.group_by("cell", "level", maintain_order=True).len()
    parts = parts.filter(pl.len().over("cell") > 1)
    if parts.is_empty() or parts["level"].has_nulls() or parts["len"].n_unique() > 1:
        return
    levels = parts["level"].unique(maintain_order=True)
    if parts["len"][0] == 1:
        numbers = levels.str.extract(r"([0-9]+)").cast(pl.Int64, strict=False).sort()
        counts = not numbers.has_nulls() and (numbers.diff().drop_nulls() == 1).all()
        if counts or len(levels) > _FEW or not parts["level"].is_duplicated().all():
            return
    heading = layout.table.headings[column] or f"#{column + 1}"
    raise EvorefError(
        f"{layout.table.name}: the column {heading!r} splits rows that would count as runs of one "
        f"optimiser on one problem ({listed(map(repr, levels))}). Keep the rows of one, make it "
        f'part of their names, or give its role with --column "ROLE={heading}". If they are all '
        "runs of one experiment, give --column run=."
    )


def _refuse_blocks(layout: Layout, body: pl.DataFrame) -> None:
    """A title such as "D = 30", after which the same problems come again."""
    is_title = pl.all_horizontal(pl.col(map(str, layout.values)).is_null()).all().over("cell")
    title = pl.when(is_title).then("line").forward_fill().fill_null(0)
    rows = body.with_columns(title=title).filter(~is_title)
    again = rows.filter(pl.col("title") != pl.col("title").first().over("cell"))
    if again.height:
        raise EvorefError(
            f"{layout.table.name}, line {again['title'][0]}: under this title the same names come "
            "again. Tell the blocks apart with a column, such as dim, or give each a file. If "
            "they are all runs of one experiment, give --column run=."
        )
