"""CSV whose text stays text in a spreadsheet, and the way back."""

import polars as pl
import polars.selectors as cs

_FORMULA = r"(?s)'*[=+\-@\t\r]."  # a lone sign is no formula


def guarded(text: pl.Expr) -> pl.Expr:
    """`text`, with an apostrophe before whatever a spreadsheet would take for a formula."""
    return text.str.replace(f"^({_FORMULA})", "'$1")


def unguarded(text: pl.Expr) -> pl.Expr:
    """Exactly the text that `guarded` was given."""
    return text.str.replace(f"^'({_FORMULA})", "$1")


def csv_text(table: pl.DataFrame) -> str:
    """`table` as CSV with every digit. A list becomes its items with spaces between."""
    headings = pl.select(guarded(pl.lit(pl.Series(table.columns, dtype=pl.String)))).to_series()
    return (
        table.with_columns(cs.list().cast(pl.List(pl.String)).list.join(" "))
        .with_columns(guarded(cs.string()))
        .rename(dict(zip(table.columns, headings, strict=True)))
        .write_csv()
    )
