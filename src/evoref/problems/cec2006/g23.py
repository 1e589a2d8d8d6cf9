# /// problem
# [g23]
# title = "Pooling"
# kind = "linear"
# modality = "multimodal"
# separable = true
# n_ineq = 2
# n_eq = 4
# lower = [0, 0, 0, 0, 0, 0, 0, 0, 0.01]
# upper = [300, 300, 100, 200, 100, 300, 100, 200, 0.03]
# f_star = -400.0551
# x_star = [
#     0.005100000000002595, 99.99470000000005, 9.019201629960459e-18, 99.99990000000005,
#     0.00010000000002708609, 2.7570068338958454e-14, 99.99999999999996, 200, 0.01000001000001,
# ]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g23(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7, x8, x9 = x
    put(c, (x9 * x3 + 0.02 * x6 - 0.025 * x5, x9 * x4 + 0.02 * x7 - 0.015 * x8))
    put(c[2:], (x1 + x2 - x3 - x4, 0.03 * x1 + 0.01 * x2 - x9 * (x3 + x4)))
    put(c[4:], (x3 + x6 - x5, x4 + x7 - x8))
    return -9 * x5 - 15 * x8 + 6 * x1 + 16 * x2 + 10 * (x6 + x7)
