"""PSO's moves: the replay of who follows whom, and a model of one step.

Everything is in coordinates in which the box is 0..1. A repair hides a step, so only coordinates
that could not have left the box are used. They are picked by their state, never by the outcome.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from evoref.auditing import repairs
from evoref.auditing.replay import Values
from evoref.auditing.tape import Tape
from evoref.core.state import Matrix, Vector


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
    start: float  # a bound on the first |v|
    visible: bool  # a repaired coordinate shows, on a bound or outside

    def inertia(self, moves: Moves) -> np.ndarray:
        return (self.w + self.trend * np.arange(len(moves.x)))[:, None, None]

    def padded(self, factor: float) -> "Model":
        return replace(self, c1=self.c1 * factor, c2=self.c2 * factor)

    def masks(self, moves: Moves) -> tuple[np.ndarray, np.ndarray]:
        """Where the old velocity is known to be the last step; and where the next one is safe."""
        step, w = moves.step, self.inertia(moves)
        own, social = self.c1 * moves.own, self.c2 * moves.social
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


def regress(s: Steps, model: Model, trend: bool) -> tuple[Vector, Vector]:
    """w, its trend, c₁ and c₂ with their errors, by weighted least squares."""
    design = np.column_stack([s.old, s.old * s.t * trend, s.own / 2, s.social / 2])
    variance = ((model.c1 + 0.1) ** 2 * s.own**2 + (model.c2 + 0.1) ** 2 * s.social**2) / 12
    variance += 1e-6
    weighted = design / variance[:, None]
    inverse = np.linalg.inv(weighted.T @ design + 1e-9 * np.eye(4))
    values = inverse @ (weighted.T @ s.step)
    pulls = weighted * (s.step - design @ values)[:, None]
    spread = inverse @ (pulls.T @ pulls) @ inverse
    errors = np.where(np.abs(design).sum(axis=0) > 1e-6, np.sqrt(np.diag(spread)), np.inf)
    return values, errors


def by_move(s: Steps) -> Matrix:
    """For each move that fits exactly with one factor for each pull: t, w and the two factors."""
    rows, step = [], s.step
    for part in np.split(np.arange(len(s.move)), np.flatnonzero(np.diff(s.move)) + 1):
        if len(part) >= 12:
            design = np.column_stack([s.old[part], s.own[part], s.social[part]])
            if not design[:, 1:].any():
                continue
            values, _, rank, _ = np.linalg.lstsq(design, step[part], rcond=1e-9)
            values[~design.any(axis=0)] = np.nan
            exact = np.abs(design @ np.nan_to_num(values) - step[part]).max() < 1e-8
            determined = rank == design.any(axis=0).sum()
            rows.append((s.t[part[0]], *(values if determined else [np.nan] * 3), exact))
    return np.array(rows, float).reshape(-1, 5)


def simulate(rng: np.random.Generator, s: Steps, model: Model, wrap: bool, draws: int) -> Matrix:
    """Positions before any repair."""
    u = rng.random((2, draws, len(s.x)))
    v = (model.w + model.trend * s.t) * s.old + model.c1 * u[0] * s.own + model.c2 * u[1] * s.social
    if wrap:
        return s.x + np.where(np.abs(v) > model.limit, v % (2 * model.limit) - model.limit, v)
    return s.x + np.clip(v, -model.limit, model.limit)


def repair_of(rule: str) -> str:
    """In many dimensions every retry fails."""
    return rule if rule in repairs.RULES else "toward_base"
