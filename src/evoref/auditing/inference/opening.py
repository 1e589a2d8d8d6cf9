"""How a run opens: set-up calls and the initial population."""

import numpy as np

from evoref.auditing.inference import lineage
from evoref.auditing.inference.case import Case
from evoref.auditing.inference.fit import check_fit
from evoref.auditing.inference.twins import parting
from evoref.auditing.probing.bench import NoGrip
from evoref.auditing.probing.scripts import cube, freeze, uneven

_LARGEST = 4_000  # initial points


def initial_points(case: Case, dim: int) -> int:
    """The number of unrelated points that a run starts with, less set-up calls."""
    bench, calls = case.bench, min(case["population"], _LARGEST) + 12
    while True:
        tape = bench.tape(cube(dim), freeze(calls), at_least=2)
        if (size := lineage.first_child(tape.x)) is not None:
            break
        if len(tape) < calls or calls > _LARGEST:
            expected = "new points made from the initial ones"
            evidence = f"None of the first {len(tape):,} points resembles an earlier one ({tape})."
            if len(tape) >= calls:
                case.misfit("lineage", expected, "unrelated points", evidence)
            raise NoGrip(f"{evidence} {tape.message}".strip())
        calls *= 3
    if size == 1 and lineage.repeats(tape.x)[1] and not bench.merge:
        bench.merge = True  # it evaluates twice in a row, which conduct reports
        return initial_points(case, dim)
    if size < 2:
        evidence = f"The second point is already made from the first ({tape})."
        case.misfit("lineage", "an initial population", "a single starting point", evidence)
        raise NoGrip(evidence)
    idle, known = 0, bench.skip
    for tried in range(min(3, size - 2) if bench.repeatable else 0):
        bench.skip = known + tried
        if _first_answer_counts(case, size - tried):  # if none does, they are no set-up calls
            idle = tried
            break
    bench.skip = known + idle
    report_set_up(case, idle)
    return size - idle


def _first_answer_counts(case: Case, size: int) -> bool:
    """Whether it matters if the first point is the best or the worst."""
    for _ in range(5):
        middling = 10 + case.rng.random(size - 1)
        later = np.concatenate([5 + case.rng.random(size), freeze(size + 5)])
        best, worst = (np.concatenate([[first], middling, later]) for first in (1.0, 50.0))
        if parting(case.bench, cube(6), best, worst) is not None:
            return True
    return False


def report_set_up(case: Case, calls: int) -> None:
    if calls:
        evidence = f"The answers to {calls} of the first calls change no later point."
        case.misfit("setup_calls", 0, f"{calls} unused", evidence)


def see_population(case: Case, dim: int) -> int:
    """For algorithms whose initial points are their population."""
    size = initial_points(case, dim)
    case.see("population", size, f"The run starts with {size} unrelated points.", (size, size))
    return size


def check_start(case: Case, size: int, dim: int) -> None:
    """The initial points are uniform in the box, and independent."""
    tape = case.bench.tape(uneven(min(dim, 200)), freeze(size))
    u, named = tape.unit, "init" in case.values
    strata = np.sort(np.floor(u * size), axis=0) == np.arange(size)[:, None]
    if strata.all(axis=0).mean() > 0.95:
        evidence = f"In each coordinate, each of {size} equal strata holds one point ({tape})."
        if named:
            case.see("init", "lhs", evidence)
        else:
            case.misfit("init", "uniform", "lhs", evidence)
        return
    groups = ("point", np.arange(size)[:, None]), ("coordinate", np.arange(u.shape[1]))
    expected, voids = "uniform", ["population"] if tape.outside.any() else []
    if check_fit(case, "init", expected, u, *groups, where=tape, voids=voids) and named:
        case.see("init", "uniform", f"The initial points are uniform, in no strata ({tape}).")
