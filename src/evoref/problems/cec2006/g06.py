# /// problem
# [g06]
# title = "Cubic on a crescent"
# kind = "cubic"
# separable = true
# n_ineq = 2
# lower = [13, 0]
# upper = [100, 100]
# f_star = -6961.8138755802
# x_star = [14.095, 0.8429607892154796]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g06(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x
    put(c, (100 - (x1 - 5) ** 2 - (x2 - 5) ** 2, (x1 - 6) ** 2 + (x2 - 5) ** 2 - 82.81))
    return (x1 - 10) ** 3 + (x2 - 20) ** 3
