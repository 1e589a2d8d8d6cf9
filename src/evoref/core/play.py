"""One run: an optimiser, a problem and a seed in; the referee's record out."""

import hashlib
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import nullcontext
from typing import NamedTuple

from evoref.core.functions import Formula
from evoref.core.problem import Problem
from evoref.core.referee import Referee
from evoref.core.seeds import globals_seeded
from evoref.core.state import Matrix, Vector
from evoref.core.task import Task
from evoref.core.unwinding import PACKAGE
from evoref.errors import BudgetExhausted, EvorefError, RunTimeout


class Outcome(NamedTuple):
    """What the referee recorded. Values are in the problem's own sense; None means no result."""

    status: str  # ok, error or timeout
    message: str | None
    evaluations: int
    f: float | None
    violation: float | None
    x: Vector | None
    first_feasible: int | None
    out_of_bounds: int
    non_finite: int
    seconds: float
    saw_constraints: bool | None  # None where there are none
    trace: Matrix  # `rules.TRACE_COLUMNS`; only the first three without constraints
    returned: object  # the optimiser's own answer, which never counts
    error: BaseException | None


def run_seed(study_seed: int, problem: str, run: int) -> int:
    """Rule 7: a seed in 1..2³¹ − 1 from the study's seed, the problem's name and the run number.

    Runs step through that prime-sized range, so no two runs on one problem share a seed.
    """
    digest = hashlib.blake2b(f"{study_seed} {problem}".encode(), digest_size=16).digest()
    prime = 2**31 - 1
    start, step = int.from_bytes(digest[:8]), 1 + int.from_bytes(digest[8:]) % (prime - 1)
    return 1 + (start + run * step) % prime


def play(
    optimizer: Callable[[Task], object],
    problem: Problem,
    budget: int,
    seed: int,
    *,
    accept_outside: bool = False,
    stop_at: float | None = None,
    timeout: float | None = None,
    limit: int | None = None,
    global_seed: int | None = None,
) -> Outcome:
    """Run the optimiser under the referee. Only Ctrl-C escapes; a failure is an outcome (rule 8).

    The clock is read between evaluations, so code that hangs needs `RunTimeout` raised in it from
    outside. For audits, `limit` stops the run elsewhere than at the budget that the optimiser is
    told, and `global_seed` seeds the global generators apart from the task.
    """
    referee = Referee(problem.layout, budget, seed, limit)
    state, task = referee.state, Task(problem, referee, seed)
    if accept_outside:
        state["accept_outside"] = 1
    if stop_at is not None:
        state["stop_at"] = stop_at
    wholly_ours = getattr(optimizer, "compiled", False) and isinstance(problem.objective, Formula)
    status, message, returned, error = "ok", None, None, None
    with nullcontext() if wholly_ours else globals_seeded(global_seed or seed):
        start = time.perf_counter()
        if timeout is not None:
            referee.deadline = start + timeout
        tracer = sys.gettrace()
        try:
            returned = optimizer(task)
        except KeyboardInterrupt:
            raise
        except BaseException as raised:
            status, message = _verdict(raised, timeout)
            error = raised if status == "error" else None
        finally:
            seconds = time.perf_counter() - start
            referee.close()
            if sys.gettrace() is not tracer:  # see `unwinding`
                sys.settrace(tracer)
    if status == "ok" and referee.timed_out:  # it swallowed the stop
        status, message = _verdict(RunTimeout(), timeout)
    return outcome(task, status, message, seconds, returned, error)


def outcome(
    task: Task,
    status: str,
    message: str | None,
    seconds: float,
    returned: object = None,
    error: BaseException | None = None,
) -> Outcome:
    """What the referee has recorded so far. It also serves for a run that will not stop."""
    referee = task._referee
    state, trace = referee.state, referee.trace.copy()
    found = len(trace) > 0
    return Outcome(
        status=status,
        message=message,
        evaluations=int(state["evaluations"]),
        f=trace.item(-1, 1) if found else None,
        violation=trace.item(-1, 2) if found else None,
        x=referee.best_x.copy() if found else None,
        first_feasible=int(state["first_feasible"]) or None,
        out_of_bounds=int(state["out_of_bounds"]),
        non_finite=int(state["non_finite"]),
        seconds=seconds,
        saw_constraints=task._saw_constraints if referee.layout.n_constraints else None,
        trace=trace,
        returned=returned,
        error=error,
    )


def _verdict(raised: BaseException, timeout: float | None) -> tuple[str, str | None]:
    if _caused_by(raised, BudgetExhausted):
        return "ok", None
    if _caused_by(raised, RunTimeout):
        return "timeout", "Stopped at the time limit" + (f" of {timeout:g} s." if timeout else ".")
    if isinstance(raised, EvorefError) and raised.__cause__ is None:
        where = traceback.extract_tb(raised.__traceback__)[1:]
        outside = [frame for frame in where if not frame.filename.startswith(PACKAGE)]
        return "error", "".join(traceback.format_list(outside)) + str(raised)
    return "error", "".join(traceback.format_exception(raised)).rstrip()


def _caused_by(raised: BaseException | None, stop: type[BaseException], depth: int = 0) -> bool:
    """Frameworks wrap what a callback raises in errors of their own, or in groups."""
    if raised is None or depth > 20:  # `raise error from error` makes a cycle
        return False
    if isinstance(raised, BaseExceptionGroup):
        return all(_caused_by(member, stop, depth + 1) for member in raised.exceptions)
    return isinstance(raised, stop) or _caused_by(raised.__cause__, stop, depth + 1)
