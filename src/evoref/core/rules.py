"""The referee's rules. Every evaluation by every optimiser passes through `submit` or `_judge`."""

import math

from numba import types

from evoref.core.generators import as_uniform, splitmix
from evoref.core.jit import disjoint, entry, inline, kernel, summing
from evoref.core.maths import row_times
from evoref.core.native import (
    MATRIX,
    VECTOR,
    array_at,
    call_formula,
    call_python,
    is_float,
    new_ndarray,
    take_float,
)
from evoref.core.state import Matrix, Run, Vector, box, constraint_values, copy, run_at, vector_at
from evoref.core.stream import normal_pair

TRACE_COLUMNS = ("evaluation", "f", "violation", "violated", "c1", "c2", "c3")


@inline
def submit(run: Run, x: Vector) -> float:
    """Charge, evaluate and judge one point. Gives f to be minimised; see `run.violation` too."""
    _charge(run)
    inside = _place(run, x)
    return _judge(run, x, inside, _measure(run))


@inline
def _charge(run: Run) -> None:
    """Rules 1 and 3: a point is one evaluation, and the pause raises at the budget."""
    while run.evaluations >= run.pause_at:
        _pause(run)
    run.evaluations += 1


@kernel
def _pause(run: Run) -> None:
    """Let Python handle signals, threads, the clock and a full trace, or end the run."""
    take_float(call_python(run.python_pause, 0))
    if run.traced < run.trace_rows:
        run.pause_at = min(run.evaluations + run.stride, run.limit)


@inline
def _place(run: Run, x: Vector) -> bool:
    """Set z, the point as the formula sees it, and say whether x is in the box."""
    inside = _shift(vector_at(run.z, run.dim), x, vector_at(run.shift, run.dim), *box(run))
    if run.n_discrete | run.rotation:
        _transform(run)
    return inside


@disjoint
def _shift(z: Vector, x: Vector, shift: Vector, lower: Vector, upper: Vector) -> bool:
    inside = True
    for j in range(len(z)):
        inside &= (lower[j] <= x[j]) & (x[j] <= upper[j])  # false for NaN
        z[j] = x[j] - shift[j]
    return inside


@kernel
def _transform(run: Run) -> None:
    z = vector_at(run.z, run.dim)
    _snap(run, z)
    if run.rotation:
        unrotated = vector_at(run.work, run.dim)
        copy(unrotated, z)
        row_times(z, unrotated, array_at(run.rotation, (run.dim, run.dim), 0.0))


@kernel
def _snap(run: Run, x: Vector) -> None:
    """Rule 6: a discrete variable takes the nearest allowed value, the lower one on a tie."""
    index = array_at(run.discrete_index, (run.n_discrete,), 0)
    start = array_at(run.discrete_start, (run.n_discrete + 1,), 0)
    values = vector_at(run.discrete_values, start[run.n_discrete])
    for k in range(run.n_discrete):
        value, low, high = x[index[k]], start[k], start[k + 1] - 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if values[middle] <= value else (low, middle)
        if not math.isnan(value):
            x[index[k]] = values[low if value - values[low] <= values[high] - value else high]


@inline
def _measure(run: Run) -> float:
    """The problem's own f at z. Its constraints go to `constraint_values`."""
    if run.formula:
        z, data = vector_at(run.z, run.dim), vector_at(run.data, run.n_data)
        return call_formula(run.formula, z, data, constraint_values(run))
    return _measure_in_python(run)


@kernel
def _measure_in_python(run: Run) -> float:
    point, elements = new_ndarray(run.dim)  # the function may keep it or change it
    copy(vector_at(elements, run.dim), vector_at(run.z, run.dim))
    value = call_python(run.python_objective, point)
    return take_float(value if is_float(value) else call_python(run.python_float, value))


