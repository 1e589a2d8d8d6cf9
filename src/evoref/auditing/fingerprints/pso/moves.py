"""PSO's moves: the replay of who follows whom, and a model of one step.

Everything is in coordinates in which the box is 0..1. A repair hides a step, so only coordinates
that could not have left the box are used. They are picked by their state, never by the outcome.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evoref.auditing.inference.replay import Values
from evoref.auditing.probing.tape import Tape
from evoref.core.state import Matrix, Vector

_PADDING = 1.04  # on c₁ and c₂, which are only estimates, when a step must be safe


class Moves(NamedTuple):
    """Arrays by generation, particle and coordinate."""

    x: np.ndarray
    new: np.ndarray
    own: np.ndarray  # p − x
    social: np.ndarray  # g − x

    @property
    def step(self) -> np.ndarray:
        return self.new - self.x


class Space(NamedTuple):
    """Where particles fly: the box, or its image under ½ + arctan(x)/π."""

    half: float
    arctan: bool

    @property
    def width(self) -> float:
        return 2 * float(np.arctan(self.half)) / np.pi if self.arctan else 2 * self.half

    def positions(self, tape: Tape) -> Matrix:
        if not self.arctan:
            return tape.unit
        bent = 0.5 + np.arctan(tape.x) / np.pi / self.width
        return np.where(tape.on_bounds, tape.unit, bent)

    def length(self, value: float | str) -> float:
        """A length such as 3.0 or `0.25R`, as a share of the box."""
        if not isinstance(value, str):
            return value / self.width
        return float(value[:-1]) / (self.width if self.arctan else 1.0)


def replay(u: Matrix, answers: Vector, o: Values, follows: np.ndarray | None = None) -> Moves:
    """With `follows`, each particle keeps to that particle's best, whatever the topology."""
    n, f = o["population"], answers.tolist()
    x, p = list(range(n)), list(range(n))
    g = (max if o["leader_init"] == "worst" else min)(p, key=f.__getitem__)
    known = older = (p.copy(), g)
    rows, accept = [], o["ties"] == "accept"
    for call in range(n, len(f) // n * n):
        i = call % n
        if o["update"] == "async":
            known = (p, g)
        elif i == 0:
            now = (p.copy(), g)
            known, older = (older if o["update"] == "lagged" else now), now
        bests, leader = known
        if follows is not None:
            leader = follows[i]
        elif o["topology"] == "ring":
            leader = min(((i + k) % n for k in (-2, -1, 1, 2)), key=lambda k: f[bests[k]])
        rows.append((x[i], call, p[i], bests[leader]))
        if f[call] < f[p[i]] or (accept and f[call] == f[p[i]]):
            if f[call] < f[p[g]] or (accept and f[call] == f[p[g]]):
                g = i
            p[i] = call
        if o["replacement"] == "always" or f[call] < f[x[i]]:
            x[i] = call
    at, new, own, social = (u[k].reshape(-1, n, u.shape[1]) for k in np.array(rows).T)
    return Moves(at, new, own - at, social - at)


@dataclass(frozen=True)
class Model:
    """v ← w v + c₁ U (p − x) + c₂ U (g − x), where w changes by `trend` in each generation."""

    w: float
    trend: float
    c1: float
    c2: float
    limit: float  # on |v|
    wraps: bool  # at that limit, instead of clamping
    start: float  # a bound on the first |v|
    visible: bool  # a repaired coordinate shows, on a bound or outside

    def inertia(self, moves: Moves) -> np.ndarray:
        return (self.w + self.trend * np.arange(len(moves.x)))[:, None, None]

    def masks(self, moves: Moves) -> tuple[np.ndarray, np.ndarray]:
        """Where the old velocity is known to be the last step; and where the next one is safe."""
        step, w = moves.step, self.inertia(moves)
        own, social = self.c1 * _PADDING * moves.own, self.c2 * _PADDING * moves.social
        least = np.minimum(own, 0) + np.minimum(social, 0)
        most = own + social - least
        known, safe = np.zeros((2, *step.shape), bool)
        for t, x in enumerate(moves.x):
            carried = w[t] * step[t - 1] if t else 0.0
            slack = 0.02 * np.abs(carried) if t else abs(w[0]) * self.start
            low, high = carried + least[t] - slack, carried + most[t] + slack
            if t and self.visible:
                known[t] = (moves.new[t - 1] > 0) & (moves.new[t - 1] < 1)
            inside = (x + np.maximum(low, -self.limit) > 0) & (x + np.minimum(high, self.limit) < 1)
            if t + 1 < len(step) and not self.visible:
                known[t + 1] = inside & (known[t] | (t == 0))
            inside = (x + low > 0) & (x + high < 1)
            safe[t] = (known[t] | (t == 0)) & inside & (low > -self.limit) & (high < self.limit)
        return known, safe


class Steps(NamedTuple):
    """Chosen coordinates of the moves after the first, flattened."""

    move: np.ndarray  # counted over all generations
    t: np.ndarray
    x: Vector
    new: Vector
    old: Vector
    own: Vector
    social: Vector

    @property
    def step(self) -> Vector:
        return self.new - self.x


def steps(moves: Moves, mask: np.ndarray, most: int, rng: np.random.Generator) -> Steps:
    _, n, dim = mask.shape
    at = np.flatnonzero(mask[1:].ravel()) + n * dim
    if len(at) > most:
        at = at[rng.random(len(at)) < most / len(at)]
    x, new, own, social = (a.ravel()[at] for a in moves)
    old = moves.step.ravel()[at - n * dim]
    return Steps(at // dim, at // (n * dim), x, new, old, own, social)


def simulate(rng: np.random.Generator, s: Steps, model: Model, draws: int) -> Matrix:
    """Positions before any repair."""
    u = rng.random((2, draws, len(s.x)))
    v = (model.w + model.trend * s.t) * s.old + model.c1 * u[0] * s.own + model.c2 * u[1] * s.social
    if model.wraps:
        return s.x + np.where(np.abs(v) > model.limit, v % (2 * model.limit) - model.limit, v)
    return s.x + np.clip(v, -model.limit, model.limit)
