# /// problem
# [g03]
# title = "Product on a sphere"
# kind = "polynomial"
# modality = "unimodal"
# separable = false
# n_eq = 1
# dim = 10
# lower = 0
# upper = 1
# f_star = -1.0005001
# x_star = [
#     0.3162435764728307, 0.31624357741433834, 0.3162435780123459, 0.3162435756640179,
#     0.31624357820552607, 0.3162435773885507, 0.3162435754729495, 0.31624357716488394,
#     0.3162435781559203, 0.3162435761473749,
# ]
# ///

from evoref.core.functions import formula
from evoref.core.maths import dot
from evoref.core.state import Vector
from evoref.problems.terms import product


@formula
def g03(x: Vector, data: Vector, c: Vector) -> float:
    c[0] = dot(x, x) - 1
    return -1e5 * product(x)  # (√n)ⁿ at n = 10
