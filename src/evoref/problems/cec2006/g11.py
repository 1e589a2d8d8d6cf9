# /// problem
# [g11]
# title = "Quadratic on a parabola"
# kind = "quadratic"
# modality = "multimodal"
# separable = true
# n_eq = 1
# lower = [-1, -1]
# upper = [1, 1]
# f_star = 0.7499
# x_star = [-0.7070360700371706, 0.5000000043336068]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector


@formula
def g11(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x
    c[0] = x2 - x1**2
    return x1**2 + (x2 - 1) ** 2
