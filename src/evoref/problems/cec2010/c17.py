# /// problem
# [c17]
# title = "Squared differences under a product and a sum"
# kind = "quadratic"
# modality = "multimodal"
# separable = false
# n_ineq = 2
# n_eq = 1
# lower = -10
# upper = 10
# f_star = 0
# z_star = 0
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import sines, steps
from evoref.problems.terms import product, put, total


@formula
def c17(z: Vector, data: Vector, c: Vector) -> float:
    put(c, (product(z), total(z), sines(z, 4.0)))
    return steps(z)
