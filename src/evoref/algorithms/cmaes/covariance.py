"""The covariance matrix C: its factor for sampling, and C^−½ times one vector.

pycma decomposes C into eigenvectors, which is most of its time. With C = UᵀU, the step y = zU has
the same law and ‖C^−½y‖ = ‖z‖, so only σ's path needs more. It gets C^−½ȳ by the Lanczos method.
"""

import math
from typing import NamedTuple

import numpy as np

from evoref.algorithms.operators import linear
from evoref.algorithms.operators.population import copy_rows
from evoref.core.jit import disjoint, inline, kernel
from evoref.core.maths import dot, row_times
from evoref.core.state import Indices, Matrix, Run, Vector, copy, flat
from evoref.core.workspace import indices, matrix, padded, vector

MAX_CONDITION = 1e14
_LANCZOS_CONDITION = 1e10  # beyond it, rounding spoils the method
_STEP = 0.6  # of the trapezoid rule
_NODES = np.exp(_STEP * (np.arange(80) - 54))  # eˢ, in units of √trace


class Covariance(NamedTuple):
    c: Matrix
    factored: Matrix  # C when it was last factored
    root: Matrix  # U
    basis: Matrix  # Lanczos vectors
    eigenvectors: Matrix
    diagonal: Vector  # of the tridiagonal T, or the eigenvalues
    beside: Vector
    vectors: Matrix  # room for three
    pivots: Matrix
    solutions: Matrix
    work: Vector
    integers: Indices


@kernel
def new_covariance(run: Run) -> Covariance:
    """The Lanczos method's rows are padded with zeros to whole vector registers."""
    d, width = run.dim, padded(run.dim)
    return Covariance(
        matrix(run, d, d),
        matrix(run, d, width),
        matrix(run, d, d),
        matrix(run, d, width),
        matrix(run, d, d),
        vector(run, d),
        vector(run, d),
        matrix(run, 3, width),
        matrix(run, d, len(_NODES)),
        matrix(run, 2, len(_NODES)),
        vector(run, 1 + 6 * d + 2 * d * d),
        indices(run, 3 + 5 * d),
    )


@kernel
def refresh(cov: Covariance) -> float:
    """Factor C, and give a lower bound on its condition, or inf if it had to be repaired.

    Where pycma would stop, a multiple of I is added instead, so that the run can use its budget.
    """
    c, root, ridge = cov.c, cov.root, 0.0
    while True:
        copy(flat(root), flat(c))
        sound, smallest, largest = linear.cholesky(root), math.inf, 0.0
        for j in range(len(c)):
            smallest, largest = min(smallest, root[j, j] ** 2), max(largest, c[j, j])
        if sound and largest < MAX_CONDITION * smallest:
            for j in range(len(c)):
                copy(cov.factored[j][: len(c)], c[j])
            return math.inf if ridge else largest / smallest
        ridge = max(10.0 * ridge, 10.0 * largest / MAX_CONDITION)
        if 0.0 < ridge < largest < math.inf:
            for j in range(len(c)):
                c[j, j] += ridge
        else:
            reset(c)


@kernel
def reset(c: Matrix) -> None:
    """C = diag(exp(1e-4 (j − 1)/d)), as pycma starts."""
    for j in range(len(c)):
        for k in range(len(c)):
            c[j, k] = 0.0
        c[j, j] = math.exp(1e-4 * j / len(c))


@kernel
def whiten(cov: Covariance, condition: float, y: Vector, length: float, out: Vector) -> None:
    """out = C^−½y. Its length is known, which tests the Lanczos result."""
    if condition < _LANCZOS_CONDITION and length > 0.0:
        _lanczos(cov, y, out)
        if abs(math.sqrt(dot(out, out)) - length) < 1e-4 * length:
            return
    whiten_by_eigenvectors(cov, y, out, False)


