"""Make Ctrl-C count even where its exception is swallowed."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def heeded() -> Iterator[list[object]]:
    """Ctrl-C raises as it always does, and again at the end of the block if that was lost.

    A bare `except:` loses it, and so does a callback from C, of which Numba's compiler has many.
    The list stays empty until Ctrl-C comes, so a long block can look at it and stop earlier.
    """
    interrupts: list[object] = []
    if threading.current_thread() is not threading.main_thread():  # which alone gets signals
        yield interrupts
        return
    usual_hook = sys.unraisablehook
    has_usual_handler = signal.getsignal(signal.SIGINT) is signal.default_int_handler

    def interrupt(number: int, frame: object) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    def unraisable(event: Any) -> None:
        if event.exc_type is KeyboardInterrupt:
            interrupts.append(event.exc_type)
        else:
            usual_hook(event)

    try:
        sys.unraisablehook = unraisable
        if has_usual_handler:
            signal.signal(signal.SIGINT, interrupt)
        yield interrupts
    except Exception:  # the code that lost it may fail for that reason
        if not interrupts:
            raise
    finally:
        sys.unraisablehook = usual_hook
        if has_usual_handler:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    if interrupts:
        raise KeyboardInterrupt
