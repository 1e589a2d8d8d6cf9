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

_INTEGERS = """
    dim n_ineq n_eq n_data n_discrete
    formula data lower upper shift rotation discrete_index discrete_start discrete_values
    python_objective python_float python_pause python_memory
    z work constraints best_x trace trace_width trace_rows traced
    budget limit pause_at stride accept_outside
    evaluations first_feasible out_of_bounds non_finite
    memory memory_end memory_wanted
    drawn pool spare_pool pool_size pool_first pool_end
    handling
"""
_FLOATS = """
    sense tolerance noise f_star stop_at
    violation best_seen best_violation
    penalty level first_level
"""
# Line by line, the integers are: the problem's sizes; the addresses of its formula and arrays;
# those of the Python functions that compiled code calls; the run's buffers; its terms; its
# counters; the free part of the workspace; the random stream; and, with the last three floats,
# how a compiled optimiser orders points, which the referee never reads.
STATE = np.dtype(
    [(name, np.int64) for name in _INTEGERS.split()]
    + [(name, np.float64) for name in _FLOATS.split()]
    + [("stream_key", np.uint64), ("noise_key", np.uint64)],
    align=True,
)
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
