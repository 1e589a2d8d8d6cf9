"""CEC 2006, g01 to g15."""

import math

import numpy as np

from evoref.core.functions import formula
from evoref.core.jit import summing
from evoref.core.maths import clip, cos_2pi, dot
from evoref.core.state import Vector
from evoref.problems.terms import product, put, total

_G14_C = np.array(
    [-6.089, -17.164, -34.054, -5.914, -24.721, -14.986, -24.1, -10.708, -26.662, -22.179]
)


@formula
def g01(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, _ = x
    c[0] = 2 * x1 + 2 * x2 + x10 + x11 - 10
    c[1] = 2 * x1 + 2 * x3 + x10 + x12 - 10
    c[2] = 2 * x2 + 2 * x3 + x11 + x12 - 10
    put(c[3:], (x10 - 8 * x1, x11 - 8 * x2, x12 - 8 * x3))
    put(c[6:], (x10 - 2 * x4 - x5, x11 - 2 * x6 - x7, x12 - 2 * x8 - x9))
    return 5 * (x1 + x2 + x3 + x4) - 5 * (x1**2 + x2**2 + x3**2 + x4**2) - total(x[4:])


@summing
def _bump(x: Vector) -> float:
    """−|Σ cos⁴xᵢ − 2 Π cos²xᵢ| / √(Σ i xᵢ²)"""
    fourths, squares, weighted = 0.0, 1.0, 0.0
    for i in range(len(x)):
        square = cos_2pi(x[i] * (0.5 / math.pi)) ** 2
        fourths += square * square
        squares *= square
        weighted += (i + 1.0) * x[i] * x[i]
    return -abs(fourths - 2 * squares) / math.sqrt(weighted)


@formula
def g02(x: Vector, data: Vector, c: Vector) -> float:
    put(c, (0.75 - product(x), total(x) - 7.5 * len(x)))
    return _bump(x)


@formula
def g03(x: Vector, data: Vector, c: Vector) -> float:
    c[0] = dot(x, x) - 1
    return -1e5 * product(x)  # (√n)ⁿ at n = 10


@formula
def g04(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5 = x
    u = 85.334407 + 0.0056858 * x2 * x5 + 0.0006262 * x1 * x4 - 0.0022053 * x3 * x5
    v = 80.51249 + 0.0071317 * x2 * x5 + 0.0029955 * x1 * x2 + 0.0021813 * x3**2
    w = 9.300961 + 0.0047026 * x3 * x5 + 0.0012547 * x1 * x3 + 0.0019085 * x3 * x4
    put(c, (u - 92, -u, v - 110, 90 - v, w - 25, 20 - w))
    return 5.3578547 * x3**2 + 0.8356891 * x1 * x5 + 37.293239 * x1 - 40792.141


@formula
def g05(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4 = x
    put(c, (x3 - x4 - 0.55, x4 - x3 - 0.55))
    c[2] = 1000 * math.sin(-x3 - 0.25) + 1000 * math.sin(-x4 - 0.25) + 894.8 - x1
    c[3] = 1000 * math.sin(x3 - 0.25) + 1000 * math.sin(x3 - x4 - 0.25) + 894.8 - x2
    c[4] = 1000 * math.sin(x4 - 0.25) + 1000 * math.sin(x4 - x3 - 0.25) + 1294.8
    return 3 * x1 + 0.000001 * x1**3 + 2 * x2 + (0.000002 / 3) * x2**3


@formula
def g06(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x
    put(c, (100 - (x1 - 5) ** 2 - (x2 - 5) ** 2, (x1 - 6) ** 2 + (x2 - 5) ** 2 - 82.81))
    return (x1 - 10) ** 3 + (x2 - 20) ** 3


@formula
def g07(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7, x8, x9, x10 = x
    c[0] = -105 + 4 * x1 + 5 * x2 - 3 * x7 + 9 * x8
    c[1] = 10 * x1 - 8 * x2 - 17 * x7 + 2 * x8
    c[2] = -8 * x1 + 2 * x2 + 5 * x9 - 2 * x10 - 12
    c[3] = 3 * (x1 - 2) ** 2 + 4 * (x2 - 3) ** 2 + 2 * x3**2 - 7 * x4 - 120
    c[4] = 5 * x1**2 + 8 * x2 + (x3 - 6) ** 2 - 2 * x4 - 40
    c[5] = x1**2 + 2 * (x2 - 2) ** 2 - 2 * x1 * x2 + 14 * x5 - 6 * x6
    c[6] = 0.5 * (x1 - 8) ** 2 + 2 * (x2 - 4) ** 2 + 3 * x5**2 - x6 - 30
    c[7] = -3 * x1 + 6 * x2 + 12 * (x9 - 8) ** 2 - 7 * x10
    f = x1**2 + x2**2 + x1 * x2 - 14 * x1 - 16 * x2 + (x3 - 10) ** 2 + 4 * (x4 - 5) ** 2
    f += (x5 - 3) ** 2 + 2 * (x6 - 1) ** 2 + 5 * x7**2 + 7 * (x8 - 11) ** 2
    return f + 2 * (x9 - 10) ** 2 + (x10 - 7) ** 2 + 45


@formula
def g08(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x
    put(c, (x1**2 - x2 + 1, 1 - x1 + (x2 - 4) ** 2))
    return -(math.sin(2 * math.pi * x1) ** 3) * math.sin(2 * math.pi * x2) / (x1**3 * (x1 + x2))


@formula
def g09(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7 = x
    c[0] = -127 + 2 * x1**2 + 3 * x2**4 + x3 + 4 * x4**2 + 5 * x5
    c[1] = -282 + 7 * x1 + 3 * x2 + 10 * x3**2 + x4 - x5
    c[2] = -196 + 23 * x1 + x2**2 + 6 * x6**2 - 8 * x7
    c[3] = 4 * x1**2 + x2**2 - 3 * x1 * x2 + 2 * x3**2 + 5 * x6 - 11 * x7
    f = (x1 - 10) ** 2 + 5 * (x2 - 12) ** 2 + x3**4 + 3 * (x4 - 11) ** 2 + 10 * x5**6
    return f + 7 * x6**2 + x7**4 - 4 * x6 * x7 - 10 * x6 - 8 * x7


@formula
def g10(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7, x8 = x
    put(c, (0.0025 * (x4 + x6) - 1, 0.0025 * (x5 + x7 - x4) - 1, 0.01 * (x8 - x5) - 1))
    c[3] = -x1 * x6 + 833.33252 * x4 + 100 * x1 - 83333.333
    c[4] = -x2 * x7 + 1250 * x5 + x2 * x4 - 1250 * x4
    c[5] = -x3 * x8 + 1250000 + x3 * x5 - 2500 * x5
    return x1 + x2 + x3


@formula
def g11(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x
    c[0] = x2 - x1**2
    return x1**2 + (x2 - 1) ** 2


@formula
def g12(x: Vector, data: Vector, c: Vector) -> float:
    """The nearest of the 729 centres {1, …, 9}³ is found coordinate by coordinate."""
    to_ball = to_middle = 0.0
    for i in range(3):
        to_ball += (x[i] - clip(np.rint(x[i]), 1.0, 9.0)) ** 2
        to_middle += (x[i] - 5) ** 2
    c[0] = to_ball - 0.0625
    return -(100 - to_middle) / 100


@formula
def g13(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5 = x
    put(c, (dot(x, x) - 10, x2 * x3 - 5 * x4 * x5, x1**3 + x2**3 + 1))
    return math.exp(x1 * x2 * x3 * x4 * x5)


@formula
def g14(x: Vector, data: Vector, c: Vector) -> float:
    """Σ xᵢ (cᵢ + ln(xᵢ / Σx)). As in the official code, it is NaN where a coordinate is 0."""
    x1, x2, x3, x4, x5, x6, x7, x8, x9, x10 = x
    c[0] = x1 + 2 * x2 + 2 * x3 + x6 + x10 - 2
    c[1] = x4 + 2 * x5 + x6 + x7 - 1
    c[2] = x3 + x7 + x8 + 2 * x9 + x10 - 1
    s, f = total(x), 0.0
    for i in range(10):
        f += x[i] * (_G14_C[i] + math.log(x[i] / s))
    return f


@formula
def g15(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3 = x
    put(c, (x1**2 + x2**2 + x3**2 - 25, 8 * x1 + 14 * x2 + 7 * x3 - 56))
    return 1000 - x1**2 - 2 * x2**2 - x3**2 - x1 * x2 - x1 * x3
