"""f8 to f12: the problems in two and three dimensions."""

import math

import numpy as np

from evoref.core.functions import formula
from evoref.core.jit import summing
from evoref.core.state import Vector

_HOLES_A = np.array([-32.0 + 16 * (j % 5) for j in range(25)])
_HOLES_B = np.array([-32.0 + 16 * (j // 5) for j in range(25)])
_HARTMAN_ALPHA = np.array([1.0, 1.2, 3.0, 3.2])
_HARTMAN_A = np.array([[3.0, 10, 30], [0.1, 10, 35], [3.0, 10, 30], [0.1, 10, 35]])
_HARTMAN_P = np.array(
    [
        [0.3689, 0.1170, 0.2673],
        [0.4699, 0.4387, 0.7470],
        [0.1091, 0.8732, 0.5547],
        [0.03815, 0.5743, 0.8828],
    ]
)


@summing
def _holes(x1: float, x2: float) -> float:
    total = 0.0
    for j in range(25):
        total += 1.0 / (j + 1.0 + (x1 - _HOLES_A[j]) ** 6 + (x2 - _HOLES_B[j]) ** 6)
    return total


# /// problem
# [f8]
# title = "Shekel's foxholes"
# aliases = ["ShekelsFoxholesD2"]
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# lower = [-65.536, -65.536]
# upper = [65.536, 65.536]
# f_star = 0.9980038377944502
# x_star = [-31.97833483565697, -31.978334837300796]
# ///
@formula
def f8(x: Vector, data: Vector, c: Vector) -> float:
    """1 / (1/500 + Σⱼ 1/(j + (x₁ − aⱼ)⁶ + (x₂ − bⱼ)⁶))"""
    return 1.0 / (1 / 500 + _holes(x[0], x[1]))


# /// problem
# [f9]
# title = "Six-hump camel back"
# aliases = ["SixHumpCamelBackD2"]
# kind = "polynomial"
# modality = "multimodal"
# separable = false
# lower = [-5, -5]
# upper = [5, 5]
# f_star = -1.0316284534898774
# x_star = [0.08984201310031806, -0.7126564030207396]
# ///
@formula
def f9(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x[0], x[1]
    return 4 * x1**2 - 2.1 * x1**4 + x1**6 / 3 + x1 * x2 - 4 * x2**2 + 4 * x2**4


# /// problem
# [f10]
# title = "Branin"
# aliases = ["BraninD2"]
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# lower = [-5, 0]
# upper = [10, 15]
# f_star = 0.3978873577297384  # 5/4π
# x_star = [3.141592653589793, 2.275]
# ///
@formula
def f10(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x[0], x[1]
    valley = x2 - 5.1 / (4 * math.pi**2) * x1**2 + 5 / math.pi * x1 - 6
    return valley**2 + 10 * (1 - 1 / (8 * math.pi)) * math.cos(x1) + 10


# /// problem
# [f11]
# title = "Goldstein-Price"
# aliases = ["GoldsteinPriceD2"]
# kind = "polynomial"
# modality = "multimodal"
# separable = false
# lower = [-2, -2]
# upper = [2, 2]
# f_star = 3
# x_star = [0, -1]
# ///
@formula
def f11(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x[0], x[1]
    a = 19 - 14 * x1 + 3 * x1**2 - 14 * x2 + 6 * x1 * x2 + 3 * x2**2
    b = 18 - 32 * x1 + 12 * x1**2 + 48 * x2 - 36 * x1 * x2 + 27 * x2**2
    return (1 + (x1 + x2 + 1) ** 2 * a) * (30 + (2 * x1 - 3 * x2) ** 2 * b)


# /// problem
# [f12]
# title = "Hartman"
# aliases = ["HartmanD3"]
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# lower = [0, 0, 0]
# upper = [1, 1, 1]
# f_star = -3.8627821478207554
# x_star = [0.11461433858967197, 0.5556488499718569, 0.8525469535208657]
# ///
@formula
def f12(x: Vector, data: Vector, c: Vector) -> float:
    """−Σᵢ αᵢ exp(−Σⱼ Aᵢⱼ (xⱼ − Pᵢⱼ)²)"""
    total = 0.0
    for i in range(4):
        distance = 0.0
        for j in range(3):
            distance += _HARTMAN_A[i, j] * (x[j] - _HARTMAN_P[i, j]) ** 2
        total -= _HARTMAN_ALPHA[i] * math.exp(-distance)
    return total
