# /// problem
# [g14]
# title = "Chemical equilibrium"
# kind = "nonlinear"
# modality = "unimodal"
# separable = false
# n_eq = 3
# dim = 10
# lower = 0
# upper = 10
# f_star = -47.7648884595
# x_star = [
#     0.0406684113216282, 0.147721240492452, 0.783205732104114, 0.00141433931889084,
#     0.485293636780388, 0.000693183051556082, 0.0274052040687766, 0.0179509660214818,
#     0.0373268186859717, 0.0968844604336845,
# ]
# ///

import math

import numpy as np

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import total

_C = np.array(
    [-6.089, -17.164, -34.054, -5.914, -24.721, -14.986, -24.1, -10.708, -26.662, -22.179]
)


@formula
def g14(x: Vector, data: Vector, c: Vector) -> float:
    """Σ xᵢ (cᵢ + ln(xᵢ / Σx)). As in the official code, it is NaN where a coordinate is 0."""
    x1, x2, x3, x4, x5, x6, x7, x8, x9, x10 = x
    c[0] = x1 + 2 * x2 + 2 * x3 + x6 + x10 - 2
    c[1] = x4 + 2 * x5 + x6 + x7 - 1
    c[2] = x3 + x7 + x8 + 2 * x9 + x10 - 1
    s, f = total(x), 0.0
    for i in range(10):
        f += x[i] * (_C[i] + math.log(x[i] / s))
    return f
