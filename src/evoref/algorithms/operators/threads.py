"""Keeping BLAS on one thread while an algorithm that calls it runs.

`threadpool_limits` takes longer than a whole short run, and runs in several Python threads would
restore each other's settings with it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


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
