# /// problem
# [g07]
# title = "Convex quadratic"
# kind = "quadratic"
# modality = "unimodal"
# separable = false
# n_ineq = 8
# dim = 10
# lower = -10
# upper = 10
# f_star = 24.3062090681
# x_star = [
#     2.17199634142692, 2.3636830416034, 8.77392573913157, 5.09598443745173, 0.990654756560493,
#     1.43057392853463, 1.32164415364306, 9.82872576524495, 8.2800915887356, 8.3759266477347,
# ]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector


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
