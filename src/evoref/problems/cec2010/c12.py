# /// problem
# [c12]
# title = "Schwefel in a curved valley"
# kind = "nonlinear"
# modality = "multimodal"
# separable = true
# n_ineq = 1
# n_eq = 1
# lower = -1000
# upper = 1000
# best_found = { 10 = -570.0898843, 30 = -886.9446554 }
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import TURN, sines, valley
from evoref.problems.classic import textbook
from evoref.problems.terms import put, total


@formula
def c12(z: Vector, data: Vector, c: Vector) -> float:
    put(c, (total(z) + len(z) * (10 - 100 * textbook.mean_cos_2pi(z, 0.1 * TURN)), valley(z)))
    return sines(z, 1.0)
