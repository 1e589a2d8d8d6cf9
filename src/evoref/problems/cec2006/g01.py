# /// problem
# [g01]
# title = "Concave quadratic with linear inequalities"
# kind = "quadratic"
# modality = "multimodal"
# separable = true
# n_ineq = 9
# dim = 13
# lower = 0
# upper = [1, 1, 1, 1, 1, 1, 1, 1, 1, 100, 100, 100, 1]
# f_star = -15.0
# x_star = [1, 1, 1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 1]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put, total


@formula
def g01(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, _ = x
    c[0] = 2 * x1 + 2 * x2 + x10 + x11 - 10
    c[1] = 2 * x1 + 2 * x3 + x10 + x12 - 10
    c[2] = 2 * x2 + 2 * x3 + x11 + x12 - 10
    put(c[3:], (x10 - 8 * x1, x11 - 8 * x2, x12 - 8 * x3))
    put(c[6:], (x10 - 2 * x4 - x5, x11 - 2 * x6 - x7, x12 - 2 * x8 - x9))
    return 5 * (x1 + x2 + x3 + x4) - 5 * (x1**2 + x2**2 + x3**2 + x4**2) - total(x[4:])
