"""What the CEC 2010 formulas share. They take z = x − o. Points are row vectors, so y = z M."""

import math

import numpy as np

from evoref.core.jit import inline, summing
from evoref.core.maths import cos_2pi, dot, row_times
from evoref.core.state import Matrix, Vector
from evoref.problems.classic import textbook
from evoref.problems.terms import put

TURN = 0.5 / math.pi  # radians to the argument of `cos_2pi`
_MOVED, _TURNED, _COUNTS, _FREQUENCIES, _MATRIX = range(5)  # the parts of `data`, each n long


def packed(dim: int, matrix: Matrix | None) -> Vector:
    """`data`: two vectors of scratch, what Rosenbrock and Griewank need, and the matrix."""
    parts = textbook.rosenbrock_data(dim), textbook.griewank_data(dim)
    return np.concatenate([np.zeros(2 * dim), *parts, [] if matrix is None else matrix.ravel()])


@inline
def _part(data: Vector, k: int, n: int) -> Vector:
    return data[k * n : (k + 1) * n]


@inline
def _plus(z: Vector, offset: float, out: Vector) -> Vector:
    for i in range(len(z)):
        out[i] = z[i] + offset
    return out


@inline
def moved(z: Vector, offset: float, data: Vector) -> Vector:
    return _plus(z, offset, _part(data, _MOVED, len(z)))


@inline
def turned(z: Vector, data: Vector) -> Vector:
    n = len(z)
    y = _part(data, _TURNED, n)
    row_times(y, z, data[_MATRIX * n :].reshape(n, n))
    return y


@inline
def rosenbrock(z: Vector, offset: float, data: Vector) -> float:
    return textbook.rosenbrock_at(moved(z, offset, data), _part(data, _COUNTS, len(z)))


@inline
def griewank(z: Vector, data: Vector) -> float:
    return textbook.griewank_at(z, _part(data, _FREQUENCIES, len(z)))


@inline
def ackley(v: Vector) -> float:
    """0.5 − exp(−0.1 √mean(v²)) − 3 exp(mean(cos 0.1v)) + e"""
    bowl = math.exp(-0.1 * math.sqrt(dot(v, v) / len(v)))
    return 0.5 - bowl - 3 * math.exp(textbook.mean_cos_2pi(v, 0.1 * TURN)) + math.e


@summing
def _waves(v: Vector, a: float, phase: float) -> float:
    result = 0.0
    for i in range(len(v)):
        result += v[i] * cos_2pi(a * TURN * math.sqrt(abs(v[i])) - phase)
    return result


@inline
def sines(v: Vector, a: float) -> float:
    """Σ vᵢ sin(a √|vᵢ|)"""
    return _waves(v, a, 0.25)


@inline
def cosines(v: Vector, a: float) -> float:
    """Σ vᵢ cos(a √|vᵢ|)"""
    return _waves(v, a, 0.0)


@summing
def steps(v: Vector) -> float:
    """Σ (vᵢ − vᵢ₊₁)²"""
    result = 0.0
    for i in range(len(v) - 1):
        result += (v[i] - v[i + 1]) ** 2
    return result


@summing
def valley(v: Vector) -> float:
    """Σ (vᵢ² − vᵢ₊₁)²"""
    result = 0.0
    for i in range(len(v) - 1):
        result += (v[i] ** 2 - v[i + 1]) ** 2
    return result


@inline
def largest(z: Vector) -> float:
    result = z[0]
    for i in range(1, len(z)):
        result = z[i] if z[i] > result else result
    return result


@inline
def schwefel_levels(y: Vector, c: Vector) -> None:
    put(c, (-sines(y, 1.0) / len(y), -cosines(y, 0.5) / len(y)))


@inline
def schwefel_band(y: Vector, c: Vector) -> None:
    n, level = len(y), cosines(y, 1.0)
    put(c, (-level - n, level - n, sines(y, 1.0) - 10 * n))
