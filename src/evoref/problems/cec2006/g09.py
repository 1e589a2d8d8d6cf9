# /// problem
# [g09]
# title = "Polynomial of degree six"
# kind = "polynomial"
# separable = false
# n_ineq = 4
# dim = 7
# lower = -10
# upper = 10
# f_star = 680.6300573745
# x_star = [
#     2.3304993514740517, 1.951372368471146, -0.4775413995106158, 4.365726249236259,
#     -0.624486959100389, 1.0381309941096217, 1.594226678067152,
# ]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector


@formula
def g09(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7 = x
    c[0] = -127 + 2 * x1**2 + 3 * x2**4 + x3 + 4 * x4**2 + 5 * x5
    c[1] = -282 + 7 * x1 + 3 * x2 + 10 * x3**2 + x4 - x5
    c[2] = -196 + 23 * x1 + x2**2 + 6 * x6**2 - 8 * x7
    c[3] = 4 * x1**2 + x2**2 - 3 * x1 * x2 + 2 * x3**2 + 5 * x6 - 11 * x7
    f = (x1 - 10) ** 2 + 5 * (x2 - 12) ** 2 + x3**4 + 3 * (x4 - 11) ** 2 + 10 * x5**6
    return f + 7 * x6**2 + x7**4 - 4 * x6 * x7 - 10 * x6 - 8 * x7
