# /// problem
# [g18]
# title = "Largest hexagon"
# kind = "quadratic"
# modality = "multimodal"
# separable = false
# n_ineq = 13
# lower = [-10, -10, -10, -10, -10, -10, -10, -10, 0]
# upper = [10, 10, 10, 10, 10, 10, 10, 10, 20]
# f_star = -0.8660254038
# x_star = [
#     -0.6577761924279432, -0.15341877348243854, 0.32341387167524094, -0.9462576116513044,
#     -0.6577761943767989, -0.7532134346326914, 0.32341387412357697, -0.34646294796233174,
#     0.5997946628521754,
# ]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g18(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5, x6, x7, x8, x9 = x
    put(c, (x3**2 + x4**2 - 1, x9**2 - 1, x5**2 + x6**2 - 1, x1**2 + (x2 - x9) ** 2 - 1))
    put(c[4:], ((x1 - x5) ** 2 + (x2 - x6) ** 2 - 1, (x1 - x7) ** 2 + (x2 - x8) ** 2 - 1))
    put(c[6:], ((x3 - x5) ** 2 + (x4 - x6) ** 2 - 1, (x3 - x7) ** 2 + (x4 - x8) ** 2 - 1))
    put(c[8:], (x7**2 + (x8 - x9) ** 2 - 1, x2 * x3 - x1 * x4, -x3 * x9, x5 * x9))
    c[12] = x6 * x7 - x5 * x8
    return -0.5 * (x1 * x4 - x2 * x3 + x3 * x9 - x5 * x9 + x5 * x8 - x6 * x7)
