import numpy as np
import polars as pl
import pytest

import evoref
from tests.analysis.samples import finals, published, results_of, searches, table_of, traced
from tests.support import shared

RNG = np.random.default_rng


def cells(found, check, **where):
    return set(found.filter(check=check, **where).select("optimizer", "problem").rows())


def test_sound_results_raise_nothing():
    assert evoref.check(searches("abc", 4, 10)).is_empty()


def test_the_study_s_own_files():
    found, quality = evoref.check(published()), pl.read_csv(shared("study/cell_quality.csv"))

    def tainted(cause):
        return set(quality.filter(pl.col("reason").str.contains(cause)).select(pl.nth(0, 1)).rows())

    assert cells(found, "constant", severity="serious") == tainted("no_result:")
    assert ("GWO-EvoloPy", "BraninD2") in cells(found, "below_optimum")
    assert {name for name, _ in cells(found, "copies")} == {"GWO-EvoloPy", "PSO-EvoloPy"}
    rounded, known = cells(found, "rounded"), tainted("rounding:")
    assert {name for name, _ in rounded} == {name for name, _ in known}
    assert {("ABC-Author-Matlab", "HartmanD3"), ("DE-pagmo2", "SixHumpCamelBackD2")} <= rounded
    assert len(rounded & known) >= 0.9 * len(known)  # in the rest, rounding decides few games


@pytest.mark.parametrize("sign", [1, -1])
def test_a_value_beyond_the_optimum_is_reported_with_its_point(sign):
    runs = finals({"a": [sign * 950, sign * 800, (sign * 1, 0.5)]}).runs
    runs = runs.with_columns(x=pl.Series([[0.0, 0.0], [1.5, -2.0], [3.0, 3.0]]))
    results = results_of(runs, f_star=sign * 900.0, maximize=sign < 0)
    (finding,) = evoref.check(results).iter_rows(named=True)
    assert (finding["check"], finding["severity"], finding["runs"]) == (
        "below_optimum",
        "serious",
        1,
    )
    assert f"f = {sign * 800.0} at x = [1.5, -2.0]" in finding["detail"]
    assert evoref.measures(results)["best"][0] == sign * 800


def test_beating_a_best_known_value_is_only_a_note():
    found = evoref.check(finals({"a": [1, 3]}, f_star=2.0, f_star_status="best_found"))
    assert found.select("check", "severity").rows() == [("below_optimum", "note")]


def test_equal_traces_are_copies_and_support_no_claim():
    fixed = [[(1, 9), (5, 0.25)]] * 10
    varied = [[(1, 9), (5, 1 + run)] for run in range(10)]
    results = traced({"fixed": fixed, "varied": varied})
    assert evoref.check(results).filter(check="copies")["optimizer", "runs"].rows() == [
        ("fixed", 9)
    ]
    comparison = evoref.compare(results)
    assert comparison.winner is None
    assert comparison.per_problem.select("p", "verdict").rows() == [(None, "=")]


def test_one_result_by_different_paths_is_no_copy():
    results = traced({"a": [[(1, 9), (5 + run, 0.25)] for run in range(10)]})
    assert not cells(evoref.check(results), "copies")


def test_copies_among_final_values():
    values = RNG(0).uniform(1, 2, (3, 2, 10))
    values[0] = values[0, :, :1]  # a fixed seed
    values[1, :, 5:] = values[1, :, :5]  # a batch that was pasted twice
    found = evoref.check(results_of(table_of(values))).filter(check="copies")
    assert found["optimizer", "runs"].rows() == [("a0", 9), ("a0", 9), ("a1", 5), ("a1", 5)]


@pytest.mark.parametrize(("value", "facts"), [(3.0, {"f_star": 3.0}), (0.0, {})])
def test_runs_that_all_solve_the_problem_are_no_copies(value, facts):
    results = finals({"solver": [value] * 20, "other": RNG(0).uniform(4, 5, 20)}, **facts)
    assert not cells(evoref.check(results), "copies")
    assert evoref.compare(results).winner == "solver"


def test_rounding_is_found_only_where_it_can_decide():
    values = RNG(0).uniform(1, 1.01, (2, 1, 30))
    for digits, expected in [(3, {("a0", "p0")}), (10, set())]:
        runs = table_of(np.stack([values[0].round(digits), values[1]]))
        assert cells(evoref.check(results_of(runs)), "rounded") == expected
    whole = table_of(RNG(0).integers(90, 100, (2, 1, 30)).astype(float))
    assert not cells(evoref.check(results_of(whole)), "rounded")


def test_budgets_failures_and_blindness():
    normal = {"problem": "p", "run": 1, "evaluations": 1000, "f": 5.0, "saw_constraints": True}
    changes = {
        "over": {"evaluations": 1051},
        "early": {"evaluations": 820},
        "solved": {"evaluations": 400, "f": 0.0},
        "broken": {"status": "error", "message": "Traceback\nValueError: no", "evaluations": 3},
        "empty": {"f": None, "non_finite": 1000},
        "blind": {"saw_constraints": False},
    }
    runs = [normal | {"optimizer": name} | change for name, change in changes.items()]
    found = evoref.check(
        results_of(runs, None, {"study": {"stop_at": 1e-8}}, budget=1000, f_star=0.0)
    )
    assert found.select("check", "optimizer", "detail").rows() == [
        ("ignored_constraints", "blind", "No run asked for the constraints."),
        ("over_budget", "over", "Up to 1051 evaluations of 1000."),
        ("failed", "broken", "Run 1: error. ValueError: no"),
        ("failed", "empty", "Run 1: no result."),
        ("under_budget", "early", "As few as 820 evaluations of 1000."),
        ("uncounted", "empty", "0 outside the box and 1000 non-finite."),
    ]


def test_missing_runs_and_cells():
    results = finals({"a": {"p": [1, 2, 3], "q": [1, 2, 3]}, "b": {"p": [4, 5]}})
    found = evoref.check(results).select("check", "optimizer", "problem", "runs")
    assert found.rows() == [("missing", "b", "p", 1), ("missing", "b", "q", 3)]
    results.manifest["study"] = {"runs": 4}
    assert evoref.check(results)["runs"].to_list() == [1, 1, 2, 4]


def test_two_labels_for_the_same_runs():
    found = evoref.check(finals({"a": [1, 2, 3], "b": [1, 2, 3], "c": [3, 2, 1]}))
    assert found.select("check", "optimizer").rows() == [("twins", "b")]


def test_random_search_is_not_blamed_for_ignoring_the_constraints():
    runs = finals({"baseline": [1], "mine": [2]}).runs
    runs = runs.with_columns(saw_constraints=False, evaluations=9)
    manifest = {"optimizers": {"baseline": {"kind": "reference", "algorithm": "random"}}}
    found = evoref.check(results_of(runs, None, manifest))
    assert cells(found, "ignored_constraints") == {("mine", "p")}
