import polars as pl
import pytest

import evoref
from tests.analysis.samples import finals, results_of, traced

# Two successes, one feasible run that misses, and one that is never feasible but has a low f.
RUNS = [
    [(1, 50, 2.0), (10, 20, 0), (40, 10.00005, 0), (90, 10, 0)],
    [(1, 30, 0), (60, 10.00002, 0)],
    [(1, 5, 1.0), (19, 13, 0)],
    [(1, 3, 4.0, 2), (7, 10, 2.0, 1)],
]


def row(results, **options):
    return evoref.measures(results, **options).row(0, named=True)


def check(actual, **expected):
    assert {name: actual[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("sign", [1, -1])
def test_every_measure_by_hand(sign):
    runs = [[(n, sign * f, *rest) for n, f, *rest in run] for run in RUNS]
    actual = row(traced({"a": runs}, f_star=10.0 * sign, budget=100, maximize=sign < 0))
    check(actual, runs=4, failed=0, feasible=3, fr=0.75, sr=0.5, violation=0.5, violated=0.25)
    check(actual, best=sign * 10, median=sign * 10.00002, worst=sign * 13)
    check(actual, mean=sign * 33.00002 / 3, std=1.732045, rpe=3.00002 / 30)
    check(actual, afeso=50, afesf=10, sp=100, fp=10 / 0.75, ert=(40 + 60 + 100 + 100) / 2)


def test_no_feasible_run():
    actual = row(traced({"a": [RUNS[3], []]}, f_star=10.0, budget=100))
    check(actual, runs=2, fr=0, sr=0, violation=2)
    undefined = "best median mean worst std afeso afesf sp fp rpe ert"
    assert {actual[name] for name in undefined.split()} == {None}


def test_no_success():
    actual = row(traced({"a": [RUNS[2]]}, f_star=10.0, budget=100))
    check(actual, sr=0, afeso=None, sp=None, ert=None, fp=19, std=None)


def test_an_optimum_of_zero_makes_relative_errors_absolute():
    check(row(finals({"a": [5e-5, 0.5]}, f_star=0.0), relative=True), sr=0.5, rpe=0.250025)


def test_a_negative_optimum_and_the_signed_error():
    results = finals({"a": [-1000.5, -999.95, -900]}, f_star=-1000.0)
    check(row(results), sr=1 / 3, rpe=100.55 / 3000)
    check(row(results, relative=True), sr=2 / 3)
    check(row(results, tolerance=100), sr=1)


def test_targets_replace_the_optimum():
    results = finals({"a": {"cec2006/g06": [1, 3], "q": [1, 3]}})
    assert evoref.measures(results)["sr"].to_list() == [None, None]
    assert evoref.measures(results, target=2)["sr"].to_list() == [0.5, 0.5]
    assert evoref.measures(results, target={"CEC2006/g06": 3})["sr"].to_list() == [1, None]
    with pytest.raises(evoref.EvorefError, match="Unknown problem 'r'"):
        evoref.measures(results, target={"r": 3})


def test_running_times_need_the_trace_of_every_success():
    whole = traced({"a": RUNS}, f_star=10.0, budget=100)
    part = results_of(whole.runs, whole.traces.filter(pl.col("run") != 2), f_star=10.0)
    check(row(part), sr=0.5, afeso=None, ert=None)


def test_failed_runs_are_counted():
    runs = finals({"a": [0, 0, None]}).runs.with_columns(
        status=pl.Series(["ok", "error", "crashed"])
    )
    check(row(results_of(runs, f_star=0.0)), runs=3, failed=2, fr=2 / 3, sr=2 / 3)


@pytest.mark.parametrize("option", [{"tolerance": -1}, {"target": "1"}, {"target": float("nan")}])
def test_bad_options_are_refused(option):
    with pytest.raises(evoref.EvorefError, match="finite number"):
        evoref.measures(finals({"a": [1]}), **option)


def test_a_table_of_means_is_refused():
    with pytest.raises(evoref.EvorefError, match="every run"):
        evoref.measures(finals({"a": [1]}, {"summary": True}))
