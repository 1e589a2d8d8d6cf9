# /// problem
# [g17]
# title = "Electrical network with price steps"
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# n_eq = 4
# lower = [0, 0, 340, 340, -1000, 0]
# upper = [400, 1000, 420, 420, 1000, 0.5236]
# f_star = 8853.5396748064
# x_star = [
#     201.78446721452366, 99.9999999999999, 383.07103485277327, 420, -10.907658451429265,
#     0.07314823120842871,
# ]
# ///

import math

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g17(x: Vector, data: Vector, c: Vector) -> float:
    """The official code prices a₁ and a₂, the report x₁ and x₂. The official f* is the code's."""
    x1, x2, x3, x4, x5, x6 = x
    real, imaginary = 0.90798 * math.cos(1.47588), 0.90798 * math.sin(1.47588)
    a1 = 300 - (x3 * x4 * math.cos(1.48477 - x6) - real * x3**2) / 131.078
    a2 = -(x3 * x4 * math.cos(1.48477 + x6) - real * x4**2) / 131.078
    a3 = -(x3 * x4 * math.sin(1.48477 + x6) - imaginary * x4**2) / 131.078
    a4 = 200 - (x3 * x4 * math.sin(1.48477 - x6) - imaginary * x3**2) / 131.078
    put(c, (a1 - x1, a2 - x2, a3 - x5, a4))
    return (30 if x1 < 300 else 31) * a1 + (28 if x2 < 100 else 29 if x2 < 200 else 30) * a2
