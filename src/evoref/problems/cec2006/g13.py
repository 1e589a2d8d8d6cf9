# /// problem
# [g13]
# title = "Exponential of a product"
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# n_eq = 3
# lower = [-2.3, -2.3, -3.2, -3.2, -3.2]
# upper = [2.3, 2.3, 3.2, 3.2, 3.2]
# f_star = 0.053941514
# x_star = [
#     -1.71714224003, 1.59572124049468, 1.8272502406271, -0.763659881912867, -0.76365986736498,
# ]
# ///

import math

from evoref.core.functions import formula
from evoref.core.maths import dot
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g13(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5 = x
    put(c, (dot(x, x) - 10, x2 * x3 - 5 * x4 * x5, x1**3 + x2**3 + 1))
    return math.exp(x1 * x2 * x3 * x4 * x5)
