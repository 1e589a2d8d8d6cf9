"""Make Ctrl-C count even where its exception is swallowed. Only the main thread gets it."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def noted() -> Iterator[list[int]]:
    """Ctrl-C raises as it always does, but also fills this list, which no `except:` can undo."""
    notes: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        notes.append(number)
        raise KeyboardInterrupt

    usual = _in_main_thread() and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if usual:
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield notes
    finally:
        if usual:
            signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def through_callbacks() -> Iterator[None]:
    """Raise at the end a Ctrl-C that landed in a callback from C, as in Numba's compiler.

    Python would print it and go on.
    """
    usual, interrupted = sys.unraisablehook, False

    def hook(event: Any) -> None:
        nonlocal interrupted
        if event.exc_type is KeyboardInterrupt:
            interrupted = True
        else:
            usual(event)

    if _in_main_thread():
        sys.unraisablehook = hook
    try:
        yield
    finally:
        if sys.unraisablehook is hook:
            sys.unraisablehook = usual
        if interrupted:
            raise KeyboardInterrupt


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
