"""How a table's values read, alike in the terminal, on the page and in LaTeX."""

from typing import TYPE_CHECKING

from evoref.words import SMALLEST_P

if TYPE_CHECKING:
    import polars as pl

UNDEFINED = "–"
_DIGITS = ".7g"
_RATES = ("fr", "sr")
_P_VALUES = ("p", "p_adjusted", "p_nemenyi")
_FORMATS = {
    **dict.fromkeys(["afeso", "afesf", "sp", "fp", "ert"], ".0f"),
    **dict.fromkeys(["rating", "rd", "lower", "upper"], ".1f"),
    **dict.fromkeys(["mean_rank", "effect", *_RATES], ".2f"),
    **dict.fromkeys(["std", "rpe", "violation", "violated", "mean_violation", *_P_VALUES], ".3g"),
    "median_error": ".2e",
}


def cell(value: object, column: str = "") -> str:
    """A value in as many digits as its column deserves."""
    if value is None:
        return UNDEFINED
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return _number(value + 0.0, column)  # −0.0 + 0.0 is 0.0
    if isinstance(value, list | tuple):
        return ", ".join(map(cell, value))
    return str(value)


def _number(value: float, column: str) -> str:
    if column in _P_VALUES and value < SMALLEST_P:
        return f"< {SMALLEST_P}"
    if column in _RATES and 0 < value < 1 and round(value, 2) in (0, 1):
        return format(value, _DIGITS)  # 999 of 1,000 must not read as all
    return format(value, _FORMATS.get(column, _DIGITS))


def rows(table: "pl.DataFrame") -> list[list[str]]:
    columns = table.columns
    return [list(map(cell, row, columns)) for row in table.iter_rows()]


def numeric(table: "pl.DataFrame") -> list[bool]:
    """For each column, whether it is set flush right."""
    return [dtype.is_numeric() for dtype in table.dtypes]


def without_empty_group(table: "pl.DataFrame") -> "pl.DataFrame":
    """`table` without its `group` column, if no group is named."""
    unnamed = "group" in table.columns and not any(table["group"].unique())
    return table.drop("group") if unnamed else table


def without_undefined(table: "pl.DataFrame") -> "pl.DataFrame":
    """`table` without the columns that are null throughout."""
    return table.drop(column.name for column in table if column.is_null().all())


def span(values: "pl.Series") -> str:
    """As in "50", "10 to 1,000" or "1e-08"."""
    form = "g" if values.dtype.is_float() else ","
    ends = dict.fromkeys(format(end, form) for end in (values.min(), values.max()))
    return " to ".join(ends)
