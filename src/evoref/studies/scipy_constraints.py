"""SciPy's forms of constraint, as the inequalities and equalities of a `Problem`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint

from evoref.core.functions import Function
from evoref.core.state import Vector
from evoref.errors import EvorefError


def merged(
    constraints: Any, inequalities: Function | None, equalities: Function | None, vectorized: bool
) -> tuple[Function | None, Function | None]:
    """One function for all of g ≤ 0 and one for all of h = 0; None where there are none."""
    given = constraints if isinstance(constraints, list | tuple) else [constraints]
    ranges = [_as_range(constraint) for constraint in given if constraint is not None]
    if not ranges:
        return inequalities, equalities
    if vectorized:
        raise EvorefError(
            "With vectorized=True, give constraints as inequalities= and equalities=."
        )
    g = [_excesses(*limits) for limits in ranges if np.any(limits[1] != limits[2])]
    h = [_residuals(*limits) for limits in ranges if np.any(limits[1] == limits[2])]
    return _joined(inequalities, *g), _joined(equalities, *h)


def _as_range(constraint: Any) -> tuple[Function, Vector, Vector]:
    """A function, and the lowest and highest values that it may take."""
    if isinstance(constraint, Mapping) and constraint.get("type") in ("eq", "ineq"):
        upper = 0.0 if constraint["type"] == "eq" else np.inf  # SciPy's "ineq" is fun(x) ≥ 0
        fun, args = constraint.get("fun"), constraint.get("args", ())
        if callable(fun):
            return lambda x: fun(x, *args), np.zeros(1), np.full(1, upper)
    elif isinstance(constraint, NonlinearConstraint):
        return constraint.fun, np.atleast_1d(constraint.lb), np.atleast_1d(constraint.ub)
    elif isinstance(constraint, LinearConstraint):
        return constraint.A.dot, constraint.lb, constraint.ub
    elif isinstance(constraint, Bounds):
        return np.copy, constraint.lb, constraint.ub
    raise EvorefError(
        "constraints takes SciPy's NonlinearConstraint, LinearConstraint or dict of type and fun, "
        f"not {constraint!r}. A function that must be ≤ 0 goes in inequalities=."
    )


def _excesses(function: Function, lower: Vector, upper: Vector) -> Function:
    def excesses(x: Vector) -> Vector:
        value, low, high = np.broadcast_arrays(np.ravel(function(x)), lower, upper)
        below, above = (np.isfinite(limit) & (low != high) for limit in (low, high))
        return np.concatenate([low[below] - value[below], value[above] - high[above]])

    return excesses


def _residuals(function: Function, lower: Vector, upper: Vector) -> Function:
    def residuals(x: Vector) -> Vector:
        value, low, high = np.broadcast_arrays(np.ravel(function(x)), lower, upper)
        return value[low == high] - low[low == high]

    return residuals


def _joined(*functions: Function | None) -> Function | None:
    present = [function for function in functions if function is not None]
    if not present:
        return None
    return lambda x: np.concatenate([np.ravel(function(x.copy())) for function in present])
