# /// problem
# [g41]
# title = "Welded beam"
# aliases = ["welded beam"]
# kind = "cubic"
# separable = false
# n_ineq = 7
# dim = 4
# lower = 0.1
# upper = [2, 10, 10, 2]
# f_star = 1.724852309
# x_star = [0.2057296397892595, 3.4704886655931375, 9.036623910279495, 0.20572963978978057]
# ///

import math

from evoref.core.functions import formula
from evoref.core.state import Vector
from evoref.problems.terms import put


@formula
def g41(x: Vector, data: Vector, c: Vector) -> float:
    """The thickness and length of the weld, and the height and width of the bar."""
    x1, x2, x3, x4 = x
    load, length, young, shear = 6000.0, 14.0, 3e7, 1.2e7
    radius = math.sqrt(x2**2 / 4 + ((x1 + x3) / 2) ** 2)
    inertia = 2 * math.sqrt(2) * x1 * x2 * (x2**2 / 12 + ((x1 + x3) / 2) ** 2)
    t1, t2 = load / (math.sqrt(2) * x1 * x2), load * (length + x2 / 2) * radius / inertia
    buckling = 4.013 * young * math.sqrt(x3**2 * x4**6 / 36) / length**2
    buckling *= 1 - x3 / (2 * length) * math.sqrt(young / (4 * shear))
    bar = 0.04811 * x3 * x4 * (14 + x2)
    c[0] = math.sqrt(t1**2 + t1 * t2 * x2 / radius + t2**2) - 13600
    c[1] = 6 * load * length / (x4 * x3**2) - 30000
    put(c[2:], (x1 - x4, 0.10471 * x1**2 + bar - 5, 0.125 - x1))
    put(c[5:], (4 * load * length**3 / (young * x3**3 * x4) - 0.25, load - buckling))
    return 1.10471 * x1**2 * x2 + bar
