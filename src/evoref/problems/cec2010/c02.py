# /// problem
# [c02]
# title = "Largest coordinate on Rastrigin levels"
# kind = "nonlinear"
# modality = "multimodal"
# separable = true
# n_ineq = 2
# n_eq = 1
# lower = -5.12
# upper = 5.12
# best_found = { 10 = -2.277710781, 30 = -2.280973295 }
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import largest, moved
from evoref.problems.classic import textbook
from evoref.problems.terms import put


@formula
def c02(z: Vector, data: Vector, c: Vector) -> float:
    level = textbook.rastrigin_at(z) / len(z)
    put(c, (10 - level, level - 15, textbook.rastrigin_at(moved(z, -0.5, data)) / len(z) - 20))
    return largest(z)
