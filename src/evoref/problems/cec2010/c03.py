# /// problem
# [c03]
# title = "Rosenbrock on a line"
# kind = "polynomial"
# modality = "multimodal"
# separable = false
# n_eq = 1
# lower = -1000
# upper = 1000
# f_star = 0
# z_star = 1
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import rosenbrock, steps


@formula
def c03(z: Vector, data: Vector, c: Vector) -> float:
    c[0] = steps(z)
    return rosenbrock(z, 0.0, data)
