"""Ending an optimiser that catches even `BaseException` and calls the task again, for ever."""

import inspect
import os
import sys
from pathlib import Path
from typing import Any

PACKAGE = f"{Path(__file__).parents[1]}{os.sep}"
PATIENCE = 1000  # refusals; an optimiser that only finishes its generation needs fewer


def raise_in_handler(stop: type[BaseException]) -> None:
    """Raise `stop` at the caller's next line, which is in its handler and so outside its `try`."""

    def tracer(frame: Any, event: str, argument: object) -> Any:
        if event == "line":
            raise stop
        return tracer

    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith(PACKAGE):
        frame = frame.f_back
    while frame and not frame.f_code.co_filename.startswith(PACKAGE):
        frame.f_trace, frame = tracer, frame.f_back
    sys.settrace(lambda *_: None)  # a frame's own tracer runs only while there is a global one
