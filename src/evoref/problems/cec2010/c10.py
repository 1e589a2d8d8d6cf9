# /// problem
# [c10]
# title = "Rosenbrock on a rotated Schwefel level"
# kind = "polynomial"
# modality = "multimodal"
# separable = false
# n_eq = 1
# lower = -500
# upper = 500
# condition = 1
# f_star = 0
# z_star = 0
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import rosenbrock, sines, turned


@formula
def c10(z: Vector, data: Vector, c: Vector) -> float:
    c[0] = sines(turned(z, data), 1.0)
    return rosenbrock(z, 1.0, data)
