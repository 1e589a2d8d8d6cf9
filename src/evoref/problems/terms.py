"""Small pieces that the formulas of the constrained suites share."""

from evoref.core.jit import inline, summing
from evoref.core.maths import clip
from evoref.core.state import Vector


@inline
def put(c: Vector, values: tuple[float, ...]) -> None:
    """Write constraint values to the front of c."""
    for k in range(len(values)):
        c[k] = values[k]


@summing
def total(z: Vector) -> float:
    """Σ zᵢ"""
    result = 0.0
    for i in range(len(z)):
        result += z[i]
    return result


@summing
def product(z: Vector) -> float:
    """Π zᵢ, kept finite: in hundreds of dimensions it overflows at points that are feasible."""
    result = 1.0
    for i in range(len(z)):
        result *= z[i]
    return clip(result, -1e300, 1e300)