@kernel
def whiten_by_eigenvectors(cov: Covariance, y: Vector, out: Vector, mixed: bool) -> None:
    """out = M Eᵀy with Mᵢⱼ = Eᵢⱼ/√eⱼ; but if `mixed`, as in jMetal, Eᵢⱼ/eⱼ for j > i."""
    vectors, values, d = cov.eigenvectors, cov.diagonal, len(y)
    copy_rows(vectors, cov.factored)
    linear.eigen(vectors, values, cov.work, cov.integers)
    for i in range(d):
        out[i] = 0.0
    for j in range(d):
        value = max(values[j], values[d - 1] / MAX_CONDITION)
        exact = dot(vectors[j], y) / math.sqrt(value)
        early = exact / math.sqrt(value) if mixed else exact
        for i in range(d):
            out[i] += vectors[j, i] * (early if i < j else exact)


@inline
def _lanczos(cov: Covariance, y: Vector, out: Vector) -> None:
    """C^−½y ≈ ‖y‖ Qᵀ T^−½ e₁, where the rows of Q span y, Cy, C²y, … and T = QCQᵀ."""
    basis, alpha, beta, d = cov.basis, cov.diagonal, cov.beside, len(y)
    r, overlaps, shadow = cov.vectors[0], cov.vectors[1], cov.vectors[2]
    length = size = math.sqrt(dot(y, y))
    for j in range(len(r)):
        r[j] = y[j] if j < d else 0.0
    steps, pivot, error = 0, 1.0, 1.0  # error: the relative residual of solving Cx = y so far
    while steps < d and error > 1e-6:
        q, previous = basis[steps], basis[max(steps - 1, 0)]
        _combine(q, 0.0, 1.0 / size, r, 0.0, r)
        row_times(r, q[:d], cov.factored)
        alpha[steps], coupling = dot(r, q), size if steps else 0.0
        pivot = alpha[steps] - coupling**2 / pivot
        _combine(r, 1.0, -alpha[steps], q, -coupling, previous)
        steps += 1
        for k in range(steps):  # remove what rounding has left of all earlier vectors
            overlaps[k] = dot(r, basis[k])
        row_times(shadow, overlaps[:steps], basis)
        _combine(r, 1.0, -1.0, shadow, 0.0, shadow)
        size = beta[steps - 1] = math.sqrt(dot(r, r))
        error *= size / abs(pivot)
    _inverse_root_column(cov, steps, overlaps)
    row_times(r, overlaps[:steps], basis)
    for j in range(d):
        out[j] = length * r[j]


@disjoint
def _combine(out: Vector, keep: float, a: float, x: Vector, b: float, y: Vector) -> None:
    for j in range(len(out)):
        out[j] = (keep * out[j] if keep else 0.0) + a * x[j] + b * y[j]


@inline
def _inverse_root_column(cov: Covariance, size: int, out: Vector) -> None:
    """T^−½e₁, by the trapezoid rule on x^−½ = (2/π) ∫ eˢ/(x + e²ˢ) ds, all nodes at once."""
    alpha, beta, pivots = cov.diagonal, cov.beside, cov.pivots
    shifts, solution, trace = cov.solutions[0], cov.solutions[1], 0.0
    for k in range(size):
        trace += alpha[k]
    for n in range(len(shifts)):
        shifts[n] = trace * _NODES[n] ** 2
        solution[n] = 0.0
    for k in range(size - 1, -1, -1):  # eliminate (T + e²ˢI) from the bottom up
        _eliminate(pivots[k], solution, shifts, alpha[k], beta[k] ** 2 if k + 1 < size else 0.0)
    for k in range(size):  # and substitute from the top down
        if k:
            _substitute(solution, pivots[k], -beta[k - 1])
        out[k] = 2 / math.pi * _STEP * math.sqrt(trace) * dot(solution, _NODES)


@disjoint
def _eliminate(row: Vector, last: Vector, shifts: Vector, alpha: float, coupling: float) -> None:
    """The reciprocal of each node's next pivot, from that of its last."""
    for n in range(len(row)):
        last[n] = row[n] = 1.0 / (alpha + shifts[n] - coupling * last[n])


@disjoint
def _substitute(solution: Vector, row: Vector, coupling: float) -> None:
    for n in range(len(row)):
        solution[n] *= coupling * row[n]
