# /// problem
# [c13]
# title = "Schwefel under three inequalities"
# kind = "nonlinear"
# modality = "multimodal"
# separable = true
# n_ineq = 3
# lower = -500
# upper = 500
# best_found = { 10 = -68.4293652, 30 = -68.4293652 }
# ///

from evoref.core.functions import formula
from evoref.core.maths import dot
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import griewank, moved, sines
from evoref.problems.classic import textbook
from evoref.problems.terms import put


@formula
def c13(z: Vector, data: Vector, c: Vector) -> float:
    mean_sine = textbook.mean_cos_2pi(moved(z, -25.0, data), 0.01)  # of πz/50
    put(c, (dot(z, z) / (100 * len(z)) - 50, 50 * mean_sine, 75 - 50 * griewank(z, data)))
    return -sines(z, 1.0) / len(z)
