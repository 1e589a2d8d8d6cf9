# /// problem
# [g08]
# title = "Quotient of sines"
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# n_ineq = 2
# lower = [0, 0]
# upper = [10, 10]
# f_star = -0.0958250415
# x_star = [1.227971352607526, 4.245373366122749]
# ///

import math

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g08(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x
    put(c, (x1**2 - x2 + 1, 1 - x1 + (x2 - 4) ** 2))
    return -(math.sin(2 * math.pi * x1) ** 3) * math.sin(2 * math.pi * x2) / (x1**3 * (x1 + x2))
