"""Gradient-based mutation (Takahama and Sakai, 2006): Newton steps towards the constraints.

The Jacobian comes from forward differences, so a step is charged n + 1 evaluations.
"""

import math
from typing import NamedTuple

from evoref.algorithms.operators.epsilon import measure_apart
from evoref.algorithms.operators.linear import least_squares
from evoref.algorithms.operators.ordering import Score
from evoref.algorithms.parameters import count
from evoref.core.jit import inline, kernel
from evoref.core.maths import clip
from evoref.core.state import Indices, Matrix, Run, Vector, box, constraint_values
from evoref.core.workspace import indices, matrix, vector

GRADIENT_STEPS = count(3, "the most gradient steps R_g on one trial", 0)


class Newton(NamedTuple):
    """The arrays of a step."""

    rows: Indices  # the constraints that it aims at
    before: Vector  # their values at the point
    residual: Vector  # r, and then J⁺r
    slopes: Matrix  # Jᵀ
    pivots: Indices
    work: Vector


@kernel
def new_newton(run: Run, m: int) -> Newton:
    """Room for steps on up to m constraints."""
    n = run.dim
    residual, work = vector(run, max(m, n)), vector(run, 40 * (n + 1))
    return Newton(
        indices(run, m), vector(run, m), residual, matrix(run, n, m), indices(run, n), work
    )


@kernel
def aim(run: Run, newton: Newton, only_violated: bool) -> int:
    """Set r from the point that was evaluated last, and give its length.

    r lists the violated g, and all h or only the violated ones. In the second case the authors'
    code moves an h by δ towards 0, but only if it has left out an earlier constraint.
    """
    values, m = constraint_values(run), 0
    for k in range(len(values)):
        value, optional = values[k], only_violated and k >= run.n_ineq
        if value > 0.0 if k < run.n_ineq else not optional or abs(value) > run.tolerance:
            slack = run.tolerance if optional and m < k else 0.0
            newton.rows[m], newton.before[m] = k, value
            newton.residual[m] = value - math.copysign(slack, value)
            m += 1
    return m


@kernel
def step(run: Run, newton: Newton, m: int, u: Vector, least: float, relative: float) -> Score:
    """u ← u − J⁺r, clipped to the box. Differences are max(least, relative |uⱼ|) long."""
    lower, upper = box(run)
    n, change = len(u), newton.residual
    for j in range(n):
        length = min(max(least, relative * abs(u[j])), (upper[j] - lower[j]) / 2)
        _differentiate(run, newton, m, u, j, length if u[j] + length <= upper[j] else -length)
    least_squares(newton.slopes, m, change, newton.work, newton.pivots)
    for j in range(n):
        if math.isfinite(change[j]):
            u[j] = clip(u[j] - change[j], lower[j], upper[j])
    return measure_apart(run, u)


@inline
def _differentiate(run: Run, newton: Newton, m: int, u: Vector, j: int, length: float) -> None:
    """Column j of J. It is 0 for a fixed variable, and where a constraint is undefined."""
    column, values, own = newton.slopes[j], constraint_values(run), u[j]
    u[j] = max(own + length, box(run)[0][j])
    length = u[j] - own  # as it was rounded
    if length != 0.0:
        measure_apart(run, u)
    u[j] = own
    for k in range(m):
        slope = (values[newton.rows[k]] - newton.before[k]) / length
        column[k] = slope if math.isfinite(slope) else 0.0
