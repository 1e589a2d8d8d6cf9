"""CEC 2010, C01 to C18, as functions of z = x − o. Points are row vectors, so y = z M."""

import math

import numpy as np

from evoref.core.functions import formula
from evoref.core.jit import inline, summing
from evoref.core.maths import cos_2pi, dot, row_times
from evoref.core.state import Matrix, Vector
from evoref.problems import textbook
from evoref.problems.cec2006.g01_g15 import g02
from evoref.problems.terms import product, put, total

_TURN = 0.5 / math.pi  # radians to the argument of `cos_2pi`
_PIVOT = 483.6106156535  # C06 rotates about z = −this
_MOVED, _TURNED, _COUNTS, _FREQUENCIES, _MATRIX = range(5)  # the parts of `data`, each n long


def packed(dim: int, matrix: Matrix | None) -> Vector:
    """`data`: two vectors of scratch, what Rosenbrock and Griewank need, and the matrix."""
    parts = [textbook.constants(name, dim) for name in ("rosenbrock", "griewank")]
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
def _moved(z: Vector, offset: float, data: Vector) -> Vector:
    return _plus(z, offset, _part(data, _MOVED, len(z)))


@inline
def _turned(z: Vector, data: Vector) -> Vector:
    n = len(z)
    y = _part(data, _TURNED, n)
    row_times(y, z, data[_MATRIX * n :].reshape(n, n))
    return y


@inline
def _rosenbrock(z: Vector, offset: float, data: Vector) -> float:
    return textbook.rosenbrock(_moved(z, offset, data), _part(data, _COUNTS, len(z)))


@inline
def _griewank(z: Vector, data: Vector) -> float:
    return textbook.griewank(z, _part(data, _FREQUENCIES, len(z)))


@inline
def _ackley(v: Vector) -> float:
    """0.5 − exp(−0.1 √mean(v²)) − 3 exp(mean(cos 0.1v)) + e"""
    bowl = math.exp(-0.1 * math.sqrt(dot(v, v) / len(v)))
    return 0.5 - bowl - 3 * math.exp(textbook.mean_cos_2pi(v, 0.1 * _TURN)) + math.e


@summing
def _waves(v: Vector, a: float, phase: float) -> float:
    result = 0.0
    for i in range(len(v)):
        result += v[i] * cos_2pi(a * _TURN * math.sqrt(abs(v[i])) - phase)
    return result


@inline
def _sines(v: Vector, a: float) -> float:
    """Σ vᵢ sin(a √|vᵢ|)"""
    return _waves(v, a, 0.25)


@inline
def _cosines(v: Vector, a: float) -> float:
    """Σ vᵢ cos(a √|vᵢ|)"""
    return _waves(v, a, 0.0)


@summing
def _steps(v: Vector) -> float:
    """Σ (vᵢ − vᵢ₊₁)²"""
    result = 0.0
    for i in range(len(v) - 1):
        result += (v[i] - v[i + 1]) ** 2
    return result


@summing
def _valley(v: Vector) -> float:
    """Σ (vᵢ² − vᵢ₊₁)²"""
    result = 0.0
    for i in range(len(v) - 1):
        result += (v[i] ** 2 - v[i + 1]) ** 2
    return result


@inline
def _largest(z: Vector) -> float:
    result = z[0]
    for i in range(1, len(z)):
        result = z[i] if z[i] > result else result
    return result


@inline
def _schwefel_levels(y: Vector, c: Vector) -> None:
    put(c, (-_sines(y, 1.0) / len(y), -_cosines(y, 0.5) / len(y)))


@inline
def _schwefel_band(y: Vector, c: Vector) -> None:
    n, cosines = len(y), _cosines(y, 1.0)
    put(c, (-cosines - n, cosines - n, _sines(y, 1.0) - 10 * n))


c01 = g02


@formula
def c02(z: Vector, data: Vector, c: Vector) -> float:
    level = textbook.rastrigin(z) / len(z)
    put(c, (10 - level, level - 15, textbook.rastrigin(_moved(z, -0.5, data)) / len(z) - 20))
    return _largest(z)


@formula
def c03(z: Vector, data: Vector, c: Vector) -> float:
    c[0] = _steps(z)
    return _rosenbrock(z, 0.0, data)


@formula
def c04(z: Vector, data: Vector, c: Vector) -> float:
    half = len(z) // 2
    put(c, (_cosines(z, 1.0) / len(z), _steps(z[:half]), _valley(z[half:]), total(z)))
    return _largest(z)


@formula
def c05(z: Vector, data: Vector, c: Vector) -> float:
    _schwefel_levels(z, c)
    return _largest(z)


@formula
def c06(z: Vector, data: Vector, c: Vector) -> float:
    _schwefel_levels(_moved(_turned(_moved(z, _PIVOT, data), data), -_PIVOT, data), c)
    return _largest(z)


@formula
def c07(z: Vector, data: Vector, c: Vector) -> float:
    c[0] = _ackley(z)
    return _rosenbrock(z, 1.0, data)


@formula
def c08(z: Vector, data: Vector, c: Vector) -> float:
    c[0] = _ackley(_turned(z, data))
    return _rosenbrock(z, 1.0, data)


@formula
def c09(z: Vector, data: Vector, c: Vector) -> float:
    c[0] = _sines(z, 1.0)
    return _rosenbrock(z, 1.0, data)


@formula
def c10(z: Vector, data: Vector, c: Vector) -> float:
    c[0] = _sines(_turned(z, data), 1.0)
    return _rosenbrock(z, 1.0, data)


@formula
def c11(z: Vector, data: Vector, c: Vector) -> float:
    c[0] = _rosenbrock(z, 1.0, data)
    return -_cosines(_turned(z, data), 2.0) / len(z)


@formula
def c12(z: Vector, data: Vector, c: Vector) -> float:
    put(c, (total(z) + len(z) * (10 - 100 * textbook.mean_cos_2pi(z, 0.1 * _TURN)), _valley(z)))
    return _sines(z, 1.0)


@formula
def c13(z: Vector, data: Vector, c: Vector) -> float:
    mean_sine = textbook.mean_cos_2pi(_moved(z, -25.0, data), 0.01)  # of πz/50
    put(c, (dot(z, z) / (100 * len(z)) - 50, 50 * mean_sine, 75 - 50 * _griewank(z, data)))
    return -_sines(z, 1.0) / len(z)


@formula
def c14(z: Vector, data: Vector, c: Vector) -> float:
    _schwefel_band(z, c)
    return _rosenbrock(z, 1.0, data)


@formula
def c15(z: Vector, data: Vector, c: Vector) -> float:
    _schwefel_band(_turned(z, data), c)
    return _rosenbrock(z, 1.0, data)


@formula
def c16(z: Vector, data: Vector, c: Vector) -> float:
    """The two equalities are one condition, but both count in the violation."""
    ripples, sines = len(z) * (10 - 100 * textbook.mean_cos_2pi(z, 0.5)), _sines(z, 1.0)
    put(c, (dot(z, z) + ripples, product(z), -sines, sines))
    return _griewank(z, data)


@formula
def c17(z: Vector, data: Vector, c: Vector) -> float:
    put(c, (product(z), total(z), _sines(z, 4.0)))
    return _steps(z)


@formula
def c18(z: Vector, data: Vector, c: Vector) -> float:
    mean = _sines(z, 1.0) / len(z)
    put(c, (-mean, mean))
    return _steps(z)
