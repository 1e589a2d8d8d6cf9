"""The referee's rules, through the task that an optimiser sees."""

import contextlib
import math
import random

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evoref
from evoref import algorithms
from evoref.core.functions import Formula
from evoref.core.play import play, run_seed


def sphere(x):
    return (x**2).sum(axis=-1)


def square(objective=sphere, **options):
    return evoref.Problem("square", objective, [-1, -1], [1, 1], **options)


def submitting(*points):
    return lambda task: [task(np.array(point, float)) for point in points]


def batches(task):
    while True:
        task(task.rng.uniform(task.lower, task.upper, (30, task.dim)))


KINDS = {
    "built in": lambda: evoref.problem("classic/sphere(dim=2)"),
    "python": square,
    "vectorized": lambda: square(vectorized=True),
    "numba": lambda: square(numba.njit(lambda x: (x**2).sum())),
}


@pytest.mark.parametrize("kind", KINDS)
def test_rows_that_fit_are_charged_and_no_more(kind):
    outcome = play(batches, KINDS[kind](), 100, 1)
    assert (outcome.status, outcome.evaluations) == ("ok", 100)


@pytest.mark.parametrize("vectorized", [False, True])
def test_the_objective_sees_exactly_the_budget(vectorized):
    seen = []
    play(batches, square(lambda x: seen.append(x.size) or sphere(x), vectorized=vectorized), 100, 1)
    assert sum(seen) == 2 * 100


@pytest.mark.parametrize("caught", [Exception, BaseException])
@pytest.mark.parametrize("kind", ["built in", "python"])
def test_an_optimiser_that_catches_everything_and_goes_on_gets_the_budget(caught, kind):
    def stubborn(task):
        while True:
            try:
                task(task.rng.uniform(-1, 1, (30, 2)))
            except caught:
                continue

    def suppressing(task):
        while True:
            with contextlib.suppress(caught):
                task(task.rng.uniform(-1, 1, (30, 2)))

    def safely(task):
        try:
            return task(task.rng.uniform(-1, 1, 2))
        except caught:
            return np.inf

    def nested(task):
        while True:
            try:
                with contextlib.suppress(caught):
                    while True:
                        safely(task)
            except caught:
                continue

    for optimizer in (stubborn, suppressing, nested):
        outcome = play(optimizer, KINDS[kind](), 100, 1)
        assert (outcome.status, outcome.evaluations) == ("ok", 100)


def test_the_call_that_spends_the_budget_returns():
    outcome = play(submitting([1, 0], [0, 0.5]), square(), 2, 1)
    assert outcome.returned == [1.0, 0.25]


def test_stopping_early_is_stored():
    assert play(lambda task: task(np.zeros((820, 2))), square(), 1000, 1).evaluations == 820


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
def test_a_value_that_is_not_finite_loses_and_is_counted(bad):
    values = iter([bad, 5.0, bad])
    outcome = play(submitting([0, 0], [1, 1], [0, 1]), square(lambda x: next(values)), 3, 1)
    assert (outcome.f, outcome.non_finite, list(outcome.x)) == (5.0, 2, [1, 1])


def test_a_run_of_nothing_but_nan_is_kept_without_a_result():
    outcome = play(batches, square(lambda x: math.nan), 50, 1)
    assert (outcome.status, outcome.f, outcome.x, outcome.non_finite) == ("ok", None, None, 50)


def test_a_point_outside_is_charged_but_is_the_result_only_if_accepted():
    problem = evoref.Problem("edge", lambda x: np.nan_to_num(x[0] - 2) ** 2, [0], [1])
    optimizer = submitting([math.nan], [2], [0.5])
    strict = play(optimizer, problem, 10, 1)
    assert (strict.evaluations, strict.out_of_bounds, strict.f) == (3, 2, 2.25)
    lenient = play(optimizer, problem, 10, 1, accept_outside=True)
    assert (lenient.out_of_bounds, lenient.f, list(lenient.x)) == (2, 0.0, [2])


