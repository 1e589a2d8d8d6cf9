"""The BLAS and LAPACK routines that the algorithms use, for C-ordered arrays.

Fortran sees such an array transposed, so the operands are swapped in each call.
"""

from evoref.core.jit import inline
from evoref.core.native import fortran
from evoref.core.state import Indices, Matrix, Vector

_dgemm, _dtrsm = fortran("blas", "dgemm"), fortran("blas", "dtrsm")
_dpotrf, _dsyevd = fortran("lapack", "dpotrf"), fortran("lapack", "dsyevd")
_dgelsy = fortran("lapack", "dgelsy")
_L, _N, _T, _V = (ord(letter) for letter in "LNTV")
_RANK_TOLERANCE = 1e-14  # rows that depend on others to this precision count as dependent


@inline
def multiply(out: Matrix, a: Matrix, b: Matrix) -> None:
    """out = a b"""
    (rows, inner), columns = a.shape, b.shape[1]
    _dgemm((_N, _N, columns, rows, inner, 1.0, b, columns, a, inner, 0.0, out, columns))


@inline
def add_outer_products(out: Matrix, keep: float, a: Matrix, b: Matrix) -> None:
    """out = keep · out + aᵀ b"""
    rows, d = a.shape
    _dgemm((_N, _T, d, d, rows, 1.0, b, d, a, d, keep, out, d))


@inline
def cholesky(c: Matrix) -> bool:
    """Replace c by the upper triangle U with c = UᵀU. False if c is not positive definite."""
    info = _dpotrf((_L, len(c), c, len(c), 0))
    for i in range(len(c)):
        row = c[i]
        for j in range(i):
            row[j] = 0.0
    return info == 0


@inline
def divide_by_triangle(rows: Matrix, upper: Matrix) -> None:
    """rows ← rows U⁻¹"""
    d = len(upper)
    _dtrsm((_L, _L, _N, _N, d, len(rows), 1.0, upper, d, rows, d))


@inline
def eigen(c: Matrix, values: Vector, work: Vector, integers: Indices) -> None:
    """Replace the rows of the symmetric c by its eigenvectors, in ascending order of `values`."""
    _dsyevd((_V, _L, len(c), c, len(c), values, work, len(work), integers, len(integers), 0))


@inline
def least_squares(at: Matrix, m: int, b: Vector, work: Vector, pivots: Indices) -> None:
    """b ← A⁺b, where the first m columns of `at` hold Aᵀ. It spoils them."""
    n, stride = at.shape
    for j in range(n):
        pivots[j] = 0
    _dgelsy((m, n, 1, at, stride, b, len(b), pivots, _RANK_TOLERANCE, 0, work, len(work), 0))
