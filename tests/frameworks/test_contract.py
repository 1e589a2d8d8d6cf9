"""What every adapter must do. A new file in `adapters/` is tested here without another line."""

import itertools
import math

import cloudpickle
import numpy as np
import psutil
import pytest

import evoref
from evoref import names
from evoref.core.play import play, run_seed
from evoref.frameworks import catalogue, pool
from tests.frameworks.support import HANG, LOWER, UPPER, recorded, sphere

FRAMEWORKS = catalogue.frameworks().values()
ALL = [f"{f.family}/{algorithm}" for f in FRAMEWORKS for algorithm in f.algorithms]
ONE_OF_EACH = [f"{f.family}/{next(iter(f.algorithms))}" for f in FRAMEWORKS]
CHANGED = names.parse(
    """changed(population=12, limit=1, f=0.8, cr=0.3, w=0.4, c1=1.2, c2=1.1, pc=0.5, pm=0.4,
    eta_c=3, eta_m=2, tournament_size=4, sigma=0.05, x0=[1.5, 2, 3, -1], restarts=ipop)"""
).parameters
every = pytest.mark.parametrize("name", ALL)


def finished(optimizer, budget, **settings):
    outcome, points = recorded(optimizer, budget, **settings)
    assert outcome.status == "ok", outcome.message
    return outcome, points


@every
@pytest.mark.parametrize("budget", [7, 433])
def test_the_budget_holds_and_is_used(real, name, budget):
    outcome, points = finished(real(name), budget)
    assert outcome.evaluations == len(points) == budget


@every
def test_it_stops_by_itself_near_the_budget_and_gives_its_own_answer(real, name):
    outcome, points = finished(real(name), 600, limit=5000, accept_outside=True)
    assert 600 <= outcome.evaluations <= 1100
    x, f = outcome.returned
    if x is not None and f is not None:
        assert f == sphere(x)
    assert (sphere(x) if f is None else f) <= np.median([sphere(p) for p in points[:30]])


@every
def test_study_seed_zero_repeats_and_another_seed_differs(real, name):
    optimizer = real(f"{name}(population=10)")
    first, other, again = (
        finished(optimizer, 150, seed=run_seed(0, "recorded", run)) for run in (1, 2, 1)
    )
    assert np.array_equal(first[1], again[1])
    assert np.array_equal(first[0].trace, again[0].trace)
    assert not np.array_equal(first[1][20:], other[1][20:])
    assert finished(optimizer, 20, seed=2**31 - 1)[0].evaluations == 20


@every
def test_each_parameter_is_read_back_and_changes_the_run(real, name):
    plain = real(f"{name}(population=10)")
    settable = set(catalogue.PARAMETERS[plain.algorithm]) - set(plain.fixed)
    for key in sorted(settable):
        # A restart shows only after the search has converged, which a flat objective brings on.
        objective = (lambda x: 1.0) if key == "restarts" else sphere
        changed = real(names.spell(name, {"population": 10, key: CHANGED[key]}))
        before, after = (finished(o, 300, objective=objective)[1] for o in (plain, changed))
        inert = any(note.startswith(f"{key} has no effect") for note in plain.describe().notes)
        assert np.array_equal(before, after) == inert, key
        assert settable <= set(changed.read_back)
        assert changed.describe().parameters[key] == CHANGED[key]
        if key != "restarts":
            assert changed.read_back[key] == pytest.approx(CHANGED[key], rel=1e-5)


@every
@pytest.mark.parametrize("bad", [math.nan, -math.inf])
def test_a_value_that_is_not_finite_neither_hangs_nor_wins(real, name, bad):
    calls = itertools.count()
    outcome, _ = finished(
        real(f"{name}(population=10)"),
        200,
        objective=lambda x: sphere(x) if next(calls) % 10 else bad,
        limit=400,
    )
    assert outcome.evaluations >= 200
    assert outcome.non_finite >= 20
    assert outcome.f == sphere(outcome.x)
    assert outcome.returned[1] is None or outcome.returned[1] >= 0


@every
def test_a_run_of_nothing_but_nan_ends(real, name):
    outcome, _ = recorded(real(f"{name}(population=10)"), 100, objective=lambda x: math.nan)
    assert outcome.status in ("ok", "error")
    assert outcome.f is None


@every
def test_the_smallest_settings_that_it_accepts_run(real, name):
    ranges = real(name).implementation.ranges
    for population in itertools.count(1):
        try:
            optimizer = real(f"{name}(population={population})")
            break
        except evoref.EvorefError:
            continue
    dim = int(ranges.get("dim", [1])[0])
    outcome, _ = finished(optimizer, 40, box=(LOWER[:dim], UPPER[:dim]))
    assert outcome.evaluations > population


@every
def test_constraints_go_through_its_interface_or_a_chosen_wrapper(real, name):
    """The unconstrained optimum is infeasible, so a search that ignored them would gather there."""
    points = []

    def objective(x):
        points.append(x[0])
        return sphere(x)

    problem = evoref.Problem(
        "wall",
        objective,
        [-4, -4],
        [4, 4],
        inequalities=lambda x: [x[0] + 1, x[1] - 9],
        equalities=lambda x: [x[1] / 10 - 0.1],
        tolerance=0.4,
    )
    start = ", x0=-2" if name.endswith("cmaes") and name != "pagmo/cmaes" else ""
    optimizer = real(f"{name}(population=20{start})")
    if not optimizer.implementation.constraints:
        with pytest.raises(evoref.EvorefError, match="constraints=penalty"):
            optimizer.check(problem)
        optimizer = real(f"{name}(population=20{start}, constraints=penalty, penalty=100)")
    optimizer.check(problem)
    outcome = play(optimizer, problem, 600, 1, timeout=HANG, limit=5000)
    assert outcome.status == "ok", outcome.message
    assert outcome.saw_constraints
    assert outcome.violation == 0
    x, f = outcome.returned
    assert f > 3 if x is None else x[0] < -0.5


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_a_crash_is_one_failed_run(real, name):
    """And a new process gives the same points as one that has already played."""
    optimizer = real(f"{name}(population=10)")
    finished(optimizer, 60, seed=5)
    _, before = finished(optimizer, 100)
    (process,) = psutil.Process(pool._WAITING[optimizer.launch()]._process.pid).children()
    calls = itertools.count()

    def fatal(x):
        if next(calls) == 30:
            process.kill()
        return sphere(x)

    crashed, _ = recorded(optimizer, 100, objective=fatal)
    assert crashed.status == "error"
    assert "signal 9" in crashed.message
    assert 30 < crashed.evaluations < 100
    assert crashed.f is not None
    _, after = finished(cloudpickle.loads(cloudpickle.dumps(optimizer)), 100)
    assert np.array_equal(before, after)
