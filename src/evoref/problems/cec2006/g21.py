# /// problem
# [g21]
# title = "Linear with five nonlinear equalities"
# kind = "linear"
# modality = "multimodal"
# separable = true
# n_ineq = 1
# n_eq = 5
# lower = [0, 0, 0, 100, 6.3, 5.9, 4.5]
# upper = [1000, 40, 40, 300, 6.7, 6.4, 6.25]
# f_star = 193.72451007
# x_star = [
#     193.72451007003497, 5.569441315533684e-27, 17.31918872940849, 100.04789780138684,
#     6.684451853623779, 5.991684284442648, 6.2145164888607045,
# ]
# ///

import math

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g21(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7 = x
    c[0] = -x1 + 35 * x2**0.6 + 35 * x3**0.6
    c[1] = -300 * x3 + 7500 * x5 - 7500 * x6 - 25 * x4 * x5 + 25 * x4 * x6 + x3 * x4
    c[2] = 100 * x2 + 155.365 * x4 + 2500 * x7 - x2 * x4 - 25 * x4 * x7 - 15536.5
    put(c[3:], (math.log(900 - x4) - x5, math.log(x4 + 300) - x6, math.log(700 - 2 * x4) - x7))
    return x1
