"""The Python side of the protocol: runner.py ADAPTER. It needs NumPy alone, not evoref.

An adapter has a function for each algorithm. It takes a `Run` and the parameters, and returns the
framework's own answer as (x, f).
"""

import binascii
import math
import os
import random
import runpy
import struct
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

_BIG_ENDIAN = np.dtype(">f8")
_unpack = struct.Struct(">d").unpack


class Stop(BaseException):
    """The referee has ended the run."""


class Line:
    """The two standard streams, taken over so that a framework's printing goes to the log."""

    def __init__(self) -> None:
        self._input, self._output = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
        self._marker = b"\n" + os.environ["EVOREF_MARKER"].encode() + b" "
        alert = runpy.run_path(os.path.join(os.path.dirname(__file__), "alert.py"))
        self._linger = alert["lingering"](self._input)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def send(self, word: bytes, numbers: Any = ()) -> None:
        digits = binascii.hexlify(np.asarray(numbers, _BIG_ENDIAN).tobytes())
        self._output.write(b"%s%s %s\n" % (self._marker, word, digits))
        self._output.flush()

    def ask(self, points: Any) -> None:
        self.send(b"points", points)
        self._linger()

    def text(self) -> bytes:
        line = self._input.readline()
        if not line:
            os._exit(0)
        if line == b"stop\n":
            raise Stop
        return line[:-1]

    def numbers(self) -> np.ndarray:
        return decode(self.text())


def decode(digits: bytes) -> np.ndarray:
    return np.frombuffer(binascii.unhexlify(digits), _BIG_ENDIAN).astype(np.float64)


class Run:
    """The task as an adapter sees it. Constraints are all inequalities, satisfied where g ≤ 0."""

    def __init__(self, line: Line) -> None:
        self._line = line
        self.dim, self.n_ineq, _, self.budget, self.seed = map(int, line.numbers()[:5])
        self.lower, self.upper = line.numbers().reshape(2, -1)

    def __call__(self, x: Any) -> float:
        """f at one point of an unconstrained task."""
        self._line.ask(x)
        return _unpack(binascii.unhexlify(self._line.text()))[0]

    def rows(self, x: Any) -> tuple[np.ndarray, np.ndarray]:
        """f and g at rows of points, in one message."""
        self._line.ask(x)
        table = self._line.numbers().reshape(-1, 1 + self.n_ineq)
        return table[:, 0], table[:, 1:]

    def separately(self, remembered: int) -> tuple[Callable, Callable]:
        """f and g as two functions, for a framework that asks apart for what is one evaluation."""
        both = lru_cache(remembered)(lambda point: self.rows(np.frombuffer(point)))
        return (
            lambda x: both(np.asarray(x, float).tobytes())[0][0],
            lambda x: both(np.asarray(x, float).tobytes())[1][0].copy(),
        )

    def generations(self, first: int, each: int) -> int:
        """How many generations of `each` evaluations, after the `first`, use up the budget."""
        return max(math.ceil((self.budget - first) / each), 1)

    def read_back(self, **values: Any) -> None:
        """Report parameters as the framework holds them. evoref compares them with its own."""
        for name, value in values.items():
            self._line.send(b"set " + name.encode(), value)

    def __deepcopy__(self, memo: object) -> "Run":
        return self


def serve(line: Line, adapter: dict[str, Any]) -> None:
    line.send(b"task")
    run = Run(line)
    line.send(b"settings")
    line.text()  # the next line's length
    algorithm, *pairs = line.text().decode().split()
    parameters: dict[str, Any] = {}
    for name, digits in (pair.split("=") for pair in pairs):
        values = decode(digits.encode())
        whole = name in ("population", "limit", "tournament_size", "restarts")
        parameters[name] = values if name == "x0" else (int if whole else float)(values[0])
    random.seed(run.seed)
    np.random.seed(run.seed)
    try:
        x, f = adapter[algorithm](run, **parameters)
        answer = np.append(np.full(run.dim, np.nan) if x is None else x, np.nan if f is None else f)
    except Stop:
        answer = np.zeros(0)
    sys.stdout.flush()
    line.send(b"done", answer)


if __name__ == "__main__":
    standard_streams = Line()
    functions = runpy.run_path(sys.argv[1])
    while True:
        serve(standard_streams, functions)