def test_the_result_is_the_record_with_all_its_digits():
    def returns_its_last(task):
        task([1 / 3, 0])
        return [1, 1], task([1, 1])

    outcome = play(returns_its_last, square(lambda x: 1e-18 * sphere(x)), 10, 1)
    assert outcome.f == 1e-18 * (1 / 3) ** 2


def test_the_task_minimises_and_the_result_is_in_the_problems_sense():
    outcome = play(submitting([0.5, 0], [1, 1], [0, 0]), square(maximize=True), 10, 1)
    assert outcome.returned == [-0.25, -2, 0]
    assert outcome.trace.tolist() == [[1, 0.25, 0], [2, 2, 0]]


def test_violations_and_the_c_triple():
    problem = square(inequalities=lambda x: [5, 0.5, -1], equalities=lambda x: [-0.005, 1e-4])
    outcome = play(lambda task: task.evaluate([0, 0]), problem, 10, 1)
    assert outcome.returned.violation == 5.505  # δ is not subtracted, and |h| = δ holds
    assert outcome.returned.h.tolist() == [-0.005, 1e-4]
    assert outcome.trace.tolist() == [[1, 0, 5.505, 3, 1, 2, 3]]
    assert (outcome.first_feasible, outcome.saw_constraints) == (None, True)
    assert play(submitting([0, 0]), problem, 10, 1).saw_constraints is False


def test_discrete_variables_snap_to_the_nearest_value():
    problem = square(discrete={1: [0.75, -1, 0.25]})
    outcome = play(submitting([0, 0.9], [0, -0.9], [0, 0.5], [0, 0.1]), problem, 10, 1)
    assert outcome.returned == [0.5625, 1, 0.0625, 0.0625]
    assert outcome.x.tolist() == [0, 0.25]


def test_noise_is_normal_and_the_result_is_the_true_value_of_what_looked_best():
    x = np.random.default_rng(0).uniform(-1, 1, (20_000, 2))
    outcome = play(lambda task: task(x), square(noise=0.5), len(x), 1)
    noise = outcome.returned - sphere(x)
    assert (noise.mean(), noise.std()) == pytest.approx((0, 0.5), abs=0.015)
    assert outcome.f == sphere(x[outcome.returned.argmin()]) != sphere(x).min()
    other = play(lambda task: task(x), square(noise=0.5), len(x), 2)
    assert not np.allclose(other.returned, outcome.returned)


def test_stop_at_needs_a_feasible_point_and_works_when_maximising():
    problem = square(lambda x: x[0], inequalities=lambda x: x[1], f_star=1, maximize=True)
    points = submitting([1, 1], [0.5, 0], [0.95, 0], [1, 0])
    outcome = play(points, problem, 10, 1, stop_at=0.1)
    assert (outcome.evaluations, outcome.f, outcome.first_feasible) == (3, 0.95, 2)


def test_a_failed_run_keeps_what_it_reached():
    def fails(task):
        task([0.5, 0])
        raise ZeroDivisionError("at generation 2")

    outcome = play(fails, square(), 10, 1)
    assert (outcome.status, outcome.f) == ("error", 0.25)
    assert "ZeroDivisionError: at generation 2" in outcome.message


@pytest.mark.parametrize("optimizer", [batches, algorithms.optimizer("de")])
def test_a_timeout_keeps_what_it_reached(optimizer):
    problem = evoref.problem("classic/sphere(dim=2)")
    play(optimizer, problem, 100, 1)
    outcome = play(optimizer, problem, 10**12, 1, timeout=0.5)
    assert outcome.status == "timeout"
    assert outcome.f < 1000


def test_a_long_trace_is_whole():
    x = np.linspace(1, 0, 5000)[:, None] * np.ones(2)
    trace = play(lambda task: task(x), square(), 5000, 1).trace
    assert np.array_equal(trace[:, 0], np.arange(1, 5001))
    assert np.array_equal(trace[:, 1], sphere(x))


