# /// problem
# [g20]
# title = "Blending, with no known feasible point"
# kind = "linear"
# separable = true
# n_ineq = 6
# n_eq = 14
# dim = 24
# lower = 0
# upper = 10
# f_star = 0.2049794002
# f_star_status = "infeasible"
# x_star = [
#     1.2858234349852809e-18, 4.834603025261307e-34, 0, 0, 6.3045992966078185e-18,
#     7.571925262011451e-34, 5.033506983728404e-34, 9.28268079616618e-34, 0, 1.7672338452554736e-17,
#     3.556861018229657e-34, 2.9941385008347135e-34, 0.15814337633758083, 2.2960177416169983e-19,
#     1.0610693861104295e-18, 1.319683443195064e-18, 0.5309025250442095, 0, 2.8914831025777353e-18,
#     3.3489212618066616e-18, 0, 0.3109999741515773, 5.4124466631783356e-05, 4.849931652469596e-16,
# ]
# ///

import numpy as np

from evoref.core.functions import formula
from evoref.core.maths import dot
from evoref.core.state import Vector
from evoref.problems.terms import put, total

# fmt: off
_A = np.array([0.0693, 0.0577, 0.05, 0.2, 0.26, 0.55, 0.06, 0.1, 0.12, 0.18, 0.1, 0.09])
_OVER_B = 1 / np.array([
    44.094, 58.12, 58.12, 137.4, 120.9, 170.9, 62.501, 84.94, 133.425, 82.507, 46.07, 60.097,
])
_C = np.array([123.7, 31.7, 45.7, 14.7, 84.7, 27.7, 49.7, 7.1, 2.1, 17.7, 0.85, 0.64])
_OVER_D = 1 / np.array([
    31.244, 36.12, 34.784, 92.7, 82.7, 91.6, 56.708, 82.7, 80.8, 64.517, 49.4, 49.1,
])
_E = np.array([0.1, 0.3, 0.4, 0.3, 0.6, 0.3])
# fmt: on


@formula
def g20(x: Vector, data: Vector, c: Vector) -> float:
    front, back = x[:12], x[12:]
    s, p, q = total(x), dot(_OVER_B, front), dot(_OVER_B, back)
    for i in range(6):
        k = i if i < 3 else i + 3
        c[i] = (front[k] + back[k]) / (s + _E[i])
    per_p, per_q = 1 / (40 * p), 1 / q
    for i in range(12):
        c[6 + i] = (back[i] * per_q - _C[i] * front[i] * per_p) * _OVER_B[i]
    put(c[18:], (s - 1, dot(_OVER_D, front) + 0.7302 * 530 * 14.7 / 40 * q - 1.671))
    return dot(_A, front) + dot(_A, back)
