# /// problem
# [c18]
# title = "Squared differences on a Schwefel level"
# kind = "quadratic"
# modality = "multimodal"
# separable = false
# n_ineq = 1
# n_eq = 1
# lower = -50
# upper = 50
# f_star = 0
# z_star = 0
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import sines, steps
from evoref.problems.terms import put


@formula
def c18(z: Vector, data: Vector, c: Vector) -> float:
    mean = sines(z, 1.0) / len(z)
    put(c, (-mean, mean))
    return steps(z)
