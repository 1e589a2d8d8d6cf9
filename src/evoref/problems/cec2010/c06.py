# /// problem
# [c06]
# title = "Largest coordinate on rotated Schwefel levels"
# kind = "nonlinear"
# modality = "multimodal"
# separable = true
# n_eq = 2
# lower = -600
# upper = 600
# condition = 1
# best_found = { 10 = -578.662366, 30 = -530.6378585 }
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.cec2010.pieces import largest, moved, schwefel_levels, turned

_PIVOT = 483.6106156535  # it rotates about z = −this


@formula
def c06(z: Vector, data: Vector, c: Vector) -> float:
    schwefel_levels(moved(turned(moved(z, _PIVOT, data), data), -_PIVOT, data), c)
    return largest(z)
