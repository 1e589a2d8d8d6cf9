"""Code that stores no values, and so has no initial evaluation either."""

from functools import partial

import numpy as np
import pytest

from tests.auditing import plain
from tests.auditing.support import broken, examined


def candidates_first(task, candidates, members):
    return task(candidates), task(members)


def members_first(task, candidates, members):
    return candidates_first(task, members, candidates)[::-1]


def in_pairs(contest):
    """As in `if f(trial) < f(x[i])`."""
    return lambda task, *sides: np.transpose(
        [contest(task, *pair) for pair in zip(*sides, strict=True)]
    )


CONTESTS = {
    "candidates first": candidates_first,
    "members first": members_first,
    "candidate, member": in_pairs(candidates_first),
    "member, candidate": in_pairs(members_first),
}


def de(task, contest, cr=0.9, size=30):
    rng, x = task.rng, plain.start(task, size)
    while True:
        a, b, c = np.argsort(rng.random((size, size)) + 2 * np.eye(size), axis=1)[:, :3].T
        cross = rng.random(x.shape) < cr
        cross[np.arange(size), rng.integers(task.dim, size=size)] = True
        trials = np.where(cross, x[a] + 0.5 * (x[b] - x[c]), x).clip(task.lower, task.upper)
        won = np.less(*contest(task, trials, x))
        x[won] = trials[won]


def abc(task, contest, size=20, limit=30):
    rng, x, failures = task.rng, plain.start(task, size), np.zeros(size, int)

    def phase(sources):
        partners, j = (
            (sources + rng.integers(1, size, size)) % size,
            rng.integers(task.dim, size=size),
        )
        new = x[sources]
        new[np.arange(size), j] += rng.uniform(-1, 1, size) * (x[sources, j] - x[partners, j])
        new = new.clip(task.lower, task.upper)
        for i, point, f, own in zip(sources, new, *contest(task, new, x[sources]), strict=True):
            x[i], failures[i] = (point, 0) if f <= own else (x[i], failures[i] + 1)

    while True:
        phase(np.arange(size))
        q = np.array([plain.fitness(f) for f in task(x)])
        phase(rng.choice(size, size, p=q / q.sum()))
        if failures[i := failures.argmax()] > limit:
            x[i], failures[i] = plain.start(task, 1), 0
            task(x[i])


def assert_read_as(case, **values):
    assert case.no_grip is None
    assert {name: finding.observed for name, finding in case.findings.items()} == values


@pytest.mark.parametrize("cr", [0.2, 1.0])
@pytest.mark.parametrize("contest", CONTESTS)
def test_a_de_is_read_in_any_order(contest, cr):
    case = examined(partial(de, contest=CONTESTS[contest], cr=cr), f"de(population=30, cr={cr})")
    assert_read_as(case, reevaluate="yes", ties="reject")
    assert {"f", "base", "donors", "update"} <= set(case.estimates)


@pytest.mark.parametrize("contest", CONTESTS)
def test_an_abc_is_read_in_any_order(contest):
    claim = (
        "abc(population=40, limit=30, update=sync, compare=objective, onlooker_weight=fitness, "
        "onlooker_pick=roulette)"
    )
    case = examined(partial(abc, contest=CONTESTS[contest]), claim)
    assert_read_as(case, reevaluate="yes", ties="accept")
    assert {"partner", "bounds", "onlooker_pick", "limit"} <= set(case.estimates)
    assert "onlooker_weight" in case.estimates or "alike" in case.untested["onlooker_weight"]


@pytest.mark.parametrize("contest", ["candidates first", "candidate, member"])
def test_set_up_calls_may_come_before_the_candidates(contest):
    def with_set_up(task):
        task(plain.start(task, 2))
        de(task, CONTESTS[contest])

    case = examined(with_set_up, "de(population=30, ties=reject, reevaluate=yes)")
    assert_read_as(case, setup_calls="2 unused")


def test_a_visit_that_passes_for_its_source_is_not_misread():
    case = examined("abc(partner=any, reevaluate=yes)", "abc")
    assert "partner=any" in case.no_grip
    assert list(case.findings) == ["reevaluate"]
    assert "partner" in case.untested


@pytest.mark.parametrize("size", [5, 8, 200])
def test_small_and_large_populations(size):
    case = examined(partial(de, contest=candidates_first, size=size), f"de(population={size})")
    assert_read_as(case, reevaluate="yes", ties="reject")


def test_a_pso_that_stores_no_values_is_not_misread():
    version = broken(plain.pso_loop, "if f < values[i]:", "if f < task(p[i]):")
    case = examined(version, "pso")
    assert "points again" in case.no_grip
    assert not case.findings
