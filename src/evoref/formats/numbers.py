"""Numbers as people write them. What can be read in two ways is refused, never guessed."""

import polars as pl

from evoref.errors import EvorefError
from evoref.formats.messages import place, refuse_first

LOOKS_NUMERIC = r"^[(+\-−]?\s*[.,]?\d"
NO_VALUE = r"(?i)^([-–—?]+|n/?a|n\.a\.|<na>|[+-]?nan|null|none|missing|fail(ed)?|#[\w/]+[!?]?)$"
# In this pattern D stands for the decimal mark, and T for that of thousands.
_NUMBER = (
    r"^[+-]?(([0-9]+(D[0-9]*)?|D[0-9]+)(e[+-]?[0-9]+)?|[1-9][0-9]{0,2}(T[0-9]{3})+(D[0-9]*)?)$"
)
_POINT = _NUMBER.replace("D", r"\.").replace("T", ",")
_COMMA = _NUMBER.replace("D", ",").replace("T", r"\.")
_GROUPED = r"^[+-]?[1-9][0-9]{0,2}([ '’][0-9]{3})+([.,][0-9]+)?$"  # 1 234.5 and 1'234.5


def written(number: pl.Expr) -> pl.Expr:
    """A number as text that has one reading: 1.234 becomes 1.2340, and 3.0 becomes 3."""
    text = number.cast(pl.String).str.strip_suffix(".0")
    return text.str.replace(r"^(-?[1-9][0-9]{0,2}\.[0-9]{3})$", "${1}0")


def parse(cells: pl.DataFrame, decimal: str | None = None) -> pl.Series:
    """The numbers in the column `text`: null for an empty cell, NaN for one such as n/a."""
    plain = cells["text"].cast(pl.Float64, strict=False)
    if decimal != "comma" and plain.null_count() == cells["text"].null_count():
        return plain
    text = pl.col("text").str.replace("[⁺⁻⁰¹²³⁴-⁹]+", "^$0")  # or NFKC would make 103 of 10³
    text = text.str.normalize("NFKC").str.to_lowercase().str.replace_all("[−–]", "-")
    text = text.str.replace(
        r"([0-9])\s*[×x·*]\s*10(?:\^\{?([+-]?[0-9]+)\}?|([+-][0-9]+))$", "${1}e$2$3"
    )
    text = text.str.replace(r"([0-9])d([+-]?[0-9]+)$", "${1}e$2").str.replace("∞", "inf")
    tidy = pl.col("tidy")
    cells = (
        cells.with_columns(tidy=text)
        .with_columns(
            tidy=pl.when(tidy.str.contains(_GROUPED))
            .then(tidy.str.replace_all("[ '’]", ""))
            .otherwise(tidy)
        )
        .with_columns(
            point=pl.when(tidy.str.contains(_POINT)).then(tidy.str.replace_all(",", "")),
            comma=pl.when(tidy.str.contains(_COMMA)).then(
                tidy.str.replace_all(".", "", literal=True).str.replace(",", ".")
            ),
            word=pl.when(tidy.str.contains(NO_VALUE))
            .then(pl.lit("nan"))
            .when(tidy.str.contains("^[+-]?inf(inity)?$"))
            .then(tidy),
        )
    )
    marks = [decimal] if decimal else _marks(cells)
    numbers = cells.select(pl.coalesce("word", *marks).cast(pl.Float64, strict=False)).to_series()
    kind = f"a number with a decimal {decimal}" if decimal else "a number"
    refuse_first(
        cells.filter(numbers.is_null() & cells["text"].is_not_null()),
        f"{{}} is not {kind}. Write it as in -12.5 or 1e-8, or as NaN for a run with no result.",
    )
    return numbers


def whole(cells: pl.DataFrame, thousands: bool = False) -> pl.Series:
    """The whole numbers in the column `text`. With `thousands`, 15,000 and 15.000 are 15000."""
    text = pl.col("text")
    if thousands:
        grouped = text.str.contains(r"^[1-9][0-9]{0,2}([.,][0-9]{3})+$")
        cells = cells.with_columns(
            text=pl.when(grouped).then(text.str.replace_all("[.,]", "")).otherwise(text)
        )
    exact = cells["text"].cast(pl.Int64, strict=False)
    wrong = exact < 0
    if exact.null_count() > cells["text"].null_count():  # such as 3.0, 1e4 or 15 000
        numbers = cells["text"].str.normalize("NFKC").str.replace(",", ".")
        numbers = numbers.str.replace_all("[ '’]", "").cast(pl.Float64, strict=False)
        given = cells["text"].is_not_null() & ~cells["text"].str.contains(NO_VALUE)
        exact = exact.fill_null(numbers.cast(pl.Int64, strict=False))
        wrong = (exact.is_null() | (exact < 0) | (numbers != numbers.floor())) & given
    refuse_first(cells.filter(wrong | (exact > 2**62)), "expected a whole number, not {}.")
    return exact


def _marks(cells: pl.DataFrame) -> list[str]:
    """The readings to try, in order. Cells with one reading say how to read those with two."""
    point, comma = pl.col("point"), pl.col("comma")
    points = cells.filter(point.is_not_null() & comma.is_null())["tidy"]
    commas = cells.filter(comma.is_not_null() & point.is_null())["tidy"]
    unclear = cells.filter(point != comma)
    first, sure, other = ("comma", commas, ".") if len(commas) else ("point", points, ",")
    if not (len(points) and len(commas)):
        # The other mark separates thousands only if some cell shows that it does.
        grouping = sure.str.contains(other, literal=True).any()
        unclear = unclear.filter(pl.col("tidy").str.contains(other, literal=True) & (not grouping))
    if unclear.height:
        row = unclear.row(0, named=True)
        raise EvorefError(
            f"{place(row)}: {row['text']!r} may be {row['point']} or {row['comma']}. Name the "
            "decimal mark with --decimal point or --decimal comma, and use that one throughout."
        )
    return [first, "point", "comma"]
