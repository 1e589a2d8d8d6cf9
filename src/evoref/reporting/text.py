"""Values and lists as a reader sees them, in any medium."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl

UNDEFINED = "–"
_FORMATS = {
    **dict.fromkeys(["rating", "rd", "lower", "upper"], ".1f"),
    **dict.fromkeys(["mean_rank", "effect", "fr", "sr"], ".2f"),
    **dict.fromkeys(["p", "p_adjusted", "p_nemenyi", "std", "rpe", "violation", "violated"], ".3g"),
    **dict.fromkeys(["afeso", "afesf", "sp", "fp", "ert"], ".0f"),
}


def cell(value: object, column: str = "") -> str:
    """A value in as many digits as its column deserves."""
    if value is None:
        return UNDEFINED
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return format(value + 0.0, _FORMATS.get(column, ".7g"))
    if isinstance(value, list | tuple):
        return ", ".join(map(cell, value))
    return str(value)


def without_empty_group(table: "pl.DataFrame") -> "pl.DataFrame":
    """`table` without its `group` column, if no group is named."""
    unnamed = "group" in table.columns and not any(table["group"].unique())
    return table.drop("group") if unnamed else table


def rows(table: "pl.DataFrame") -> list[list[str]]:
    columns = table.columns
    return [list(map(cell, row, columns)) for row in table.iter_rows()]
