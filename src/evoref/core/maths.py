"""Elementary functions as polynomials. Unlike calls of the C library, their loops vectorise."""

import math

import numpy as np

from evoref.core.jit import disjoint, inline, summing
from evoref.core.native import bits_of, float_of
from evoref.core.state import Matrix, Vector

# Taylor coefficients, the highest power first; each has an even number.
_SIN_PI = tuple(
    (-1) ** k * math.pi ** (2 * k + 1) / math.factorial(2 * k + 1) for k in range(9, -1, -1)
)
_EXP = tuple(1 / math.factorial(k) for k in range(11, -1, -1))
_EXPM1 = tuple(1 / math.factorial(k) for k in range(12, 0, -1))
_ATANH = tuple(1 / (2 * k + 1) for k in range(9, -1, -1))
_ATAN = tuple((-1) ** k / (2 * k + 1) for k in range(19, -1, -1))
_LN2, _SQRT_HALF_BITS = math.log(2), int(np.float64(math.sqrt(0.5)).view(np.int64))
_ROUNDER = 1.5 * 2.0**52  # adding it leaves the nearest integer in a float's low bits
_ROUNDER_BITS = int(np.float64(_ROUNDER).view(np.int64))


@inline
def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    """Horner's rule on the odd and the even terms apart: two short chains run side by side."""
    square, first, second = x * x, coefficients[0], coefficients[1]
    for k in range(2, len(coefficients), 2):
        first, second = first * square + coefficients[k], second * square + coefficients[k + 1]
    return first * x + second


@inline
def cos_2pi(z: float) -> float:
    """cos 2πz = 1 − 2 sin²(πr), with r = z − rint(z) exact. It errs by under 2e-15."""
    sine = _sin_pi(z - np.rint(z))
    return 1.0 - 2.0 * sine * sine


@inline
def _sin_pi(r: float) -> float:
    """sin πr for |r| ≤ ½."""
    return r * _polynomial(_SIN_PI, r * r)


@inline
def tan_pi(r: float) -> float:
    """tan πr for |r| ≤ ½. At the ends it is ±1.6e16, as the C library's is."""
    return _sin_pi(r) / max(_sin_pi(0.5 - abs(r)), 6.123233995736766e-17)


@inline
def arctan(x: float) -> float:
    """Reduced to |t| ≤ tan π/8 by turning through 0, π/4 or π/2."""
    a = abs(x)
    angle, top, bottom = math.pi / 4, a - 1.0, a + 1.0
    if a < math.sqrt(2) - 1:
        angle, top, bottom = 0.0, a, 1.0
    if a > math.sqrt(2) + 1:
        angle, top, bottom = math.pi / 2, -1.0, a
    t = top / bottom
    return math.copysign(angle + t * _polynomial(_ATAN, t * t), x)


@inline
def log(x: float) -> float:
    """ln x for a normal, positive x = 2ᵏm: k ln 2 + 2 atanh((m − 1)/(m + 1)). ln 0 gives −709."""
    k = (bits_of(x) - _SQRT_HALF_BITS) >> 52
    m = float_of(bits_of(x) - (k << 52))
    s = (m - 1.0) / (m + 1.0)
    return (float_of(k + _ROUNDER_BITS) - _ROUNDER) * _LN2 + 2.0 * s * _polynomial(_ATANH, s * s)


@inline
def exp(x: float) -> float:
    """eˣ = 2ᵏeʳ, with x held within ±708, where the result is a normal float."""
    x = clip(x, -708.0, 708.0)
    rounded = x * (1 / _LN2) + _ROUNDER
    r = x - (rounded - _ROUNDER) * _LN2
    return _polynomial(_EXP, r) * float_of((bits_of(rounded) + 1023) << 52)


@inline
def expm1(x: float) -> float:
    """eˣ − 1, with all its digits near 0."""
    return x * _polynomial(_EXPM1, x) if abs(x) < 0.3 else exp(x) - 1.0


@inline
def power(x: float, p: float) -> float:
    """xᵖ for x > 0, to about 1e-14 relative; 0 for x ≤ 0."""
    return exp(p * log(x)) if x > 0.0 else 0.0


@inline
def clip(x: float, low: float, high: float) -> float:
    x = low if x < low else x
    return high if x > high else x


@summing
def dot(a: Vector, b: Vector) -> float:
    total = 0.0
    for j in range(len(a)):
        total += a[j] * b[j]
    return total


@disjoint
def row_times(out: Vector, v: Vector, m: Matrix) -> None:
    """out = v M, for the row vector v. Four rows a pass save loads and stores of `out`."""
    for j in range(len(out)):
        out[j] = 0.0
    whole = len(v) - len(v) % 4
    for i in range(0, whole, 4):
        a, b, c, d = m[i], m[i + 1], m[i + 2], m[i + 3]
        va, vb, vc, vd = v[i], v[i + 1], v[i + 2], v[i + 3]
        for j in range(len(out)):
            out[j] += va * a[j] + vb * b[j] + vc * c[j] + vd * d[j]
    for i in range(whole, len(v)):
        a, va = m[i], v[i]
        for j in range(len(out)):
            out[j] += va * a[j]


@inline
def sortable(x: float) -> int:
    """An integer that sorts as the float does."""
    bits = bits_of(x + 0.0)  # −0.0 equals 0.0
    return bits ^ ((bits >> 63) & 0x7FFFFFFFFFFFFFFF)
