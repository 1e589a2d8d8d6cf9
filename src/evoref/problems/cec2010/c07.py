# /// problem
# [c07]
# title = "Rosenbrock under an Ackley inequality"
# kind = "polynomial"
# modality = "multimodal"
# separable = false
# n_ineq = 1
# lower = -140
# upper = 140
# f_star = 0
# z_star = 0
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import ackley, rosenbrock


@formula
def c07(z: Vector, data: Vector, c: Vector) -> float:
    c[0] = ackley(z)
    return rosenbrock(z, 1.0, data)
