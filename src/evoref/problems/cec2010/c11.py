# /// problem
# [c11]
# title = "Rotated Schwefel on a Rosenbrock level"
# kind = "nonlinear"
# separable = false
# n_eq = 1
# lower = -100
# upper = 100
# condition = 1
# best_found = { 10 = -0.001522713131, 30 = -0.0003923439427 }
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import cosines, rosenbrock, turned


@formula
def c11(z: Vector, data: Vector, c: Vector) -> float:
    c[0] = rosenbrock(z, 1.0, data)
    return -cosines(turned(z, data), 2.0) / len(z)
