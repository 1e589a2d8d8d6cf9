"""CEC 2006, g16 to g24."""

import math

import numpy as np

from evoref.core.functions import formula
from evoref.core.maths import dot
from evoref.core.state import Vector
from evoref.problems.terms import put, total

# fmt: off
_G16_LOW = np.array([
    213.1, 17.505, 11.275, 214.228, 7.458, 0.961, 1.612, 0.146, 107.99, 922.693, 926.832, 18.766,
    1072.163, 8961.448, 0.063, 71084.33, 2802713,
])
_G16_HIGH = np.array([
    405.23, 1053.6667, 35.03, 665.585, 584.463, 265.916, 7.046, 0.222, 273.366, 1286.105, 1444.046,
    537.141, 3247.039, 26844.086, 0.386, 140000, 12146108,
])
_G19_A = np.array([  # a row for each constraint
    [-16, 0, -3.5, 0, 0, 2, -1, -1, 1, 1],
    [2, -2, 0, -2, -9, 0, -1, -2, 2, 1],
    [0, 0, 2, 0, -2, -4, -1, -3, 3, 1],
    [1, 0.4, 0, -4, 1, 0, -1, -2, 4, 1],
    [0, 2, 0, -1, -2.8, 0, -1, -1, 5, 1],
])
_G19_B = np.array([-40, -2, -0.25, -4, -4, -1, -40, -60, 5, 1])
_G19_C = np.array([  # symmetric
    [30.0, -20, -10, 32, -10],
    [-20, 39, -6, -31, 32],
    [-10, -6, 10, -6, -10],
    [32, -31, -6, 39, -20],
    [-10, 32, -10, -20, 30],
])
_G19_D, _G19_E = np.array([4.0, 8, 10, 6, 2]), np.array([-15.0, -27, -36, -18, -12])
_G20_A = np.array([0.0693, 0.0577, 0.05, 0.2, 0.26, 0.55, 0.06, 0.1, 0.12, 0.18, 0.1, 0.09])
_G20_OVER_B = 1 / np.array([
    44.094, 58.12, 58.12, 137.4, 120.9, 170.9, 62.501, 84.94, 133.425, 82.507, 46.07, 60.097,
])
_G20_C = np.array([123.7, 31.7, 45.7, 14.7, 84.7, 27.7, 49.7, 7.1, 2.1, 17.7, 0.85, 0.64])
_G20_OVER_D = 1 / np.array([
    31.244, 36.12, 34.784, 92.7, 82.7, 91.6, 56.708, 82.7, 80.8, 64.517, 49.4, 49.1,
])
_G20_E = np.array([0.1, 0.3, 0.4, 0.3, 0.6, 0.3])
# fmt: on


