"""The Python side of the referee: it owns a run's memory, and answers when compiled code pauses."""

import math
import os
import threading
import time
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from evoref import limits
from evoref.core import rules, unwinding
from evoref.core.functions import Formula, as_float
from evoref.core.generators import stream_key
from evoref.core.native import address_of
from evoref.core.state import STATE, Matrix, Vector
from evoref.core.workspace import CACHE_LINE, whole_lines
from evoref.errors import BudgetExhausted, EvorefError, RunTimeout

if TYPE_CHECKING:
    from evoref.core.problem import Problem

_PAUSE_SECONDS = 0.01  # compiled code comes back about this often, for Ctrl-C and the clock
_CHUNK_BYTES = 96 * 1024  # small enough for the allocator to reuse from run to run


class Layout:
    """A problem as compiled code reads it: a state to copy, and the arrays that it points to."""

    def __init__(self, problem: "Problem") -> None:
        self.functions = functions = problem.functions
        self.dim, self.n_constraints = problem.dim, functions.n_ineq + functions.n_eq
        self.template = np.zeros(STATE.itemsize // 8)  # NumPy copies records field by field
        state, allowed = self.template.view(STATE)[0], problem.discrete
        sizes = [len(values) for values in allowed.values()]
        lower, upper = (np.broadcast_to(b, self.dim) for b in (problem.lower, problem.upper))
        self._arrays = {
            "lower": _aligned(lower),
            "upper": _aligned(upper),
            "shift": _aligned(np.zeros(self.dim)),
            "discrete_index": np.array(list(allowed), np.int64),
            "discrete_start": np.cumsum([0, *sizes], dtype=np.int64),
            "discrete_values": np.concatenate([np.zeros(0), *allowed.values()]),
        }
        if isinstance(functions, Formula):
            state["formula"], state["n_data"] = functions.function.address, len(functions.data)
            for name in ("data", "shift", "rotation"):
                if getattr(functions, name) is not None:
                    self._arrays[name] = _aligned(getattr(functions, name))
        for name, array in self._arrays.items():
            state[name] = address_of(array)
        state["dim"], state["n_discrete"] = self.dim, len(allowed)
        state["n_ineq"], state["n_eq"] = functions.n_ineq, functions.n_eq
        state["sense"] = sense = -1.0 if problem.maximize else 1.0
        state["f_star"] = math.nan if problem.f_star is None else sense * problem.f_star
        state["tolerance"], state["noise"] = problem.tolerance, problem.noise
        state["best_seen"] = state["best_violation"] = math.inf
        state["stop_at"] = math.nan
        state["stride"] = 1 + 4096 // self.dim if isinstance(problem.objective, Formula) else 1
        state["trace_width"] = len(rules.TRACE_COLUMNS) if self.n_constraints else 3
        state["python_float"] = id(as_float)


def _aligned(values: np.ndarray) -> Vector:
    """A flat copy that starts on a cache line, where vector loads are fastest."""
    room = np.empty(values.size + CACHE_LINE // 8)
    start = -address_of(room) % CACHE_LINE // 8
    room[start : start + values.size] = values.ravel()
    return room[start : start + values.size]


class Referee:
    """One run's count and record. `limit` is where it really stops, if not at the budget."""

    def __init__(self, layout: Layout, budget: int, seed: int, limit: int | None = None) -> None:
        self.layout, self.deadline, self.timed_out = layout, math.inf, False
        self._record = layout.template.copy()
        self.state = state = self._record.view(STATE)[0]
        self.address = address_of(self._record)
        self._chunks: list[np.ndarray] = []
        self._allocated, self._refusals, self._paused = 0, 0, time.perf_counter()
        self._pausing = threading.RLock()

        width = whole_lines(layout.dim)
        room, start = self._chunk(8 * (3 * width + layout.n_constraints))
        self.best_x = room[width : width + layout.dim]
        state["z"], state["best_x"] = start, start + 8 * width
        state["work"], state["constraints"] = start + 16 * width, start + 24 * width
        state["budget"], state["limit"] = budget, budget if limit is None else limit
        state["stream_key"] = stream_key(seed, 0)
        state["noise_key"] = stream_key(seed, 1)
        self._set_trace(np.empty((512, state["trace_width"])))

        self._callbacks: dict[str, Any] = {"python_pause": self._pause, "python_memory": self._grow}
        self.in_python = not isinstance(layout.functions, Formula)
        if not isinstance(layout.functions, Formula):
            constraints = room[3 * width : 3 * width + layout.n_constraints]
            self._callbacks["python_objective"] = layout.functions.at_point(constraints)
            self._turn, self._busy = threading.RLock(), False
        for name, callback in self._callbacks.items():
            state[name] = id(callback)
        _OPEN.add(self)

    @property
    def trace(self) -> Matrix:
        return self._trace[: self.state["traced"]]

    def guarded(self, call: Callable[..., Any]) -> Callable[..., Any]:
        """`call`, for one thread at a time. Compiled problems hold the GIL, and need no more."""
        if not self.in_python:
            return call

        def in_turn(*arguments: object) -> object:
            with self._turn:
                if self._busy:
                    raise EvorefError("A problem's functions may not call the task.")
                try:
                    self._busy = True
                    return call(*arguments)
                finally:
                    self._busy = False

        return in_turn

    def tabulate(self, rows: Matrix) -> Matrix:
        """Submit rows of points, and give a row of f, violation, g and h for each."""
        functions = self.layout.functions
        table = np.empty((len(rows), 2 + self.layout.n_constraints))
        if isinstance(functions, Formula) or not functions.vectorized or not len(rows):
            rules.tabulate.call(self.address, rows, table, False)
            return table
        fitting = rows[: max(self.state["limit"] - self.state["evaluations"], 0)].copy()
        if len(fitting):
            if self.state["n_discrete"]:
                rules.snap_rows.call(self.address, fitting)
            try:
                table[: len(fitting)] = functions.at_rows(fitting)
            except Exception:
                self.state["evaluations"] += len(fitting)  # as a single point is charged
                raise
        rules.tabulate.call(self.address, rows, table, True)
        return table

    def close(self, refuse: Callable[[], float] | None = None) -> None:
        """Refuse every later evaluation. The record stays readable."""
        self.state["python_pause"] = id(refuse or _run_is_over)
        self.state["limit"] = self.state["pause_at"] = 0
        self._callbacks.pop("python_pause", None)  # the two that refer back to this object
        self._callbacks.pop("python_memory", None)
        _OPEN.discard(self)

    def _pause(self) -> float:
        with self._pausing:
            state, now = self.state, time.perf_counter()
            if state["evaluations"] >= state["limit"]:
                self._refuse(BudgetExhausted)
            if now > self.deadline:
                self.timed_out = True
                self._refuse(RunTimeout)
            if state["traced"] == state["trace_rows"]:
                self._set_trace(np.concatenate([self._trace, self._trace]))
            else:
                scale = min(_PAUSE_SECONDS / max(now - self._paused, 1e-9), 32.0)
                state["stride"] = min(max(int(state["stride"] * scale), 1), 2**16)
            self._paused = now
        return 0.0

    def _refuse(self, stop: type[BaseException]) -> NoReturn:
        self._refusals += 1
        if self._refusals > unwinding.PATIENCE:
            unwinding.raise_in_handler(stop, in_every=self._refusals > 2 * unwinding.PATIENCE)
        raise stop

    def _set_trace(self, trace: Matrix) -> None:
        self._trace = trace
        self.state["trace"], self.state["trace_rows"] = address_of(trace), len(trace)

    def _grow(self) -> float:
        size = max(int(self.state["memory_wanted"]), _CHUNK_BYTES)
        _, start = self._chunk(size)
        self.state["memory"], self.state["memory_end"] = start, start + size
        return 0.0

    def _chunk(self, size: int) -> tuple[Vector, int]:
        self._allocated += size
        if self._allocated > limits.WORKSPACE_BYTES:
            raise EvorefError(
                f"This run needs over {limits.WORKSPACE_BYTES // 2**30} GiB. "
                "Use a smaller population or fewer dimensions."
            )
        chunk = np.empty((size + CACHE_LINE) // 8)
        self._chunks.append(chunk)
        address = address_of(chunk)
        padding = -address % CACHE_LINE
        return chunk[padding // 8 :], address + padding


def _run_is_over() -> float:
    raise EvorefError("This task's run is over, so it evaluates nothing more.")


def refuse_other_process() -> NoReturn:
    raise EvorefError(
        "A task cannot be used in another process, where its evaluations would go uncounted. "
        "Pass it rows of points instead; evoref spreads whole runs over the cores."
    )


def _close_inherited() -> None:
    for referee in list(_OPEN):
        referee.close(refuse_other_process)


_OPEN: weakref.WeakSet[Referee] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_close_inherited)