values = st.sampled_from([-1.0, 0.0, 1e-5, 0.5, 2.0, math.nan, math.inf, -math.inf])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.tuples(values, values, values, values), min_size=1, max_size=12),
    st.integers(1, 12),
    st.booleans(),
    st.booleans(),
)
def test_any_sequence_of_points_is_judged_as_the_rules_say(rows, budget, maximize, accept):
    """A point is (x, f, g, h), and only its first coordinate has a narrow box."""
    problem = evoref.Problem(
        "table",
        lambda x: x[1],
        [0, -9, -9, -9],
        [1, 9, 9, 9],
        inequalities=lambda x: x[2],
        equalities=lambda x: x[3],
        maximize=maximize,
    )
    outcome = play(lambda task: task(np.array(rows)), problem, budget, 1, accept_outside=accept)
    eligible = []
    for n, (x, f, g, h) in enumerate(rows[:budget], 1):
        if all(map(math.isfinite, (x, f, g, h))) and (accept or 0 <= x <= 1):
            violation = max(g, 0) + (abs(h) if abs(h) > 1e-4 else 0)
            eligible.append((violation, 0 if violation else -f if maximize else f, n, f))
    assert outcome.evaluations == min(budget, len(rows))
    if eligible:
        violation, _, n, f = min(eligible)
        assert outcome.trace[-1, :3].tolist() == [n, f, violation]
    else:
        assert outcome.f is None


def test_seeds_are_in_range_distinct_and_depend_on_all_three_parts():
    seeds = [run_seed(0, "ravber2025/f1", run) for run in range(1, 100_001)]
    assert len(set(seeds)) == len(seeds)
    assert min(seeds) >= 1
    assert max(seeds) <= 2**31 - 1
    assert len({seeds[0], run_seed(1, "ravber2025/f1", 1), run_seed(0, "ravber2025/f2", 1)}) == 3


def test_the_global_generators_are_seeded_for_the_run_and_then_restored():
    compiled_draw = numba.njit(lambda: np.random.random())

    def draws(task):
        drawn = random.random(), np.random.normal(), compiled_draw()
        np.random.seed(1)
        return drawn

    np.random.normal()  # leaves a second normal cached in the state
    before = random.getstate(), repr(np.random.get_state())
    first, again, other = (play(draws, square(), 1, seed).returned for seed in (5, 5, 6))
    assert first == again
    assert not set(first) & set(other)
    assert (random.getstate(), repr(np.random.get_state())) == before


def test_a_numba_problem_is_compiled_in_and_equals_its_python_twin():
    def objective(x):
        x[0] -= 0.25  # a function may change the array that it is given
        return x[0] ** 2 + x[1] ** 2

    def constraints(x):
        return np.array([0.5 - x[0], x[1] - 2])

    compiled = square(numba.njit(objective), inequalities=numba.njit(constraints))
    assert isinstance(compiled.functions, Formula)
    a = play(algorithms.optimizer("de"), compiled, 2000, 1)
    b = play(algorithms.optimizer("de"), square(objective, inequalities=constraints), 2000, 1)
    assert np.allclose(a.trace, b.trace, rtol=1e-12)
    assert a.x == pytest.approx([0.5, 0], abs=1e-2)


@pytest.mark.parametrize("wrap", [numba.njit, lambda f: f])
def test_an_objectives_exception_passes_through_a_compiled_run(wrap):
    def objective(x):
        if x[0] > 0.5:
            raise KeyError("too far")
        return x[0]

    outcome = play(algorithms.optimizer("de"), square(wrap(objective)), 2000, 1)
    assert outcome.status == "error"
    assert isinstance(outcome.error, KeyError)


def test_an_error_that_is_its_own_cause_is_an_outcome():
    def failing(task):
        error = ValueError("again")
        raise error from error

    assert play(failing, square(), 2, 1).status == "error"
