# /// problem
# [g24]
# title = "Linear between two quartics"
# kind = "linear"
# modality = "multimodal"
# separable = true
# n_ineq = 2
# lower = [0, 0]
# upper = [3, 4]
# f_star = -5.5080132716
# x_star = [2.32952019747762, 3.17849307411774]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector


@formula
def g24(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x
    c[0] = -2 * x1**4 + 8 * x1**3 - 8 * x1**2 + x2 - 2
    c[1] = -4 * x1**4 + 32 * x1**3 - 88 * x1**2 + 96 * x1 + x2 - 36
    return -x1 - x2
