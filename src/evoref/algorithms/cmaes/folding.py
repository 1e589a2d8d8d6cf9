"""pycma's bound map T: the identity inside the box, quadratic near a bound, mirrored beyond."""

import math

import numpy as np

from evoref.core.jit import inline, kernel
from evoref.core.maths import clip
from evoref.core.state import Run, Vector, box


@inline
def _margins(low: float, high: float) -> tuple[float, float]:
    half = (high - low) / 2
    return min(half, 0.05 * max(1.0, abs(low))), min(half, 0.05 * max(1.0, abs(high)))


@kernel
def set_interior(run: Run, start: Vector, end: Vector) -> None:
    """The part of the box where T is the identity."""
    lower, upper = box(run)
    for j in range(run.dim):
        a, b = _margins(lower[j], upper[j])
        start[j], end[j] = lower[j] + a, upper[j] - b


@kernel
def fold(run: Run, x: Vector) -> None:
    """x ← T(x)"""
    lower, upper = box(run)
    for j in range(len(x)):
        low, high, z = lower[j], upper[j], x[j]
        a, b = _margins(low, high)
        left, span = low - a, high + b - (low - a)
        phase = (z - left) / (2 * span)
        mirrored = left + 2 * span * abs(phase - np.rint(phase))
        z = z if (left <= z) & (z <= high + b) else mirrored
        near_low = z < low + a
        edge, margin = (low, a) if near_low else (high, -b)
        bent = edge + (z - edge + margin) ** 2 / (4 * margin)
        z = bent if near_low | (z > high - b) else z
        x[j] = clip(z, low, high) if z == z else low  # NaN where the box has no width


@kernel
def unfold(run: Run, x: Vector) -> None:
    """x ← T⁻¹(x), for the nearest point of the box."""
    lower, upper = box(run)
    for j in range(len(x)):
        low, high = lower[j], upper[j]
        (a, b), z = _margins(low, high), clip(x[j], low, high)
        if z < low + a:
            z = low - a + 2 * math.sqrt(a * (z - low))
        elif z > high - b:
            z = high + b - 2 * math.sqrt(b * (high - z))
        x[j] = z
