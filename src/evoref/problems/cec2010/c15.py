# /// problem
# [c15]
# title = "Rosenbrock between transformed Schwefel levels"
# kind = "polynomial"
# modality = "multimodal"
# separable = false
# n_ineq = 3
# lower = -1000
# upper = 1000
# condition = 100
# f_star = 0
# z_star = 0
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import rosenbrock, schwefel_band, turned


@formula
def c15(z: Vector, data: Vector, c: Vector) -> float:
    schwefel_band(turned(z, data), c)
    return rosenbrock(z, 1.0, data)
