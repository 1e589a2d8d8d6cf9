"""The BLAS and LAPACK routines that CMA-ES uses, for C-ordered arrays.

Fortran sees such an array transposed, so the operands are swapped in each call.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from evoref.core.jit import inline
from evoref.core.native import fortran
from evoref.core.state import Indices, Matrix, Vector

_dgemm, _dtrsm = fortran("blas", "dgemm"), fortran("blas", "dtrsm")
_dpotrf, _dsyevd = fortran("lapack", "dpotrf"), fortran("lapack", "dsyevd")
_L, _N, _T, _V = (ord(letter) for letter in "LNTV")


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


@cache
def _libraries() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


_switching = threading.Lock()
_saved: list[list[int]] = []  # an entry for each run under way; the first has the user's counts


@contextmanager
def one_thread() -> Iterator[None]:
    """BLAS on one thread: its results then do not depend on `jobs`, and it is faster here."""
    with _switching:
        _saved.append([library.get_num_threads() for library in _libraries()])
        for library, threads in zip(_libraries(), _saved[-1], strict=True):
            if threads != 1:
                library.set_num_threads(1)
    try:
        yield
    finally:
        with _switching:
            for library, threads in zip(_libraries(), _saved.pop(), strict=True):
                if threads != 1:
                    library.set_num_threads(threads)
