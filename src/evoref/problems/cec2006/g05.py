# /// problem
# [g05]
# title = "Cubic with trigonometric equalities"
# kind = "cubic"
# separable = true
# n_ineq = 2
# n_eq = 3
# lower = [0, 0, -0.55, -0.55]
# upper = [1200, 1200, 0.55, 0.55]
# f_star = 5126.4967140071
# x_star = [679.9451482970287, 1026.066976000047, 0.11887636909441043, -0.39623348521517826]
# ///

import math

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g05(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4 = x
    put(c, (x3 - x4 - 0.55, x4 - x3 - 0.55))
    c[2] = 1000 * math.sin(-x3 - 0.25) + 1000 * math.sin(-x4 - 0.25) + 894.8 - x1
    c[3] = 1000 * math.sin(x3 - 0.25) + 1000 * math.sin(x3 - x4 - 0.25) + 894.8 - x2
    c[4] = 1000 * math.sin(x4 - 0.25) + 1000 * math.sin(x4 - x3 - 0.25) + 1294.8
    return 3 * x1 + 0.000001 * x1**3 + 2 * x2 + (0.000002 / 3) * x2**3
