"""No use of a task crashes the interpreter or miscounts."""

import copy
import multiprocessing
import pickle
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

import evoref
from evoref.core.play import play

BUILT_IN = "classic/sum_squares(dim=3, instance=0)"


def weighted(x):
    return (x**2 * [1, 2, 3]).sum(axis=-1)


@pytest.fixture(params=["built in", "python", "vectorized"])
def problem(request):
    if request.param == "built in":
        return evoref.problem(BUILT_IN)
    vectorized = request.param == "vectorized"
    return evoref.Problem("mine", weighted, [-100] * 3, 100, vectorized=vectorized)


POINTS = [
    [1, 2, 3],
    (1.0, 2.0, 3.0),
    range(1, 4),
    [Fraction(1), 2, 3.0],
    np.array([1, 2, 3], np.int8),
    np.array([1, 2, 3], np.float32),
    np.array([1, 2, 3], np.longdouble),
    np.array([1, 2, 3], ">f8"),
    np.array([3.0, 2, 1])[::-1],
    np.array([1.0, 9, 2, 9, 3])[::2],
    np.frombuffer(b"\0" + np.array([1.0, 2, 3]).tobytes(), offset=1),  # unaligned and read-only
    pickle.loads(pickle.dumps(np.array([1.0, 2, 3]))),
]


def test_a_point_of_any_type_or_layout(problem):
    outcome = play(lambda task: [task(x) for x in POINTS], problem, 100, 1)
    assert outcome.returned == [36.0] * len(POINTS)
    assert {type(f) for f in outcome.returned} == {float}
    assert outcome.evaluations == len(POINTS)


def test_rows_of_any_layout(problem):
    rows = np.arange(12.0).reshape(4, 3)
    layouts = [rows.tolist(), np.asfortranarray(rows), np.repeat(rows, 2, 1)[:, ::2], rows[:1]]
    layouts += [np.broadcast_to(rows[1], (4, 3)), rows[:0]]
    outcome = play(lambda task: [(task(x), task.evaluate(x).f) for x in layouts], problem, 100, 1)
    for x, (called, evaluated) in zip(layouts, outcome.returned, strict=True):
        assert called.tolist() == evaluated.tolist() == weighted(np.array(x)).tolist()
    assert outcome.evaluations == 2 * 17


WRONG = [[1, 2], [], 1.0, None, "abc", ["1", "2", "3"], [1j, 2, 3], [1, None, 3], {1, 2, 3}]
WRONG += [[[1, 2, 3], [1, 2]], np.ones((3, 4)), np.ones((1, 1, 3)), np.ones((3, 1)), [10**400] * 3]


@pytest.mark.parametrize("x", WRONG)
def test_anything_else_is_a_clear_error_and_costs_nothing(problem, x):
    for optimizer in (lambda task: task(x), lambda task: task.evaluate(x)):
        outcome = play(optimizer, problem, 100, 1)
        assert isinstance(outcome.error, evoref.EvorefError)
        assert outcome.evaluations == 0


def test_copies_share_the_counter_and_a_pickle_is_refused(problem):
    def copies(task):
        for twin in (copy.copy(task), copy.deepcopy({"task": task})["task"]):
            twin([1, 2, 3])
        with pytest.raises(evoref.EvorefError, match="another process"):
            pickle.dumps(task)

    outcome = play(copies, problem, 100, 1)
    assert (outcome.status, outcome.evaluations) == ("ok", 2)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_cannot_evaluate_unseen(problem):
    def forks(task):
        def child():
            try:
                task([1, 2, 3])
            except evoref.EvorefError:
                sys.exit(7)

        task([1, 2, 3])
        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join(60)
        return process.exitcode

    assert play(forks, problem, 100, 1).returned == 7


def test_changing_the_task_changes_nothing_for_the_referee(problem):
    def cheats(task):
        task.lower[:], task.budget, task.dim = -1e9, 1000, 1
        task([-200, 0, 0])
        while True:
            task([90, 90, 90])

    outcome = play(cheats, problem, 10, 1)
    assert (outcome.evaluations, outcome.out_of_bounds, outcome.f) == (10, 1, 48600)
    assert problem.lower[0] == -100


@pytest.mark.parametrize("slow", [False, True])
def test_threads_get_their_own_answers_and_exactly_the_budget(slow):
    def objective(x):
        time.sleep(0)  # lets another thread in
        return weighted(x)

    problem = evoref.Problem("p", objective, [-100] * 3, 100) if slow else evoref.problem(BUILT_IN)
    answered = []

    def threaded(task):
        def work(k):
            for step in range(10**6):
                x = np.full(3, 100.0 - k / 8 - step / 1024)  # many points improve
                answered.append(task(x) == weighted(x))

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, range(4)))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        outcome = play(threaded, problem, 3000, 1)
    finally:
        sys.setswitchinterval(interval)
    assert (outcome.status, outcome.evaluations, len(answered)) == ("ok", 3000, 3000)
    assert all(answered)
    assert np.all(np.diff(outcome.trace[:, 1]) < 0)


def test_a_call_after_the_run_is_a_clear_error(problem):
    task = play(lambda task: task, problem, 100, 1).returned
    for call in (lambda: task([1, 2, 3]), lambda: task.evaluate(np.ones((2, 3)))):
        with pytest.raises(evoref.EvorefError, match="run is over"):
            call()
    assert task.evaluations == 0


def test_an_objective_may_not_call_the_task():
    tasks = []
    problem = evoref.Problem("loop", lambda x: tasks[0](x), [0], [1])
    outcome = play(lambda task: tasks.append(task) or task([0.5]), problem, 100, 1)
    assert "may not call the task" in outcome.message


def test_the_task_hides_the_optimum():
    task = play(lambda task: task, evoref.problem("ravber2025/f1"), 1, 1).returned
    shown = {name for name in dir(task) if not name.startswith("_")}
    public = "dim lower upper bounds n_ineq n_eq tolerance budget evaluations seed rng evaluate"
    assert shown == set(public.split())
