# /// problem
# [g12]
# title = "Sphere on 729 disjoint balls"
# kind = "quadratic"
# modality = "multimodal"
# separable = true
# n_ineq = 1
# lower = [0, 0, 0]
# upper = [10, 10, 10]
# f_star = -1.0
# x_star = [5, 5, 5]
# ///

import numpy as np

from evoref.core.functions import formula
from evoref.core.maths import clip
from evoref.core.state import Vector


@formula
def g12(x: Vector, data: Vector, c: Vector) -> float:
    """The nearest of the 729 centres {1, …, 9}³ is found coordinate by coordinate."""
    to_ball = to_middle = 0.0
    for i in range(3):
        to_ball += (x[i] - clip(np.rint(x[i]), 1.0, 9.0)) ** 2
        to_middle += (x[i] - 5) ** 2
    c[0] = to_ball - 0.0625
    return -(100 - to_middle) / 100
