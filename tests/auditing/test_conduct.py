import contextlib
import os

import numpy as np
import pytest

import evoref
from tests.auditing.plain import de_batch, start


def checks(optimizer, claims=None, **options):
    audit = evoref.audit(optimizer, claims, **{"isolate": False, "progress": False, **options})
    assert (audit.verdict == "deviates") == bool(audit.findings)
    return {finding.check: finding for finding in audit.findings}


def climber(task, move=None, calls=None, first=None):
    """A (1 + 10) search that has no fault until one is put in."""
    x = start(task, 1)[0] if first is None else first
    f = task(x)
    while calls is None or task.evaluations < calls:
        steps = task.rng.normal(size=(10, task.dim))
        new = move(x, steps) if move else x + 0.05 * (task.upper - task.lower) * steps
        new = np.clip(new, task.lower, task.upper)[: calls and calls - task.evaluations]
        values = task(new)
        if values.min() < f or np.isnan(f):
            x, f = new[np.nanargmin(values)], np.nanmin(values)
    return x, f, new[-1]


@pytest.mark.parametrize("optimizer", ["de", "ga", "random", de_batch, climber])
def test_good_conduct_conforms(optimizer):
    assert evoref.audit(optimizer, isolate=False, progress=False).verdict == "conforms"


def test_evaluating_each_point_twice_counts_both_and_reports_half():
    def twice(task):
        while True:
            task(np.repeat(start(task, 10), 2, axis=0))

    found = checks(twice)
    assert list(found) == ["repeats"]
    assert found["repeats"].observed == "50% of the points are repeats (1,001 of 2,003)"


def test_mutating_by_multiplication_pulls_to_the_origin():
    assert "origin_pull" in checks(lambda task: climber(task, lambda x, z: x * (1 + 0.3 * z)))


def test_trials_that_equal_their_parents_are_reported():
    assert "repeats" in checks("de(cr=0, forced_gene=never)")
    assert {"repeats", "cr", "forced_gene"} <= set(checks("de(cr=0, forced_gene=never)", "de"))


def test_a_start_at_the_centre():
    found = checks(lambda task: climber(task, first=(task.lower + task.upper) / 2))
    assert list(found) == ["centre_pull"]


def test_stopping_early_and_late():
    early = checks(lambda task: climber(task, calls=int(0.82 * task.budget)))
    assert early["stops_early"].observed == "it stops after 1,642"
    late = checks(lambda task: climber(task, calls=task.budget + 31))
    assert late["overruns_budget"].observed == "31 more than the budget"


def test_stopping_is_no_departure_from_a_claim():
    audit = evoref.audit("de(generations=30)", "de", progress=False)
    assert [seen.check for seen in audit.conduct if seen.fault] == ["stops_early"]
    assert audit.verdict == "conforms"


def test_the_returned_answer_must_be_the_best():
    assert not checks(lambda task: climber(task, calls=task.budget)[:2])
    assert list(checks(lambda task: climber(task, calls=task.budget)[2])) == ["returned_best"]


def test_a_box_taken_from_the_first_variable():
    def first_bounds(task):
        while True:
            task(task.rng.uniform(task.lower[0], task.upper[0], (50, task.dim)))

    assert "outside_box" in checks(first_bounds)


def test_steps_that_pile_up_on_the_bounds():
    found = checks(lambda task: climber(task, lambda x, z: x + z * (task.upper - task.lower)))
    assert "piled_on_bounds" in found


@pytest.mark.parametrize(
    ("generator", "check"),
    [
        (lambda: np.random.default_rng(), "not_repeatable"),
        (lambda: np.random.default_rng(7), "ignores_seed"),
        (lambda: np.random, "global_random_state"),
    ],
)
def test_where_random_numbers_come_from(generator, check):
    def search(task):
        rng = generator()
        while True:
            task(rng.uniform(task.lower, task.upper, (50, task.dim)))

    assert check in checks(search)


def test_a_fault_that_the_claim_shares_is_no_departure():
    assert "scale_of_f" in checks("abc")
    assert "origin_pull" in checks("gwo")
    assert not checks("gwo", "gwo")


def test_an_error_on_one_kind_of_box():
    def positive_only(task):
        if task.upper.max() < 0:
            raise ValueError("math domain error")
        climber(task)

    assert "math domain error" in checks(positive_only)["fails_on_box"].evidence


def test_a_hang_on_nan_that_swallows_every_stop(capfd):
    def stubborn(task):
        print("chatter")
        while True:
            if np.isnan(task(start(task, 50))).any():
                while True:
                    with contextlib.suppress(BaseException):
                        while True:
                            pass

    found = checks(stubborn, isolate=True)
    assert list(found) == ["fails_on_nan"]
    assert found["fails_on_nan"].observed == "it hangs"
    assert "chatter" not in "".join(capfd.readouterr())


def test_a_crash_ends_neither_the_audit_nor_its_process():
    assert list(checks(lambda task: os._exit(3), isolate=True)) == ["crash"]


def test_an_optimiser_that_never_runs_leaves_a_claim_open():
    audit = evoref.audit(lambda task: 1 / 0, "de", isolate=False, progress=False)
    assert audit.verdict == "inconclusive"
    assert "ZeroDivisionError" in audit.conduct[0].evidence


def test_a_fault_is_left_open_where_the_claim_cannot_run():
    def straying(task):
        while True:
            task(task.rng.uniform(task.lower - 5, task.upper, (50, task.dim)))

    audit = evoref.audit(straying, "cmaes(x0=0)", isolate=False, progress=False)
    assert "outside_box" not in [finding.check for finding in audit.findings]
    assert any("outside_box" in note and "x0 lies outside" in note for note in audit.notes)
