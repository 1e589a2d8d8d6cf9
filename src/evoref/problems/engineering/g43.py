# /// problem
# [g43]
# title = "Speed reducer"
# aliases = ["speed reducer"]
# kind = "polynomial"
# separable = false
# n_ineq = 11
# lower = [2.6, 0.7, 17, 7.3, 7.3, 2.9, 5]
# upper = [3.6, 0.8, 28, 8.3, 8.3, 3.9, 5.5]
# discrete.2 = { step = 1 }
# f_star = 2994.471066
# x_star = [
#     3.5000000000006946, 0.7, 17, 7.3, 7.7153199114786135, 3.3502146660965764, 5.2866544649803355,
# ]
# ///

import math

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g43(x: Vector, data: Vector, c: Vector) -> float:
    """The face width, the tooth module, the number of teeth, two shaft lengths, two diameters."""
    x1, x2, x3, x4, x5, x6, x7 = x
    put(c, (27 / (x1 * x2**2 * x3) - 1, 397.5 / (x1 * x2**2 * x3**2) - 1))
    put(c[2:], (1.93 * x4**3 / (x2 * x3 * x6**4) - 1, 1.93 * x5**3 / (x2 * x3 * x7**4) - 1))
    c[4] = math.sqrt((745 * x4 / (x2 * x3)) ** 2 + 16.9e6) / (110 * x6**3) - 1
    c[5] = math.sqrt((745 * x5 / (x2 * x3)) ** 2 + 157.5e6) / (85 * x7**3) - 1
    put(c[6:], (x2 * x3 / 40 - 1, 5 * x2 / x1 - 1, x1 / (12 * x2) - 1))
    put(c[9:], ((1.5 * x6 + 1.9) / x4 - 1, (1.1 * x7 + 1.9) / x5 - 1))
    gears = 0.7854 * x1 * x2**2 * (3.3333 * x3**2 + 14.9334 * x3 - 43.0934)
    shafts = 7.4777 * (x6**3 + x7**3) + 0.7854 * (x4 * x6**2 + x5 * x7**2)
    return gears - 1.508 * x1 * (x6**2 + x7**2) + shafts
