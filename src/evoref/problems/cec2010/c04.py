# /// problem
# [c04]
# title = "Largest coordinate under four equalities"
# kind = "nonlinear"
# separable = true
# n_eq = 4
# lower = -50
# upper = 50
# f_star = -1e-4
# z_star = -1e-4
# over_dim = true  # both are divided by it: max(z) ≥ mean(z), and Σz ≥ −δ
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import cosines, largest, steps, valley
from evoref.problems.terms import put, total


@formula
def c04(z: Vector, data: Vector, c: Vector) -> float:
    half = len(z) // 2
    put(c, (cosines(z, 1.0) / len(z), steps(z[:half]), valley(z[half:]), total(z)))
    return largest(z)
