"""`evoref.run`: its arguments, seeds and what it returns."""

import pickle
import random
from functools import partial

import numpy as np
import polars as pl
import pytest

import evoref
from evoref import Problem
from evoref.core.play import play, run_seed
from evoref.results import schema
from evoref.studies import optimizers
from tests.studies.helpers import F9, assert_same, run, search, sphere


def test_the_tables_hold_what_the_referee_recorded():
    results = run(["pso", search], ["cec2006/g06", F9], budget=400, seed=5)
    assert results.runs.schema == schema.RUNS
    assert results.traces.schema == schema.TRACES
    assert results.problems.schema == schema.PROBLEMS
    assert results.runs["optimizer"].to_list() == ["pso"] * 4 + ["search"] * 4
    for row in results.runs.iter_rows(named=True):
        optimizer = search if row["optimizer"] == "search" else optimizers.resolve("pso")
        seed = run_seed(5, row["problem"], row["run"])
        outcome = play(optimizer, evoref.problem(row["problem"]), 400, seed)
        assert (row["seed"], row["f"], row["x"]) == (seed, outcome.f, list(outcome.x))
        assert (row["evaluations"], row["feasible"]) == (400, outcome.violation == 0)
        assert row["violated"] == (None if row["problem"] == F9 else outcome.trace[-1, 3])
        trace = results.traces.filter(**{key: row[key] for key in schema.RUN_KEY})
        trace = trace.drop(schema.RUN_KEY)
        assert np.array_equal(trace[:, : outcome.trace.shape[1]].to_numpy(), outcome.trace)


def test_a_run_without_a_result_is_kept(tmp_path):
    void = Problem("void", lambda x: np.nan, [0], [1])
    for out in (None, tmp_path):
        results = run({"idle": lambda task: None, "busy": search}, [void, F9], out=out)
        assert results.runs["f"].is_null().to_list() == [True] * 6 + [False] * 2
        assert results.runs["x"].is_null().to_list() == [True] * 6 + [False] * 2
        assert results.runs["feasible"].sum() == 2
        assert results.traces.select("optimizer", "problem").unique().rows() == [("busy", F9)]
        assert results.problems["typical"][0] is None
    assert run(lambda task: None, F9).traces.is_empty()


def test_without_out_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = run("de", F9)
    assert_same(pickle.loads(pickle.dumps(results)), results)
    assert results.manifest["optimizers"]["de"]["parameters"]["f"] == 0.5
    assert not list(tmp_path.iterdir())


def test_workers_give_the_same_bits_for_every_kind_of_callable():
    from numba import njit

    scale = 0.5

    class Walker:
        def __call__(self, task):
            while True:
                task(task.lower + scale * np.random.rand(task.dim) * random.random())

    def stepping(task, size):
        matrix = task.rng.normal(size=(300, 300))
        task(np.tanh((matrix @ matrix)[0, : task.dim] * size))

    entries = ["de", "cmaes", Walker(), partial(stepping, size=0.1), lambda task: search(task)]
    problems = [
        F9,
        Problem("closure", lambda x: scale * x.sum(), [0, 0], [1, 1], noise=0.1),
        Problem("compiled", njit(sphere), [-1, -1], [1, 1]),
    ]
    here = run(entries, problems, seed=0)
    assert here.runs["optimizer"].unique(maintain_order=True).to_list() == [
        *("de", "cmaes", "Walker", "stepping(size=0.1)", "lambda")
    ]
    assert set(here.runs["status"]) == {"ok"}
    assert_same(here, run(entries, problems, seed=0, jobs=2))


def test_seed_zero_repeats_and_other_seeds_differ():
    first = run(["de", search], F9, seed=0)
    assert_same(first, run(["de", search], F9, seed=0))
    assert not set(first.runs["f"]) & set(run(["de", search], F9, seed=1).runs["f"])


def test_reseeding_reaches_no_other_run_and_not_the_caller():
    def reseeder(task):
        np.random.seed(1)
        random.seed(1)

    def global_user(task):
        task(np.random.rand(task.dim) + random.random())

    np.random.seed(77)
    random.seed(77)
    a = run([reseeder, global_user], [F9, "ravber2025/f10"])
    drawn = np.random.rand(), random.random()
    assert drawn == (np.random.RandomState(77).rand(), random.Random(77).random())
    b = run([global_user, reseeder], ["ravber2025/f10", F9])
    assert a.runs["f"].drop_nulls().n_unique() == 4
    assert (
        a.runs.drop("seconds")
        .sort(schema.RUN_KEY)
        .equals(b.runs.drop("seconds").sort(schema.RUN_KEY))
    )


def test_budget_per_dim_stop_at_and_outside():
    results = run("de", [F9, "ravber2025/f12"], budget=None, budget_per_dim=50)
    assert results.runs["evaluations"].to_list() == [100, 100, 150, 150]
    assert results.problems["budget"].to_list() == [100, 150]
    stopped = run("de", F9, budget=10**6, stop_at=1e-3).runs
    assert stopped["evaluations"].max() < 10**5
    assert (stopped["f"] - evoref.problem(F9).f_star).max() <= 1e-3
    line = Problem("line", lambda x: x[0], [0], [1])
    assert run(lambda task: task([-2.0]), line).runs["f"][0] is None
    assert run(lambda task: task([-2.0]), line, outside="accept").runs["f"][0] == -2


def test_the_typical_value_is_the_median_of_a_small_sample(tmp_path):
    calls = []

    def tiny(x):
        calls.append(x)
        return 1e-18 * x[0]

    problems = [
        Problem("tiny", tiny, [0], [1], f_star=0),
        Problem("half", lambda x: 10 * x[0], [0], [1], inequalities=lambda x: [0.5 - x[0]]),
        Problem("never", lambda x: 10 * x[0], [0], [1], inequalities=lambda x: [1], maximize=True),
    ]
    table = run(lambda task: None, problems, budget=1000, out=tmp_path).problems
    u = problems[0].sample(101)[:, 0]
    assert len(calls) == 101
    assert table["typical"].to_list() == pytest.approx(
        [1e-18 * np.median(u), 10 * np.median(u[u >= 0.5]), 10 * np.median(u)], rel=0.01, abs=0
    )
    assert table["draw"].to_list() == pytest.approx(
        [1e-26 * np.median(u), 1e-8, 1e-8], rel=1e-12, abs=0
    )
    assert table["f_star_status"].to_list() == ["declared", None, None]
    assert run(lambda task: None, problems, budget=1000, runs=3, out=tmp_path).problems.equals(
        table
    )
    assert len(calls) == 101
    run(lambda task: None, problems[0], budget=7)
    assert len(calls) == 108


def test_a_brief_study_starts_no_thread_and_builds_no_table(monkeypatch):
    run(["de", "pso"], F9)
    with monkeypatch.context() as patch:
        for name in ("threading.Thread", "subprocess.Popen", "polars.Series"):
            patch.setattr(name, None)
        results = run(["de", "pso"], F9, jobs=None)
    assert isinstance(results.runs, pl.DataFrame)
