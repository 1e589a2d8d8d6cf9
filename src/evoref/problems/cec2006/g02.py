# /// problem
# [g02]
# title = "Keane's bump"
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# n_ineq = 2
# dim = 20
# lower = 0
# upper = 10
# f_star = -0.8036191042
# x_star = [
#     3.16246061572185, 3.12833142812967, 3.09479212988791, 3.06145059523469, 3.02792915885555,
#     2.9938260670173, 2.95866871765285, 2.9218422731245, 0.49482511456933, 0.4883571100549,
#     0.48231642711865, 0.47664475092742, 0.47129550835493, 0.46623099264167, 0.46142004984199,
#     0.45683664767217, 0.45245876903267, 0.44826762241853, 0.4442470095876, 0.44038285956317,
# ]
# ///

import math

from evoref.core.functions import formula
from evoref.core.jit import summing
from evoref.core.maths import cos_2pi
from evoref.core.state import Vector
from evoref.problems.terms import product, put, total


@summing
def _bump(x: Vector) -> float:
    """−|Σ cos⁴xᵢ − 2 Π cos²xᵢ| / √(Σ i xᵢ²)"""
    fourths, squares, weighted = 0.0, 1.0, 0.0
    for i in range(len(x)):
        square = cos_2pi(x[i] * (0.5 / math.pi)) ** 2
        fourths += square * square
        squares *= square
        weighted += (i + 1.0) * x[i] * x[i]
    return -abs(fourths - 2 * squares) / math.sqrt(weighted)


@formula
def g02(x: Vector, data: Vector, c: Vector) -> float:
    put(c, (0.75 - product(x), total(x) - 7.5 * len(x)))
    return _bump(x)
