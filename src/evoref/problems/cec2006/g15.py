# /// problem
# [g15]
# title = "Quadratic on a circle"
# kind = "quadratic"
# separable = false
# n_eq = 2
# lower = [0, 0, 0]
# upper = [10, 10, 10]
# f_star = 961.7150222899
# x_star = [3.5121281261179513, 0.21698751042955614, 3.552178549291799]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g15(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2, x3 = x
    put(c, (x1**2 + x2**2 + x3**2 - 25, 8 * x1 + 14 * x2 + 7 * x3 - 56))
    return 1000 - x1**2 - 2 * x2**2 - x3**2 - x1 * x2 - x1 * x3
