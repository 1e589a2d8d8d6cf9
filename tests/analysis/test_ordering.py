import math

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evoref
from evoref.analysis.ordering import median_results, ordered, play
from tests.analysis.samples import finals

_VALUES = st.sampled_from([0.0, -0.0, 4e-9, 9e-9, 1e-8, 1.3e-8, 1.0, -1.0, 1e308, -1e308])
_RESULTS = st.tuples(
    _VALUES | st.sampled_from([None, math.nan, math.inf, -math.inf]), st.just(0.0)
) | st.tuples(_VALUES, st.sampled_from([1e-12, 2e-12, 5.0, math.inf]))


def beats(a, b, sign):
    """The ordering, written out for one game."""

    def tier(f, violation):
        return 2 if f is None or not math.isfinite(f) else int(violation > 0)

    if tier(*a) != tier(*b):
        return tier(*a) < tier(*b)
    return [lambda: sign * (b[0] - a[0]) >= 1e-8, lambda: a[1] < b[1], lambda: False][tier(*a)]()


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(_RESULTS, min_size=1, max_size=12), st.booleans())
def test_counts_equal_those_of_playing_every_game(results, maximize):
    sign = -1 if maximize else 1
    table = play(ordered(finals({"a": results}, maximize=maximize)), ["problem"]).sort("run")
    assert table["wins"].to_list() == [sum(beats(a, b, sign) for b in results) for a in results]
    assert table["losses"].to_list() == [sum(beats(b, a, sign) for b in results) for a in results]


@pytest.mark.parametrize(
    ("runs", "tier", "value"),
    [
        ([3, 1, 2], 0, 2.0),
        ([4, 1, 2, 9], 0, 3.0),
        ([1, None, None], 2, 0.0),
        ([1, 2, (0, 0.5), None], 1, 0.5),
        ([1, 5, (-9, 0.5)], 0, 5.0),
    ],
)
def test_the_median_run_counts_infeasible_and_failed_runs(runs, tier, value):
    median = median_results(ordered(finals({"a": runs})))
    assert median.select("tier", "value").row(0) == (tier, value)


def test_what_is_no_results_is_refused():
    with pytest.raises(evoref.EvorefError, match=r"evoref\.load"):
        evoref.rate(pl.DataFrame({"f": [1.0]}))
    with pytest.raises(evoref.EvorefError, match="no runs"):
        evoref.compare(finals({}))
