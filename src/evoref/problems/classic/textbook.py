"""Seven textbook functions, with the boxes of Ravber et al. Indices in the formulas start at 1."""

import math

import numpy as np

from evoref.core.functions import formula
from evoref.core.jit import summing
from evoref.core.maths import cos_2pi, dot, expm1
from evoref.core.state import Vector


# /// problem
# [sphere]
# title = "Sphere"
# kind = "quadratic"
# modality = "unimodal"
# separable = true
# lower = -100
# upper = 100
# isotropic = true
# ///
@formula
def sphere(z: Vector, data: Vector, c: Vector) -> float:
    return dot(z, z)


# /// problem
# [sum_squares]
# title = "Sum of squares"
# kind = "quadratic"
# modality = "unimodal"
# separable = true
# lower = -100
# upper = 100
# ///
@formula
def sum_squares(z: Vector, weights: Vector, c: Vector) -> float:
    return _weighted_squares(z, weights)


def sum_squares_data(dim: int) -> Vector:
    """The weights 1, 2, …"""
    return np.arange(1.0, dim + 1)


@summing
def _weighted_squares(z: Vector, weights: Vector) -> float:
    """Σ wᵢ zᵢ²"""
    total = 0.0
    for i in range(len(z)):
        total += weights[i] * z[i] * z[i]
    return total


# /// problem
# [schwefel12]
# title = "Schwefel 1.2"
# kind = "quadratic"
# modality = "unimodal"
# separable = false
# lower = -100
# upper = 100
# ///
@formula
def schwefel12(z: Vector, data: Vector, c: Vector) -> float:
    return _schwefel12_at(z)


@summing
def _schwefel12_at(z: Vector) -> float:
    """Σᵢ (Σ_{j≤i} zⱼ)²"""
    total = partial = 0.0
    for i in range(len(z)):
        partial += z[i]
        total += partial * partial
    return total


# /// problem
# [rastrigin]
# title = "Rastrigin"
# kind = "nonlinear"
# modality = "multimodal"
# separable = true
# lower = -5.12
# upper = 5.12
# ///
@formula
def rastrigin(z: Vector, data: Vector, c: Vector) -> float:
    return rastrigin_at(z)


@summing
def rastrigin_at(z: Vector) -> float:
    """Σ (zᵢ² − 10 cos 2πzᵢ + 10)"""
    squares = ripples = 0.0
    for i in range(len(z)):
        squares += z[i] * z[i]
        ripples += 1.0 - cos_2pi(z[i])
    return squares + 10.0 * ripples


# /// problem
# [ackley]
# title = "Ackley"
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# lower = -32
# upper = 32
# ///
@formula
def ackley(z: Vector, data: Vector, c: Vector) -> float:
    """20 + e − 20 exp(−0.2 √mean(z²)) − exp(mean(cos 2πz)), arranged to be exactly 0 at 0"""
    bowl = expm1(-0.2 * math.sqrt(dot(z, z) / len(z)))
    return 0.0 - 20.0 * bowl - math.e * expm1(mean_cos_2pi(z, 1.0) - 1.0)


@summing
def mean_cos_2pi(z: Vector, frequency: float) -> float:
    total = 0.0
    for i in range(len(z)):
        total += cos_2pi(frequency * z[i])
    return total / len(z)


# /// problem
# [griewank]
# title = "Griewank"
# kind = "nonlinear"
# modality = "multimodal"
# separable = false
# lower = -600
# upper = 600
# ///
@formula
def griewank(z: Vector, frequencies: Vector, c: Vector) -> float:
    return griewank_at(z, frequencies)


def griewank_data(dim: int) -> Vector:
    """The frequencies 1/(2π√i)"""
    return 1 / (2 * np.pi * np.sqrt(np.arange(1.0, dim + 1)))


@summing
def griewank_at(z: Vector, frequencies: Vector) -> float:
    """1 + Σ zᵢ²/4000 − Π cos(zᵢ/√i)"""
    squares, product = 0.0, 1.0
    for i in range(len(z)):
        squares += z[i] * z[i]
        product *= cos_2pi(z[i] * frequencies[i])
    return 1.0 + squares / 4000.0 - product


# /// problem
# [rosenbrock]
# title = "Rosenbrock"
# kind = "polynomial"
# modality = "multimodal"
# separable = false
# lower = -30
# upper = 30
# unimodal_below = 4
# min_dim = 2
# z_star = 1
# ///
@formula
def rosenbrock(z: Vector, counts: Vector, c: Vector) -> float:
    return rosenbrock_at(z, counts)


def rosenbrock_data(dim: int) -> Vector:
    """The counts 0, 1, 1, …"""
    return np.minimum(np.arange(float(dim)), 1.0)


@summing
def rosenbrock_at(z: Vector, counts: Vector) -> float:
    """Σ_{i<d} 100 (zᵢ₊₁ − zᵢ²)² + (zᵢ − 1)², given the counts of its terms

    They let z be read once, in the blocks in which it was just written, which is much faster.
    """
    total = previous = 0.0
    for i in range(len(z)):
        valley, slope = z[i] - previous * previous, previous - 1.0
        total += counts[i] * (100.0 * valley * valley + slope * slope)
        previous = z[i]
    return total
