# /// problem
# [g10]
# title = "Heat exchanger design"
# kind = "linear"
# separable = true
# n_ineq = 6
# lower = [100, 1000, 1000, 10, 10, 10, 10, 10]
# upper = [10000, 10000, 10000, 1000, 1000, 1000, 1000, 1000]
# f_star = 7049.2480205286
# x_star = [
#     579.3066850179796, 1359.970678079356, 5109.970657431333, 182.01769963061534,
#     295.6011737027468, 217.98230036938463, 286.4165259278685, 395.60117370274673,
# ]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g10(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7, x8 = x
    put(c, (0.0025 * (x4 + x6) - 1, 0.0025 * (x5 + x7 - x4) - 1, 0.01 * (x8 - x5) - 1))
    c[3] = -x1 * x6 + 833.33252 * x4 + 100 * x1 - 83333.333
    c[4] = -x2 * x7 + 1250 * x5 + x2 * x4 - 1250 * x4
    c[5] = -x3 * x8 + 1250000 + x3 * x5 - 2500 * x5
    return x1 + x2 + x3
