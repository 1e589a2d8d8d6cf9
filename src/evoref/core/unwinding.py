"""Ending an optimiser that catches even `BaseException` and calls the task again, for ever."""

import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"
PATIENCE = 1000  # refusals; an optimiser that only finishes its generation needs fewer


class _OnRelease:
    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def __del__(self) -> None:
        self._action()


def raise_in_handler(stop: type[BaseException], in_every: bool) -> None:
    """Raise `stop` at the caller's next line, which is in its handler and so outside its `try`.

    With `in_every`, the same follows in each handler around that one, at the cost of its clean-up.
    """
    frames, frame = [], inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith(PACKAGE):
        frame = frame.f_back
    while frame and not frame.f_code.co_filename.startswith(PACKAGE):
        frames.append(frame)
        frame = frame.f_back

    def tracer(frame: Any, event: str, argument: object) -> Any:
        if event != "line":
            return tracer
        if in_every:  # when a tracer raises, Python stops tracing and then releases `f_trace`
            frame.f_trace = _OnRelease(arm)
        raise stop

    def arm() -> None:
        for frame in frames:
            frame.f_trace = tracer
        sys.settrace(lambda *_: None)  # a frame's own tracer runs only while there is a global one

    arm()
