# /// problem
# [g04]
# title = "Himmelblau's quadratic"
# kind = "quadratic"
# separable = false
# n_ineq = 6
# lower = [78, 33, 27, 27, 27]
# upper = [102, 45, 45, 45, 45]
# f_star = -30665.5386717834
# x_star = [78, 33, 29.9952560256816, 45, 36.77581290578821]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g04(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3, x4, x5 = x
    u = 85.334407 + 0.0056858 * x2 * x5 + 0.0006262 * x1 * x4 - 0.0022053 * x3 * x5
    v = 80.51249 + 0.0071317 * x2 * x5 + 0.0029955 * x1 * x2 + 0.0021813 * x3**2
    w = 9.300961 + 0.0047026 * x3 * x5 + 0.0012547 * x1 * x3 + 0.0019085 * x3 * x4
    put(c, (u - 92, -u, v - 110, 90 - v, w - 25, 20 - w))
    return 5.3578547 * x3**2 + 0.8356891 * x1 * x5 + 37.293239 * x1 - 40792.141
