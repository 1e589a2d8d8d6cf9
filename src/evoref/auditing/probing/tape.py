"""The audit's one primitive: answers go in, and the points that were asked for come out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from evoref.core.optimizer import Optimizer
from evoref.core.play import play
from evoref.core.problem import Problem
from evoref.core.state import Matrix, Vector
from evoref.errors import BudgetExhausted, EvorefError

WORSE = 100.0  # scripts keep answers from here up for points that must fail


@dataclass(frozen=True, eq=False)
class Bowl:
    """An ordinary objective of z, the distance from a point in units of the box's width."""

    optimum: Vector
    width: Vector
    shape: str = "sphere"  # or schwefel12, rastrigin
    nan_every: int = 0

    def __call__(self, x: Vector, call: int) -> float:
        if self.nan_every and call % self.nan_every == 0:
            return np.nan
        z = (x - self.optimum) / self.width
        if self.shape == "rastrigin":
            ripples = np.sin(10 * np.pi * z)
            return 100 * float(z.dot(z)) + 20 * float(ripples.dot(ripples))
        z = z.cumsum() if self.shape == "schwefel12" else z
        return 1e4 * float(z.dot(z))


@dataclass(frozen=True, eq=False)
class Probe:
    """One run. `answers` is a list by call, whatever the point, or an objective."""

    lower: Vector
    upper: Vector
    answers: Vector | Bowl
    budget: int  # as the optimiser is told
    limit: int  # where it is really stopped
    seed: int
    global_seed: int | None = None
    skip: int = 0  # set-up calls, which get a poor answer and stay off the tape
    merge: bool = False  # a point that is evaluated again gets its old answer, and stays off too
    order: tuple[int, ...] = ()  # the places of the first calls, on the tape and among the answers


@dataclass
class Tape:
    """The points of one run in order, with their answers."""

    probe: Probe
    x: Matrix
    f: Vector
    status: str = "ok"  # or error, timeout, crashed, refused
    message: str = ""
    calls: int = 0  # with those that stayed off the tape
    clipped_late: int = 0  # points outside the box that came back clipped
    seconds: float = 0.0
    returned_x: Vector | None = None
    returned_f: float | None = None

    @classmethod
    def failed(cls, probe: Probe, status: str, message: str) -> "Tape":
        return cls(probe, np.zeros((0, len(probe.lower))), np.zeros(0), status, message)

    def __len__(self) -> int:
        return len(self.f)

    @property
    def unit(self) -> Matrix:
        """The points in coordinates in which the box is 0..1."""
        return (self.x - self.probe.lower) / (self.probe.upper - self.probe.lower)

    @property
    def outside(self) -> np.ndarray:
        """For each coordinate. NaN is outside."""
        return ~((self.probe.lower <= self.x) & (self.x <= self.probe.upper))

    @property
    def on_bounds(self) -> np.ndarray:
        return (self.x == self.probe.lower) | (self.x == self.probe.upper)

    def __str__(self) -> str:
        """Enough to run it again."""
        lower, upper = self.probe.lower, self.probe.upper
        cube = np.ptp(lower) == np.ptp(upper) == 0
        box = f"box {lower[0]:g}..{upper[0]:g}" if cube else "a box with uneven sides"
        return f"d = {len(lower)}, {box}, seed {self.probe.seed}"


class _Recorder:
    """The objective of a probe."""

    def __init__(self, probe: Probe) -> None:
        self.probe, self.calls, self.clipped_late = probe, 0, 0
        self.x: list[Vector] = []
        self.f: list[float] = []
        self.first: dict[bytes, int] = {}
        self.answers = probe.answers if isinstance(probe.answers, Bowl) else probe.answers.tolist()

    def __call__(self, x: Vector) -> float:
        self.calls += 1
        if self.calls <= self.probe.skip:
            return 10 * WORSE
        n = len(self.f)
        earlier = self._earlier(x, n) if self.probe.merge else n
        if n < len(self.probe.order):
            n = self.probe.order[n]
        elif earlier < n:
            return self.f[earlier]
        if isinstance(self.answers, Bowl):
            value = self.answers(x, n)
        elif n < len(self.answers):
            value = self.answers[n]
        else:
            raise BudgetExhausted
        self.x.append(x)
        self.f.append(value)
        return value

    def _earlier(self, x: Vector, n: int) -> int:
        """The call that first had this point. Two failed steps may be clipped to one by chance."""
        lower, upper = self.probe.lower, self.probe.upper
        clipped = np.minimum(np.maximum(x, lower), upper)
        earlier = self.first.setdefault(key := clipped.tobytes(), n)
        if earlier < n and ((clipped == lower) | (clipped == upper)).any():
            moved = bool((self.x[earlier] != x).any())
            if self.f[earlier] >= WORSE:
                self.first[key] = earlier = n
            elif moved and (clipped != x).any():
                earlier = n
            else:
                self.clipped_late += moved
        return earlier


def record(
    optimizer: Optimizer,
    probe: Probe,
    timeout: float | None = None,
    wrap: Callable[[Any], Any] | None = None,
) -> Tape:
    """Play the probe under the referee. A worker wraps the optimiser, to interrupt it."""
    recorder = _Recorder(probe)
    problem = Problem("probe", recorder, probe.lower, probe.upper)
    try:
        optimizer.check(problem)
    except EvorefError as error:
        return Tape.failed(probe, "refused", str(error))
    outcome = play(
        wrap(optimizer) if wrap else optimizer,
        problem,
        probe.budget,
        probe.seed,
        limit=probe.limit,
        global_seed=probe.global_seed,
        timeout=timeout,
    )
    returned_x, returned_f = _answer(outcome.returned, problem.dim)
    x, f = np.array(recorder.x).reshape(-1, problem.dim), np.array(recorder.f)
    first = np.argsort(probe.order[: len(f)])
    x[: len(first)], f[: len(first)] = x[first], f[first]
    return Tape(
        probe,
        x,
        f,
        outcome.status,
        (outcome.message or "").strip().rpartition("\n")[2],
        recorder.calls,
        recorder.clipped_late,
        outcome.seconds,
        returned_x,
        returned_f,
    )


def _answer(returned: Any, dim: int) -> tuple[Vector | None, float | None]:
    """The point and value in what an optimiser returns: either, a pair, or SciPy's result."""
    parts: list[Any] = [returned]
    if isinstance(returned, Mapping):
        parts = [returned.get(key) for key in ("x", "fun", "f")]
    elif hasattr(returned, "x"):
        parts = [getattr(returned, key, None) for key in ("x", "fun", "f")]
    elif isinstance(returned, tuple | list) and len(returned) == 2:
        parts = list(returned)
    values = [float(p) for p in parts if isinstance(p, Real) and not isinstance(p, int)]
    points = [
        np.array(p, float)
        for p in parts
        if (isinstance(p, np.ndarray) and p.shape == (dim,) and p.dtype.kind == "f")
        or (isinstance(p, list | tuple) and len(p) == dim and all(isinstance(v, Real) for v in p))
    ]
    return (points[0] if points else None), (values[0] if values else None)


Player = Callable[[Probe, float], Tape]  # takes a time limit in seconds
