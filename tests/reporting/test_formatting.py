import polars as pl
import pytest

from evoref.reporting import latex
from evoref.reporting.formatting import cell, span


@pytest.mark.parametrize(
    ("value", "column", "expected"),
    [
        (0.96, "sr", "0.96"),
        (1.0, "fr", "1.00"),
        (0.999, "sr", "0.999"),
        (0.001, "fr", "0.001"),
        (0.0112345, "p", "0.0112"),
        (0.0, "p_nemenyi", "< 0.0001"),
        (13000.0, "median_error", "1.30e+04"),
        (-0.0, "best", "0"),
        (None, "p", "–"),
    ],
)
def test_rounding_claims_no_more_than_the_value(value, column, expected):
    assert cell(value, column) == expected


def test_a_span_names_one_value_or_both_ends():
    spans = [span(pl.Series(values)) for values in ([50, 50], [1000, 10], [1e-8, 1e-12])]
    assert spans == ["50", "10 to 1,000", "1e-12 to 1e-08"]


def test_numbers_are_set_as_mathematics_and_names_as_text():
    table = latex.table(pl.DataFrame({"a": ["1e-08"], "best": [-1.5e-8], "p": [0.0]}))
    assert r"1e-{}08 & $-1.5{\times}10^{-8}$ & \textless{} $0.0001$ \\" in table
