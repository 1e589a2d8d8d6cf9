# /// problem
# [g40]
# title = "Pressure vessel"
# aliases = ["pressure vessel"]
# kind = "cubic"
# modality = "multimodal"
# separable = false
# n_ineq = 4
# lower = [0.0625, 0.0625, 10, 10]
# upper = [6.1875, 6.1875, 200, 200]
# discrete.0 = { step = 0.0625 }
# discrete.1 = { step = 0.0625 }
# f_star = 6059.714335
# x_star = [0.8125, 0.4375, 42.098445595850706, 176.63659584250928]
# ///

import math

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g40(x: Vector, data: Vector, c: Vector) -> float:
    """The thickness of the shell and of the heads, the inner radius, and the length."""
    x1, x2, x3, x4 = x
    volume = math.pi * x3**2 * x4 + 4 / 3 * math.pi * x3**3
    put(c, (0.0193 * x3 - x1, 0.00954 * x3 - x2, 1296000 - volume, x4 - 240))
    return 0.6224 * x1 * x3 * x4 + 1.7781 * x2 * x3**2 + 3.1661 * x1**2 * x4 + 19.84 * x1**2 * x3
