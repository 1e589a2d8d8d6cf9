# /// problem
# [g42]
# title = "Tension and compression spring"
# aliases = ["spring", "tension compression spring", "tension and compression spring"]
# kind = "polynomial"
# separable = false
# n_ineq = 4
# lower = [0.05, 0.25, 2]
# upper = [2, 1.3, 15]
# f_star = 0.01266523279
# x_star = [0.05168906112642149, 0.35671774084939356, 11.288965690075722]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g42(x: Vector, data: Vector, c: Vector) -> float:
    """The diameters of the wire and of the coil, and the number of coils.

    g₂ has a pole at x₁ = x₂. Its denominator is factored, so that it is exactly 0 there.
    """
    x1, x2, x3 = x
    c[0] = 1 - x2**3 * x3 / (71785 * x1**4)
    c[1] = (4 * x2**2 - x1 * x2) / (12566 * x1**3 * (x2 - x1)) + 1 / (5108 * x1**2) - 1
    put(c[2:], (1 - 140.45 * x1 / (x2**2 * x3), (x1 + x2) / 1.5 - 1))
    return (x3 + 2) * x2 * x1**2
