"""Checks of the numbers that users pass to an analysis."""

import math
from numbers import Real

from evoref.errors import EvorefError


def number(what: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a finite float in low..high."""
    if isinstance(value, Real) and not isinstance(value, bool):
        if math.isfinite(value) and low <= float(value) <= high:
            return float(value)
    span = f" from {low:g}" * (low > -math.inf) + f" to {high:g}" * (high < math.inf)
    raise EvorefError(f"{what} must be a finite number{span}, not {value!r}.")
