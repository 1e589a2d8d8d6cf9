"""Standard output and error, which may be closed (`>&-`) or lose their reader (`| head`)."""

import io
import os
import sys
from contextlib import suppress
from typing import Any, TextIO

from evoref.names import printable


def say(text: str) -> None:
    """Tell the user something on stderr."""
    print(printable(text, "\n"), file=sys.stderr, flush=True)


def flush() -> None:
    """Write what is left over, whatever the user's code has put in the streams' place."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()


def outlive_readers() -> None:
    """From now on, what nobody reads is dropped, so the work and the exit code do not change.

    Only for a process of evoref's own: the command, or a worker.
    """
    while (null := os.open(os.devnull, os.O_RDWR)) <= 2:  # it takes a closed stream's number
        os.set_inheritable(null, True)
    os.close(null)
    if sys.stdout is sys.__stdout__:
        sys.stdout = _forgiving(sys.stdout, 1)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _forgiving(sys.stderr, 2)


def _forgiving(stream: TextIO | None, descriptor: int) -> TextIO:
    if stream and stream.isatty():
        return stream
    outlet = _Outlet(descriptor, "w", closefd=False)
    encoding = stream.encoding if stream else "utf-8"
    return io.TextIOWrapper(outlet, encoding, "backslashreplace", line_buffering=True)


class _Outlet(io.FileIO):
    def write(self, data: Any) -> int:
        rest = memoryview(data)
        with suppress(BrokenPipeError):
            while rest:
                rest = rest[os.write(self.fileno(), rest) :]
        return len(data)

    def close(self) -> None:
        """Stay open: the user's code may wrap this anew, and a dropped wrapper closes it."""
