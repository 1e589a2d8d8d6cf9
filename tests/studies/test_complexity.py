"""T1, T2 and A_comp, on a clock that only the test moves."""

import json
from types import SimpleNamespace

import pytest

import evoref
from evoref.core import play
from tests.studies.helpers import command


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(play, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    return clock


def costing(clock, name, seconds, vectorized=False):
    def objective(x):
        clock.now += seconds
        return x.sum(axis=-1)

    return evoref.Problem(name, objective, [0, 0], 1, vectorized=vectorized)


def thinking(clock, seconds, steps):
    def search(task):
        for _ in range(steps):
            clock.now += seconds
            task(task.lower)

    return search


def test_times_are_averaged_over_the_problems_before_the_ratio(clock):
    problems = [costing(clock, "a", 1), costing(clock, "b", 3)]
    table = evoref.complexity({"mine": thinking(clock, 5, 100), "ref": "de"}, problems, budget=100)
    assert table.rows() == [
        ("mine", 2, 100, 200, 700, 2.5, "Python, 1 a call"),
        ("ref", 2, 100, 200, 200, 0, "compiled"),
    ]


def test_t1_covers_only_the_evaluations_that_were_used(clock):
    table = evoref.complexity(thinking(clock, 1, 40), costing(clock, "a", 2), budget=100)
    assert table.select("evaluations", "t1", "t2", "a_comp").row(0) == (40, 80, 120, 0.5)


def test_t1_takes_rows_only_if_asked(clock):
    def in_rows(task):
        while True:
            task([task.lower] * 20)

    problem = costing(clock, "a", 1, vectorized=True)
    t1 = [evoref.complexity(in_rows, problem, budget=100, batch=k)["t1"].item() for k in (1, 20)]
    assert t1 == [100, 5]
    assert evoref.complexity("de", problem, budget=100)["a_comp"].item() == 0


@pytest.mark.parametrize(
    ("optimizers", "options", "cause"),
    [
        ([], {}, "Name an optimiser"),
        (["de", "de"], {}, "one name"),
        (lambda task: 1 / 0, {}, "ZeroDivisionError"),
        (lambda task: None, {}, "evaluated nothing"),
        ("de", {"repeats": 0}, "repeats must"),
    ],
)
def test_mistakes_are_named(optimizers, options, cause):
    with pytest.raises(evoref.EvorefError, match=cause):
        evoref.complexity(optimizers, "cec2006/g06", **options)


def test_the_command(tmp_path):
    arguments = ["complexity", "cec2006/g06", "-p", "g11", "-o", "ede", "--format", "json"]
    (row,) = json.loads(command(*arguments, cwd=tmp_path)[1])
    assert (row["optimizer"], row["problems"], row["evaluations"]) == ("ede", 2, 10_000)
    assert row["a_comp"] == pytest.approx(row["t2"] / row["t1"] - 1)
