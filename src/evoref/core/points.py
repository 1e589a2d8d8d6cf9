"""Points on their way in, and evaluations on their way out."""

from typing import Any, NamedTuple, cast

import numpy as np

from evoref.core.state import Matrix, Vector
from evoref.errors import EvorefError


class Evaluation(NamedTuple):
    """Of one point, or of rows of points, when each field has one more axis."""

    f: Any
    g: Any  # inequalities: satisfied where g ≤ 0
    h: Any  # equalities, signed: satisfied where |h| ≤ the problem's tolerance
    violation: Any  # ΣG + ΣH; inf where f or a constraint is not finite
    feasible: Any

    @classmethod
    def from_table(cls, table: Matrix, n_ineq: int, single: bool) -> "Evaluation":
        """From rows of f, violation, g and h."""
        if single:
            row, violation = table[0], table.item(1)
            g, h = row[2 : 2 + n_ineq], row[2 + n_ineq :]
            return cls(table.item(0), g, h, violation, violation == 0)
        g, h = table[:, 2 : 2 + n_ineq], table[:, 2 + n_ineq :]
        return cls(table[:, 0], g, h, table[:, 1], table[:, 1] == 0)


def real_array(value: object, what: str) -> np.ndarray:
    """`value` as C-ordered doubles. Text, None and complex numbers are refused, not coerced."""
    try:
        if isinstance(value, np.ndarray) and hasattr(value, "filled"):  # masked means undefined
            value = cast(Any, value).astype(np.float64).filled(np.nan)
        array = np.ascontiguousarray(value)
        if array.dtype.kind == "O" and all(hasattr(v, "__float__") for v in array.flat):
            return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise EvorefError(f"{what} must be real numbers in rows of one length: {error}") from None
    if array.dtype.kind not in "fiub":
        raise EvorefError(f"{what} must be real numbers, not {value!r:.80}.")
    return array.astype(np.float64, copy=False)


def as_point(x: object, dim: int, what: str) -> Vector:
    point = real_array(x, what)
    if point.shape != (dim,):
        raise EvorefError(f"{what} must have {dim} coordinates, but has shape {point.shape}.")
    return point.copy()


def as_rows(x: object, dim: int) -> tuple[Matrix, bool]:
    """Rows of points, and whether `x` was a single point."""
    rows = real_array(x, "A point")
    if rows.ndim > 2 or rows.shape[-1] != dim:
        raise EvorefError(
            f"Expected a point of {dim} coordinates, or rows of shape (n, {dim}), "
            f"but got shape {rows.shape}."
        )
    return (rows[None], True) if rows.ndim == 1 else (rows, False)
