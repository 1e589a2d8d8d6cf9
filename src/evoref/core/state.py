"""A run's state as compiled code sees it: one record of counters and addresses."""

from typing import Any, TypeAlias

import numba
import numpy as np
from numpy.typing import NDArray

from evoref.core.jit import disjoint, inline
from evoref.core.native import array_at, record_reader

Run: TypeAlias = Any  # a STATE record
Vector: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]

_FIELDS = (
    # The problem: its sizes and numbers, and the addresses of its formula and arrays.
    (np.int64, "dim n_ineq n_eq n_data n_discrete"),
    (np.float64, "sense tolerance noise f_star"),
    (np.int64, "formula data lower upper shift rotation"),
    (np.int64, "discrete_index discrete_start discrete_values"),
    # The addresses of the Python functions that compiled code calls.
    (np.int64, "python_objective python_float python_pause python_memory"),
    # The run's terms, and when it next returns to Python.
    (np.int64, "budget limit accept_outside pause_at stride"),
    (np.float64, "stop_at"),
    # The point that was evaluated last.
    (np.int64, "z work constraints"),
    (np.float64, "violation"),
    # The record.
    (np.int64, "evaluations first_feasible out_of_bounds non_finite"),
    (np.int64, "best_x trace trace_width trace_rows traced"),
    (np.float64, "best_seen best_violation"),
    # The free part of the workspace.
    (np.int64, "memory memory_end memory_wanted"),
    # The random streams.
    (np.uint64, "stream_key noise_key"),
    (np.int64, "generators pool pool_size next_number pool_end"),
    # How a compiled optimiser orders points. The referee never reads these.
    (np.int64, "handling"),
    (np.float64, "penalty level first_level"),
)
STATE = np.dtype([(name, kind) for kind, names in _FIELDS for name in names.split()], align=True)
RUN = numba.from_dtype(STATE)
run_at = record_reader(RUN)


@inline
def vector_at(address: int, size: int) -> Vector:
    return array_at(address, (size,), 0.0)


@inline
def box(run: Run) -> tuple[Vector, Vector]:
    return vector_at(run.lower, run.dim), vector_at(run.upper, run.dim)


@inline
def constraint_values(run: Run) -> Vector:
    """g, then h, at the point that was evaluated last."""
    return vector_at(run.constraints, run.n_ineq + run.n_eq)


@disjoint
def copy(target: Any, source: Any) -> None:
    """target[:] = source, which would need an allocation and compiles far more slowly."""
    for j in range(len(target)):
        target[j] = source[j]


@inline
def flat(rows: Matrix) -> Vector:
    """The same memory as one vector."""
    return vector_at(int(rows.ctypes.data), rows.size)
