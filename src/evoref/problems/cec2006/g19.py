# /// problem
# [g19]
# title = "Cubic in 15 variables"
# kind = "cubic"
# separable = false
# n_ineq = 5
# dim = 15
# lower = 0
# upper = 10
# f_star = 32.6555929502
# x_star = [
#     1.6699134132629134e-17, 3.953782292824565e-16, 3.945990451432338, 1.0603659747972121e-16,
#     3.283177345845416, 9.999999999999998, 1.1282941467160533e-17, 1.2026194599794709e-17,
#     2.507062760007697e-15, 2.2462412298797068e-15, 0.370764847417014, 0.27845602494295557,
#     0.5238384876722412, 0.3886201525103228, 0.2981567649746786,
# ]
# ///

import numpy as np

from evoref.core.functions import formula
from evoref.core.maths import dot
from evoref.core.state import Vector

# fmt: off
_A = np.array([  # a row for each constraint
    [-16, 0, -3.5, 0, 0, 2, -1, -1, 1, 1],
    [2, -2, 0, -2, -9, 0, -1, -2, 2, 1],
    [0, 0, 2, 0, -2, -4, -1, -3, 3, 1],
    [1, 0.4, 0, -4, 1, 0, -1, -2, 4, 1],
    [0, 2, 0, -1, -2.8, 0, -1, -1, 5, 1],
])
_B = np.array([-40, -2, -0.25, -4, -4, -1, -40, -60, 5, 1])
_C = np.array([  # symmetric
    [30.0, -20, -10, 32, -10],
    [-20, 39, -6, -31, 32],
    [-10, -6, 10, -6, -10],
    [32, -31, -6, 39, -20],
    [-10, 32, -10, -20, 30],
])
_D, _E = np.array([4.0, 8, 10, 6, 2]), np.array([-15.0, -27, -36, -18, -12])
# fmt: on


@formula
def g19(x: Vector, data: Vector, c: Vector) -> float:
    u, f = x[10:], -dot(_B, x)
    for j in range(5):
        coupling = dot(_C[j], u)
        c[j] = -2 * coupling - 3 * _D[j] * u[j] ** 2 - _E[j] + dot(_A[j], x)
        f += coupling * u[j] + 2 * _D[j] * u[j] ** 3
    return f