@inline
def _judge(run: Run, x: Vector, inside: bool, own_f: float) -> float:
    f = run.sense * own_f  # rule 2: the task minimises
    violation = _violation(run) if run.n_ineq + run.n_eq else 0.0
    seen = f + _noise(run) if run.noise else f
    if not inside:  # rule 5
        run.out_of_bounds += 1
        inside = run.accept_outside != 0 and _all_finite(x)
    if not (math.isfinite(f) and violation < math.inf):  # rule 4: never the result
        run.non_finite += 1
        violation = math.inf
    elif inside and (
        violation < run.best_violation or (violation == 0.0 and seen < run.best_seen)
    ):  # rule 4: feasible first, then by f or by violation; the earlier point keeps a tie
        _record(run, x, f, seen, violation)
    run.violation = violation
    return seen


@inline
def _violation(run: Run) -> float:
    """ΣG + ΣH, with G = max(0, g), and H = |h| where |h| > δ. NaN if a value is not finite."""
    values = constraint_values(run)
    total = poison = 0.0
    for k in range(len(values)):
        total += _excess(run, values, k)
        poison += 0.0 * values[k]
    return total + poison


@inline
def _excess(run: Run, values: Vector, k: int) -> float:
    size, allowed = (values[k], 0.0) if k < run.n_ineq else (abs(values[k]), run.tolerance)
    return size if size > allowed else 0.0


@kernel
def _noise(run: Run) -> float:
    """Rule 6: N(0, s²) from a stream of its own, so an optimiser's draws do not shift it."""
    key, k = run.noise_key, 2 * run.evaluations
    u, v = as_uniform(splitmix(key, k)), as_uniform(splitmix(key, k + 1))
    return run.noise * normal_pair(u, v)[0]


@summing
def _all_finite(x: Vector) -> bool:
    poison = 0.0
    for j in range(len(x)):
        poison += 0.0 * x[j]
    return poison == 0.0


@kernel
def _record(run: Run, x: Vector, f: float, seen: float, violation: float) -> None:
    """Make this point the result, at its true value, and add a row to the trace."""
    run.best_seen, run.best_violation = seen, violation
    best_x = vector_at(run.best_x, run.dim)
    copy(best_x, x)
    if run.n_discrete:
        _snap(run, best_x)
    row = vector_at(run.trace + 8 * run.traced * run.trace_width, run.trace_width)
    row[0], row[1], row[2] = run.evaluations, run.sense * f, violation
    if len(row) > 3:
        values = constraint_values(run)
        row[3] = row[4] = row[5] = row[6] = 0.0
        for k in range(len(values)):
            excess = _excess(run, values, k)
            row[3] += excess > 0.0
            row[4] += excess > 1.0  # the c triple, counted cumulatively
            row[5] += excess > 0.01
            row[6] += excess > 0.0001
    run.traced += 1
    if violation == 0.0:
        run.first_feasible = run.first_feasible or run.evaluations
        if f - run.f_star <= run.stop_at:
            run.limit = run.pause_at = run.evaluations
    if run.traced == run.trace_rows:
        run.pause_at = 0


@kernel
def submit_apart(run: Run, x: Vector) -> float:
    """`submit` as a call, for places where its speed is not worth its compile time."""
    return submit(run, x)


# What Python calls. Each takes the address of the state.


@entry(types.float64(types.intp, VECTOR))
def submit_point(address: int, x: Vector) -> float:
    return submit_apart(run_at(address), x)


@entry(types.void(types.intp, MATRIX, VECTOR))
def submit_rows(address: int, x: Matrix, f: Vector) -> None:
    run = run_at(address)
    for i in range(len(x)):
        f[i] = submit_apart(run, x[i])


@entry(types.void(types.intp, MATRIX, MATRIX, types.boolean))
def tabulate(address: int, x: Matrix, table: Matrix, measured: bool) -> None:
    """Fill a row of f, violation, g and h for each point. If `measured`, f, g and h are given."""
    run = run_at(address)
    for i in range(len(x)):
        row = table[i]
        if measured:
            _charge(run)
            copy(constraint_values(run), row[2:])
            row[0] = _judge(run, x[i], _place(run, x[i]), row[0])
        else:
            row[0] = submit_apart(run, x[i])
            copy(row[2:], constraint_values(run))
        row[1] = run.violation


@entry(types.void(types.intp, MATRIX))
def snap_rows(address: int, x: Matrix) -> None:
    for i in range(len(x)):
        _snap(run_at(address), x[i])
