"""Arrays for compiled code, which cannot allocate: they are cut from memory that Python owns.

They start as zeros and last until the run ends, so make them before the main loop.
"""

from typing import Any

from evoref.core.jit import inline, kernel
from evoref.core.native import array_at, call_python, take_float
from evoref.core.state import Indices, Matrix, Run, Vector

CACHE_LINE = 64  # bytes; also the widest vector register


def whole_lines(words: int) -> int:
    """So many 8-byte words, rounded up to fill cache lines."""
    return -(-words // (CACHE_LINE // 8)) * (CACHE_LINE // 8)


padded = inline(whole_lines)  # the same, for compiled code


@kernel
def reserve(run: Run, words: int) -> int:
    """The address of so many zeroed 8-byte words."""
    size = 8 * padded(words)
    if run.memory + size > run.memory_end:
        run.memory_wanted = size
        take_float(call_python(run.python_memory, 0))
    address = run.memory
    run.memory += size
    cells = array_at(address, (words,), 0)
    for i in range(words):
        cells[i] = 0
    return address


@inline
def vector(run: Run, size: int) -> Vector:
    return array_at(reserve(run, size), (size,), 0.0)


@inline
def matrix(run: Run, rows: int, columns: int) -> Matrix:
    return array_at(reserve(run, rows * columns), (rows, columns), 0.0)


@inline
def indices(run: Run, size: int) -> Indices:
    return array_at(reserve(run, size), (size,), 0)


@inline
def tuples(run: Run, size: int, like: Any) -> Any:
    """An array of tuples of floats, of the type of `like`."""
    return array_at(reserve(run, size * len(like)), (size,), like)
