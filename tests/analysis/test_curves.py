import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from evoref.analysis import traces
from evoref.analysis.curves import Curves
from evoref.analysis.ordering import ordered
from evoref.results.tables import Results
from tests.analysis.samples import results_of, searches, traced


def curves(results, run="pointwise"):
    return Curves(results, ordered(results), run)


def at(results, evaluation, column="share", run="pointwise"):
    return curves(results, run).table.filter(evaluation=evaluation)[column].to_list()


def test_the_profile_equals_a_count_of_runs_and_targets():
    results = searches("ab", 2, 3, spread=12)
    targets = 100 * 10.0 ** (-16 * np.arange(1001) / 1000)
    for row in curves(results).table.gather_every(7).iter_rows(named=True):
        rows = results.traces.filter(optimizer=row["optimizer"], problem=row["problem"])
        best = rows.filter(pl.col("evaluation") <= row["evaluation"]).group_by("run").min()["f"]
        assert row["share"] == pytest.approx(np.mean(best.to_numpy()[:, None] <= targets))
        assert row["error"] == best.median()


@pytest.mark.parametrize("sign", [1, -1])
def test_only_feasible_results_within_the_budget_reach_targets(sign):
    runs = [[(1, 5, 3.0), (10, 5, 0)], [(1, -9, 1.0)], [], [(1, 99, 0), (101, 5, 0)]]
    runs = [[(n, sign * f, v) for n, f, v in run] for run in runs]
    results = traced(
        {"a": runs}, f_star=sign * 5.0, typical=sign * 6.0, budget=100, maximize=sign < 0
    )
    assert [at(results, n) for n in (1, 9, 10, 100)] == [[0], [0], [0.25], [0.25]]


def test_targets_do_not_depend_on_the_rivals():
    facts = {"f_star": 0.0, "typical": 1.0, "budget": 10}
    alone = at(traced({"a": [[(1, 2e-8)]]}, **facts), 10)
    assert alone == pytest.approx([482 / 1001])
    assert at(traced({"a": [[(1, 2e-8)]], "b": [[(1, 1e9), (2, 0)]]}, **facts), 10) == [*alone, 1]


def test_stand_ins_for_the_optimum_the_sample_and_the_budget():
    result = curves(traced({"a": [[(1, 12), (30, 2)]], "b": [[(1, 12), (20, 2.5)]]}))
    assert (result.facts["p"]["optimum"], result.found, result.unsampled) == (2, {"p"}, {"p"})
    assert result.table.filter(evaluation=30)["share"].to_list() == pytest.approx([1, 82 / 1001])


@pytest.mark.parametrize(("status", "error"), [("declared", 0), ("proven", -100)])
def test_a_beaten_optimum_is_not_clipped_to(status, error):
    results = traced({"a": [[(1, 800)]], "b": [[(1, 900)]]}, f_star=900.0, f_star_status=status)
    assert at(results, 1, "error") == [error, error + 100]


def test_the_choice_of_run():
    runs = [[(1, 9, 0), (10, 1, 0)], [(1, 4, 2.0), (10, 2, 0)], [(1, 3, 5.0)]]
    results = traced({"a": runs}, f_star=0.0, budget=10)
    assert [at(results, 1, "error", run) for run in ("pointwise", "median", "best")] == [
        [None],
        [4],
        [9],
    ]
    assert [at(results, n, "violation") for n in (1, 10)] == [[2], [0]]


def test_runs_without_a_trace_are_left_out_and_that_is_said():
    whole = traced({"a": [[(1, 0)], [(1, 0)]], "b": [[(1, 0)]]}, f_star=0.0, budget=1)
    part = curves(results_of(whole.runs, whole.traces.head(1), f_star=0.0, budget=1))
    assert part.table["optimizer", "share"].rows() == [("a", 1)]
    assert part.incomplete
    assert not curves(whole).incomplete


def test_the_overall_profile_carries_short_budgets_on():
    short = traced({"a": [[(5, 0)]]}, "short", budget=10)
    long = traced({"a": [[(100, 0)]]}, "long", budget=1000)
    runs, rows = pl.concat([short.runs, long.runs]), pl.concat([short.traces, long.traces])
    shares = dict(
        curves(results_of(runs, rows, f_star=0.0)).overall()["evaluation", "share"].rows()
    )
    assert [shares[n] for n in (1, 10, 100, 1000)] == [0, 0.5, 1, 1]


def test_batches_and_interleaved_runs_change_nothing(monkeypatch):
    results = searches("abc", 5, 4)
    expected = curves(results).table
    monkeypatch.setattr(traces, "BATCH_ROWS", 500)
    mixed = Results(results.runs, results.traces.sort("evaluation"), results.problems)
    assert_frame_equal(curves(mixed).table, expected)


def test_groups_of_problems_have_profiles_of_their_own():
    solved, stuck = traced({"a": [[(1, 0)]]}, "easy"), traced({"a": [[(1, 5)]]}, "hard")
    runs = pl.concat([solved.runs, stuck.runs]).with_columns(group="problem")
    results = results_of(runs, pl.concat([solved.traces, stuck.traces]), f_star=0.0, typical=1.0)
    assert curves(results).overall()["group", "share"].rows() == [("easy", 1), ("hard", 0)]


@pytest.mark.parametrize("n", [1, 2, 5, 6])
def test_the_curves_end_at_the_median_and_quartiles_of_the_final_values(n):
    values = 2.0 ** np.arange(n)
    results = traced({"a": [[(1, f)] for f in values]}, f_star=0.0, budget=1)
    ends = curves(results).table.select("lower", "error", "upper").row(0)
    assert ends == pytest.approx(np.quantile(values, [0.25, 0.5, 0.75]))


def test_a_median_between_a_feasible_and_an_infeasible_run_is_the_infeasible_one():
    results = traced({"a": [[(1, 3, 8.0), (2, 3, 0)], [(1, 1, 4.0)]]}, f_star=0.0, budget=2)
    assert curves(results).table["error", "violation"].rows() == [(None, 6), (None, 4)]
