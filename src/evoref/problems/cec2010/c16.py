# /// problem
# [c16]
# title = "Griewank on a Schwefel level"
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# n_ineq = 2
# n_eq = 2
# lower = -10
# upper = 10
# f_star = 0
# z_star = 0
# ///

from evoref.core.functions import formula
from evoref.core.maths import dot
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import griewank, sines
from evoref.problems.classic import textbook
from evoref.problems.terms import product, put


@formula
def c16(z: Vector, data: Vector, c: Vector) -> float:
    """The two equalities are one condition, but both count in the violation."""
    ripples, level = len(z) * (10 - 100 * textbook.mean_cos_2pi(z, 0.5)), sines(z, 1.0)
    put(c, (dot(z, z) + ripples, product(z), -level, level))
    return griewank(z, data)
