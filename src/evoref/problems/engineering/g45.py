# /// problem
# [g45]
# title = "Stepped cantilever beam"
# aliases = ["stepped cantilever beam"]
# kind = "quadratic"
# separable = false
# n_ineq = 11
# lower = [1, 30, 2.4, 45, 2.4, 45, 1, 30, 1, 30]
# upper = [5, 65, 3.1, 60, 3.1, 60, 5, 65, 5, 65]
# discrete.0 = { step = 1 }
# discrete.1 = { step = 1 }
# discrete.2 = [2.4, 2.6, 2.8, 3.1]
# discrete.3 = [45, 50, 55, 60]
# discrete.4 = [2.4, 2.6, 2.8, 3.1]
# discrete.5 = [45, 50, 55, 60]
# f_star = 64578.19402
# x_star = [
#     3, 60, 3.1, 55, 2.6, 50, 2.2808874166973014, 45.61774833392012, 1.7497570119390837,
#     34.99514023876125,
# ]
# ///

from evoref.core.functions import formula
from evoref.core.state import Vector


@formula
def g45(x: Vector, data: Vector, c: Vector) -> float:
    """The width b and height d of five segments in turn, from the wall."""
    load, young, length, weights = 50000.0, 2e7, 100.0, (61, 37, 19, 7, 1)
    area = compliance = 0.0
    for i in range(5):
        b, d = x[2 * i], x[2 * i + 1]
        c[i] = 6 * load * length * (5 - i) / (b * d**2) - 14000  # stress
        c[6 + i] = d - 20 * b  # aspect ratio
        compliance += 12 * weights[i] / (b * d**3)
        area += b * d
    c[5] = load * length**3 / (3 * young) * compliance - 2.7  # deflection at the tip
    return length * area
