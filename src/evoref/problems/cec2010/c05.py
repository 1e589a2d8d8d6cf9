# /// problem
# [c05]
# title = "Largest coordinate on Schwefel levels"
# kind = "nonlinear"
# modality = "multimodal"
# separable = true
# n_eq = 2
# lower = -600
# upper = 600
# best_found = { 10 = -483.6106247, 30 = -483.6106247 }
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import largest, schwefel_levels


@formula
def c05(z: Vector, data: Vector, c: Vector) -> float:
    schwefel_levels(z, c)
    return largest(z)
