import numpy as np
import pytest

import evoref
from evoref.analysis import protocols
from evoref.analysis.ordering import ordered
from tests.analysis.samples import finals, results_of, traced

# Rows are evaluation, f, violation, violated constraints and the c triple.
RUNS = [
    [(1, 50, 9.0, 2, 1, 2, 2), (5000, 13, 0, 0, 0, 0, 0), (5001, 10, 0, 0, 0, 0, 0)],
    [(1, 4, 5.5, 2, 1, 2, 2), (40_000, 11, 0, 0, 0, 0, 0)],
    [(1, 1, 8.0, 1, 1, 1, 1)],
]


def test_cec2006_checkpoints_by_hand():
    results = traced({"a": RUNS}, "cec2006/g01", f_star=10.0, budget=500_000, n_constraints=2)
    assert protocols.protocol_of(results) == "cec2006"
    assert not protocols.is_official(ordered(results), "cec2006")
    table = protocols.checkpoints(results, ordered(results), "cec2006")
    assert table["evaluations"].to_list() == [5_000, 50_000, 500_000]
    first, second, _ = table.drop("optimizer", "problem", "group", "evaluations").rows()
    assert first == pytest.approx(
        (3, 0, -6, 2, -9, 1, 1, 2, 2, 2.75, -4, np.std([3, -6, -9], ddof=1))
    )
    assert second[:10] == (0, 0, 1, 0, -9, 1, 0, 0, 0, 0)
    times = protocols.evaluations_to_success(evoref.compare(results, tolerance=1).successes)
    assert times["best", "median", "worst"].row(0) == (5001, 22_500.5, 40_000)


def test_cec2010_checkpoints_show_values_and_keep_a_run_without_a_result():
    results = traced({"a": [*RUNS[:2], []]}, f_star=10.0, budget=200_000, n_constraints=2)
    table = protocols.checkpoints(results, ordered(results), "cec2010")
    assert table["evaluations", "best", "median", "worst"].rows() == [
        (20_000, 10, 4, None),
        (100_000, 10, 11, None),
        (200_000, 10, 11, None),
    ]


def test_the_official_settings_are_recognised():
    results = finals({"a": range(25)}, dim=30, budget=600_000)
    assert protocols.is_official(ordered(results), "cec2010")
    assert protocols.protocol_of(results) is None


def test_the_cec2010_ranking_by_hand():
    cells = {
        "far": [(0, 9.0)] * 3,
        "near": [(0, 1.0)] * 3,
        "seldom": [-99, (0, 1.0), (0, 1.0)],
        "often": [50, 50, (0, 99.0)],
        "poor": [1, 1, 10],
        "tie 1": [2, 2, 2],
        "tie 2": [1, 2, 3],
    }
    table = protocols.cec2010_ranking(
        ordered(finals({o: {"p": r, "q": r} for o, r in cells.items()}))
    )
    assert table["optimizer"].to_list() == [
        "tie 1",
        "tie 2",
        "poor",
        "often",
        "seldom",
        "near",
        "far",
    ]
    assert table["score"].to_list() == [1, 1, 3, 4, 5, 6, 7]
    assert table["rank_sum"].to_list() == [2, 2, 6, 8, 10, 12, 14]


def test_checkpoints_leave_out_runs_whose_trace_is_missing():
    whole = traced({"a": [[(1, 1)], [(1, 2)]], "b": [[(1, 3)], []]}, budget=1)
    part = results_of(whole.runs, whole.traces.head(1), budget=1)
    table = protocols.checkpoints(part, ordered(part), "cec2010")
    assert table["optimizer", "best", "median", "worst"].rows() == [("a", 1, 1, 1)]


def test_checkpoints_never_take_a_non_finite_value_for_the_best():
    results = traced({"a": [[(1, -np.inf)], [(1, 2)], [(1, 4)]]}, budget=1)
    table = protocols.checkpoints(results, ordered(results), "cec2010")
    assert table["best", "median", "worst", "mean"].rows() == [(2, 4, None, 3)]