@formula
def g16(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5 = x
    y1 = x2 + x3 + 41.6
    y2 = 12.5 / (0.024 * x4 - 4.62) + 12
    c2 = 0.0003535 * x1**2 + 0.5311 * x1 + 0.08705 * y2 * x1
    y3 = c2 / (0.052 * x1 + 78 + 0.002377 * y2 * x1)
    y4 = 19 * y3
    c4 = 0.04782 * (x1 - y3) + 0.1956 * (x1 - y3) ** 2 / x2 + 0.6376 * y4 + 1.594 * y3
    y5 = (x1 - y3 - y4) * (0.95 - c4 / (100 * x2))
    y6 = x1 - y5 - y4 - y3
    c8 = 0.995 * (y5 + y4)
    y7, y8 = c8 / y1, c8 / 3798
    y9 = 96.82 / (y7 - 0.0663 * y7 / y8 - 0.3153) + 0.321 * y1
    y10 = 1.29 * y5 + 1.258 * y4 + 2.29 * y3 + 1.71 * y6
    y11 = 1.71 * x1 - 0.452 * y4 + 0.58 * y3
    c12 = 0.995 * y10 + 1998
    y12 = 12.3 / 752.3 * x1 + (1.75 * y2) * (0.995 * x1) / c12
    y13 = c12 - 1.75 * y2
    y14 = 3623 + 64.4 * x2 + 58.4 * x3 + 146312 / (y9 + x5)
    y15 = y13 / (0.995 * y10 + 60.8 * x2 + 48 * x4 - 0.1121 * y14 - 5095)
    y16 = 148000 - 331000 * y15 + 40 * y13 - 61 * y15 * y13
    y17 = 14130000 - 1328 * y10 - 531 * y11 + (2324 * y10 - 28740000 * y2) / c12
    put(c, (0.28 / 0.72 * y5 - y4, x3 - 1.5 * x2, 3496 * y2 / c12 - 21))
    c[3] = 110.6 + y1 - 62212 / (y9 + x5)
    y = (y1, y2, y3, y4, y5, y6, y7, y8, y9, y10, y11, y12, y13, y14, y15, y16, y17)
    for k in range(17):
        c[4 + 2 * k], c[5 + 2 * k] = _G16_LOW[k] - y[k], y[k] - _G16_HIGH[k]
    f = 0.000117 * y14 + 0.1365 + 0.00002358 * y13 + 0.000001502 * y16 + 0.0321 * y12
    f += 0.004324 * y5 + 0.0001 * (y13 / y15 - y13 / 0.52) / (1.104 - 0.72 * y15)
    return f + 37.48 * y2 / c12 - 0.0000005843 * y17


@formula
def g17(x: Vector, data: Vector, c: Vector) -> float:
    """The official code prices a₁ and a₂, the report x₁ and x₂. The official f* is the code's."""
    x1, x2, x3, x4, x5, x6 = x
    real, imaginary = 0.90798 * math.cos(1.47588), 0.90798 * math.sin(1.47588)
    a1 = 300 - (x3 * x4 * math.cos(1.48477 - x6) - real * x3**2) / 131.078
    a2 = -(x3 * x4 * math.cos(1.48477 + x6) - real * x4**2) / 131.078
    a3 = -(x3 * x4 * math.sin(1.48477 + x6) - imaginary * x4**2) / 131.078
    a4 = 200 - (x3 * x4 * math.sin(1.48477 - x6) - imaginary * x3**2) / 131.078
    put(c, (a1 - x1, a2 - x2, a3 - x5, a4))
    return (30 if x1 < 300 else 31) * a1 + (28 if x2 < 100 else 29 if x2 < 200 else 30) * a2


@formula
def g18(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7, x8, x9 = x
    put(c, (x3**2 + x4**2 - 1, x9**2 - 1, x5**2 + x6**2 - 1, x1**2 + (x2 - x9) ** 2 - 1))
    put(c[4:], ((x1 - x5) ** 2 + (x2 - x6) ** 2 - 1, (x1 - x7) ** 2 + (x2 - x8) ** 2 - 1))
    put(c[6:], ((x3 - x5) ** 2 + (x4 - x6) ** 2 - 1, (x3 - x7) ** 2 + (x4 - x8) ** 2 - 1))
    put(c[8:], (x7**2 + (x8 - x9) ** 2 - 1, x2 * x3 - x1 * x4, -x3 * x9, x5 * x9))
    c[12] = x6 * x7 - x5 * x8
    return -0.5 * (x1 * x4 - x2 * x3 + x3 * x9 - x5 * x9 + x5 * x8 - x6 * x7)


@formula
def g19(x: Vector, data: Vector, c: Vector) -> float:
    u, f = x[10:], -dot(_G19_B, x)
    for j in range(5):
        coupling = dot(_G19_C[j], u)
        c[j] = -2 * coupling - 3 * _G19_D[j] * u[j] ** 2 - _G19_E[j] + dot(_G19_A[j], x)
        f += coupling * u[j] + 2 * _G19_D[j] * u[j] ** 3
    return f


@formula
def g20(x: Vector, data: Vector, c: Vector) -> float:
    front, back = x[:12], x[12:]
    s, p, q = total(x), dot(_G20_OVER_B, front), dot(_G20_OVER_B, back)
    for i in range(6):
        k = i if i < 3 else i + 3
        c[i] = (front[k] + back[k]) / (s + _G20_E[i])
    per_p, per_q = 1 / (40 * p), 1 / q
    for i in range(12):
        c[6 + i] = (back[i] * per_q - _G20_C[i] * front[i] * per_p) * _G20_OVER_B[i]
    put(c[18:], (s - 1, dot(_G20_OVER_D, front) + 0.7302 * 530 * 14.7 / 40 * q - 1.671))
    return dot(_G20_A, front) + dot(_G20_A, back)


@formula
def g21(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7 = x
    c[0] = -x1 + 35 * x2**0.6 + 35 * x3**0.6
    c[1] = -300 * x3 + 7500 * x5 - 7500 * x6 - 25 * x4 * x5 + 25 * x4 * x6 + x3 * x4
    c[2] = 100 * x2 + 155.365 * x4 + 2500 * x7 - x2 * x4 - 25 * x4 * x7 - 15536.5
    put(c[3:], (math.log(900 - x4) - x5, math.log(x4 + 300) - x6, math.log(700 - 2 * x4) - x7))
    return x1


@formula
def g22(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11 = x[:11]
    x12, x13, x14, x15, x16, x17, x18, x19, x20, x21, x22 = x[11:]
    c[0] = -x1 + x2**0.6 + x3**0.6 + x4**0.6
    put(c[1:], (x5 - 1e5 * x8 + 1e7, x6 + 1e5 * x8 - 1e5 * x9, x7 + 1e5 * x9 - 5e7))
    put(c[4:], (x5 + 1e5 * x10 - 3.3e7, x6 + 1e5 * x11 - 4.4e7, x7 + 1e5 * x12 - 6.6e7))
    put(c[7:], (x5 - 120 * x2 * x13, x6 - 80 * x3 * x14, x7 - 40 * x4 * x15))
    put(c[10:], (x8 - x11 + x16, x9 - x12 + x17))
    put(c[12:], (math.log(x10 - 100) - x18, math.log(300 - x8) - x19, math.log(x16) - x20))
    put(c[15:], (math.log(400 - x9) - x21, math.log(x17) - x22))
    c[17] = -x8 - x10 + x13 * x18 - x13 * x19 + 400
    c[18] = x8 - x9 - x11 + x14 * x20 - x14 * x21 + 400
    c[19] = x9 - x12 - 4.60517 * x15 + x15 * x22 + 100
    return x1


@formula
def g23(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7, x8, x9 = x
    put(c, (x9 * x3 + 0.02 * x6 - 0.025 * x5, x9 * x4 + 0.02 * x7 - 0.015 * x8))
    put(c[2:], (x1 + x2 - x3 - x4, 0.03 * x1 + 0.01 * x2 - x9 * (x3 + x4)))
    put(c[4:], (x3 + x6 - x5, x4 + x7 - x8))
    return -9 * x5 - 15 * x8 + 6 * x1 + 16 * x2 + 10 * (x6 + x7)


@formula
def g24(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x
    c[0] = -2 * x1**4 + 8 * x1**3 - 8 * x1**2 + x2 - 2
    c[1] = -4 * x1**4 + 32 * x1**3 - 88 * x1**2 + 96 * x1 + x2 - 36
    return -x1 - x2
