"""The textbook functions, each written once. Indices in the formulas start at 1."""

import math

import numpy as np

from evoref.core.jit import inline, summing
from evoref.core.maths import cos_2pi, dot, expm1
from evoref.core.state import Vector


def constants(function: str, dim: int) -> Vector:
    """The second argument of Griewank and Rosenbrock below, and the weights 1, 2, … otherwise."""
    i = np.arange(1.0, dim + 1)
    return {"griewank": 1 / (2 * np.pi * np.sqrt(i)), "rosenbrock": 1.0 * (i > 1)}.get(function, i)


@summing
def weighted_squares(z: Vector, weights: Vector) -> float:
    """Σ wᵢ zᵢ²"""
    total = 0.0
    for i in range(len(z)):
        total += weights[i] * z[i] * z[i]
    return total


@summing
def schwefel12(z: Vector) -> float:
    """Σᵢ (Σ_{j≤i} zⱼ)²"""
    total = partial = 0.0
    for i in range(len(z)):
        partial += z[i]
        total += partial * partial
    return total


@summing
def rastrigin(z: Vector) -> float:
    """Σ (zᵢ² − 10 cos 2πzᵢ + 10)"""
    squares = ripples = 0.0
    for i in range(len(z)):
        squares += z[i] * z[i]
        ripples += 1.0 - cos_2pi(z[i])
    return squares + 10.0 * ripples


@summing
def mean_cos_2pi(z: Vector, frequency: float) -> float:
    total = 0.0
    for i in range(len(z)):
        total += cos_2pi(frequency * z[i])
    return total / len(z)


@inline
def ackley(z: Vector) -> float:
    """20 + e − 20 exp(−0.2 √mean(z²)) − exp(mean(cos 2πz)), arranged to be exactly 0 at 0"""
    bowl = expm1(-0.2 * math.sqrt(dot(z, z) / len(z)))
    return 0.0 - 20.0 * bowl - math.e * expm1(mean_cos_2pi(z, 1.0) - 1.0)


@summing
def griewank(z: Vector, frequencies: Vector) -> float:
    """1 + Σ zᵢ²/4000 − Π cos(zᵢ/√i), given the frequencies 1/(2π√i)"""
    squares, product = 0.0, 1.0
    for i in range(len(z)):
        squares += z[i] * z[i]
        product *= cos_2pi(z[i] * frequencies[i])
    return 1.0 + squares / 4000.0 - product


@summing
def rosenbrock(z: Vector, counts: Vector) -> float:
    """Σ_{i<d} 100 (zᵢ₊₁ − zᵢ²)² + (zᵢ − 1)², given the counts 0, 1, 1, … of its terms

    They let z be read once, in the blocks in which it was just written, which is much faster.
    """
    total = previous = 0.0
    for i in range(len(z)):
        valley, slope = z[i] - previous * previous, previous - 1.0
        total += counts[i] * (100.0 * valley * valley + slope * slope)
        previous = z[i]
    return total
