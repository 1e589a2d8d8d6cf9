"""The twelve problems of Ravber et al. (2025). f1 to f7 are classic functions in 60 dimensions."""

import math
from dataclasses import replace

import numpy as np

from evoref.catalogue.facts import Facts
from evoref.catalogue.ravber2025 import LARGE
from evoref.core.functions import Formula, formula
from evoref.core.jit import summing
from evoref.core.state import Matrix, Vector
from evoref.problems import classic
from evoref.problems.builtin import BuiltIn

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


@formula
def foxholes(x: Vector, data: Vector, c: Vector) -> float:
    """1 / (1/500 + Σⱼ 1/(j + (x₁ − aⱼ)⁶ + (x₂ − bⱼ)⁶))"""
    return 1.0 / (1 / 500 + _holes(x[0], x[1]))


@formula
def camel_back(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x[0], x[1]
    return 4 * x1**2 - 2.1 * x1**4 + x1**6 / 3 + x1 * x2 - 4 * x2**2 + 4 * x2**4


@formula
def branin(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x[0], x[1]
    valley = x2 - 5.1 / (4 * math.pi**2) * x1**2 + 5 / math.pi * x1 - 6
    return valley**2 + 10 * (1 - 1 / (8 * math.pi)) * math.cos(x1) + 10


@formula
def goldstein_price(x: Vector, data: Vector, c: Vector) -> float:
    x1, x2 = x[0], x[1]
    a = 19 - 14 * x1 + 3 * x1**2 - 14 * x2 + 6 * x1 * x2 + 3 * x2**2
    b = 18 - 32 * x1 + 12 * x1**2 + 48 * x2 - 36 * x1 * x2 + 27 * x2**2
    return (1 + (x1 + x2 + 1) ** 2 * a) * (30 + (2 * x1 - 3 * x2) ** 2 * b)


@formula
def hartman(x: Vector, data: Vector, c: Vector) -> float:
    """−Σᵢ αᵢ exp(−Σⱼ Aᵢⱼ (xⱼ − Pᵢⱼ)²)"""
    total = 0.0
    for i in range(4):
        distance = 0.0
        for j in range(3):
            distance += _HARTMAN_A[i, j] * (x[j] - _HARTMAN_P[i, j]) ** 2
        total -= _HARTMAN_ALPHA[i] * math.exp(-distance)
    return total


_SMALL = {"f8": foxholes, "f9": camel_back, "f10": branin, "f11": goldstein_price, "f12": hartman}


def shifts() -> Matrix:
    """The study's 6 × 100 shifts: an MT19937, keyed by SplitMix64 from the seed 0xDEADBEEF."""
    words: list[int] = []
    for k in range(312, 0, -1):
        z = (0xFFFFFFFFDEADBEEF + 0x9E3779B97F4A7C15 * k) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        words += reversed(divmod(z ^ z >> 31, 2**32))
    bits = np.random.RandomState(words).randint(0, 2**32, 1200, dtype=np.uint32).astype(np.int64)
    u = ((bits[0::2] >> 6) * 2**27 + (bits[1::2] >> 5)) / 2.0**53  # Java's nextDouble
    reach = np.array([[80], [80], [80], [4.096], [25.6], [480]])
    return -reach + u.reshape(6, 100) * (2 * reach)


def build(facts: Facts) -> BuiltIn:
    if facts.member in _SMALL:
        return BuiltIn(facts, Formula(_SMALL[facts.member]))
    function = LARGE[facts.member][2]
    if facts.member == "f7":
        return BuiltIn(facts, classic.transformed(function, np.zeros(60)), np.ones(60))
    shift = shifts()[int(facts.member[1:]) - 1, :60]
    objective = classic.transformed(function, shift)
    if facts.member == "f3":  # Σ (i − 1)² zᵢ², which ignores x₁
        objective = replace(objective, data=np.arange(60.0) ** 2)
    return BuiltIn(facts, objective, shift)
