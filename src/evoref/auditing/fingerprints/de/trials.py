"""Take DE's trials apart: find the target and the donors of each, exactly."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from evoref.auditing.inference.lineage import same
from evoref.auditing.inference.replay import Values
from evoref.auditing.probing.tape import Tape
from evoref.core.state import Matrix, Vector

EXACT = 1e-10  # of the box's width
WEIGHT = 3.0  # of one explained trial, as a log-likelihood
_HANDICAP = 100 / np.sqrt(2)  # of a point that was evaluated only once, under best_rule=sticky


class State(NamedTuple):
    """What a trial was made from, as indices into the tape."""

    call: int
    slot: int
    members: list[int]
    best: int

    @property
    def target(self) -> int:
        return self.members[self.slot]


class Trial(NamedTuple):
    state: State
    point: Vector
    changed: np.ndarray
    donors: tuple[int, int, int]  # slots; the first is −1 where the base is no member
    f: float
    base: Vector
    mutant: Vector

    @property
    def inside(self) -> np.ndarray:
        return (self.mutant > EXACT) & (self.mutant < 1 - EXACT)

    def with_base(self, rule: str) -> "Trial | None":
        """The trial read with the base vector that this rule demands, if it can be."""
        (a, b, c), s = self.donors, self.state
        wanted = {"best": s.best, "current": s.target}.get(rule)
        if wanted is None or a < 0 or s.members[a] == wanted:
            return self
        if s.members[b] == wanted and c == a and abs(self.f - 0.5) < 1e-7:
            # A midpoint: a + (b − a)/2 = b + (a − b)/2
            return self._replace(donors=(b, a, b), base=2 * self.mutant - self.base)
        return None

    @property
    def strays(self) -> int:
        """Coordinates that are neither the target's nor the mutant's, and needed no repair."""
        return int((self.changed & self.inside & (abs(self.point - self.mutant) > EXACT)).sum())


def replay(tape: Tape, o: Values) -> Iterator[State]:
    """With `reorder` as `other`, a trial's target is the member that it inherits from."""
    free, in_turn = np.where(tape.on_bounds, np.nan, tape.x), o["reorder"] != "other"
    n, f = o["population"], tape.f.tolist()
    members, values = list(range(n)), f[:n]
    best = min(members, key=f.__getitem__)
    handicap = _HANDICAP if o["best_rule"] == "sticky" else 0.0
    record = f[best] + handicap
    if o["initial_values"] == "forgotten":
        values[:-1] = [np.inf] * (n - 1)
    for call in range(n, len(f)):
        slot = call % n
        if slot == 0 and call > n and o["reorder"] == "sort":
            ranked = sorted(zip(values, members, strict=True))
            values, members = [value for value, _ in ranked], [member for _, member in ranked]
        if slot == 0 and call > n and not handicap:
            record, best = min(zip(values, members, strict=True))
        if slot == 0 or o["update"] == "async":
            seen, seen_best = members.copy(), best
        if not in_turn and not (free[call] == free[seen[slot]]).any():
            inherited = (free[call] == free[seen]).sum(axis=1)
            slot = int(inherited.argmax()) if inherited.max() > 1 else slot
        yield State(call, slot, seen, seen_best)
        again = handicap and (tape.x[call] == tape.x[[best, members[slot]]]).all(axis=1).any()
        if (score := f[call] + (0.0 if again else handicap)) < record:
            best, record = call, score
        if f[call] < values[slot] or (f[call] == values[slot] and o["ties"] == "accept"):
            members[slot], values[slot] = call, f[call]


def changed(u: Matrix, states: Sequence[State]) -> np.ndarray:
    """The coordinates in which each trial differs from its target."""
    return ~same(u[[s.call for s in states]], u[[s.target for s in states]])


def moved(u: Matrix, states: Sequence[State]) -> list[State]:
    """Those whose trial has a new value that is not on a bound."""
    new = u[[s.call for s in states]]
    return list(compress(states, (changed(u, states) & (new != 0) & (new != 1)).any(axis=1)))


def only_repairs(u: Matrix, states: Sequence[State], solved: int) -> bool:
    """Whether the others may have so few crossed coordinates that all were repaired at random."""
    crossed = changed(u, states).sum(axis=1)
    return len(states) - solved <= np.minimum(1.0, 0.45**crossed * 1.5).sum()


def explained(u: Matrix, states: Sequence[State], o: Values, f: float | None) -> int:
    """How many of these trials follow from the members and the best that their states hold."""
    return sum(
        t.strays <= 3 * (o["extra_mutation"] != "none")
        and (o["base"] != "best" or bool(t.with_base("best")))
        for t in take_apart(u, states, o, f)
    )


def take_apart(u: Matrix, states: Sequence[State], o: Values, f: float | None) -> list[Trial]:
    """The trials that equal base + F (b − c). With no F, each trial's own is found."""
    kept = np.clip(u, 0, 1) if o["bounds"] == "clip_late" else u
    solved = (_solve(u[s.call], kept, s, f, o["base"]) for s in states)
    return [trial for trial in solved if trial]


def _solve(v: Vector, u: Matrix, state: State, f: float | None, rule: str) -> Trial | None:
    """Find donors that fit one coordinate (two, with no F), and keep those that fit the most."""
    x, target, best = u[state.members], u[state.target], u[state.best]
    crossed = ~same(v, target)
    usable = np.flatnonzero(crossed & (v != 0) & (v != 1))
    usable = usable[np.argsort(np.abs(v[usable] - 0.5))]  # central values are seldom repairs
    bases, pull = x, np.zeros(len(v))
    if rule == "current_to_best":
        bases, pull = target[None], best - target
    elif rule == "best" and state.best not in state.members:  # a sticky one outlives its place
        bases = best[None]
    found, most = None, max(0.3 * len(usable), 0 if f is not None else 2)
    for attempt in range(min(len(usable) - (f is None), 8)):
        j, k = usable[attempt], usable[(attempt + 1) % len(usable)]
        steps = (pull[j] + x[:, None, j] - x[None, :, j]).ravel()
        if f is None:  # in two coordinates, v − base has the slope of b − c whatever F is
            others = (pull[k] + x[:, None, k] - x[None, :, k]).ravel()
            wanted = np.arctan2(v[j] - bases[:, j], v[k] - bases[:, k])
            matches = _matches(wanted, np.arctan2(steps, others))
        else:
            matches = _matches(v[j] - bases[:, j], f * steps)
        for a, pair in matches:
            b, c = divmod(pair, len(x))
            step = pull + x[b] - x[c]
            own = f if f is not None else (v[j] - bases[a, j]) / step[j] if step[j] else 0.0
            mutant = bases[a] + own * step
            if (hits := np.count_nonzero(abs(mutant[usable] - v[usable]) < EXACT)) > most:
                donors = (a if bases is x else -1, b, c)
                found = Trial(state, v, crossed, donors, own, bases[a] + own * pull, mutant)
                most = int(hits)
                if hits == len(usable):
                    break
        if found and not (attempt < 3 and found.strays):
            break
    return found


def _matches(wanted: Vector, table: Vector) -> list[tuple[int, int]]:
    """Pairs of positions at which the two hold the same number."""
    order = np.argsort(wanted)
    ordered = np.append(wanted[order], np.inf)
    at = np.searchsorted(ordered, table - EXACT)
    pairs = []
    for entry in np.flatnonzero(ordered[at] < table + EXACT)[:60].tolist():
        k = at[entry]
        while ordered[k] < table[entry] + EXACT:
            pairs.append((int(order[k]), entry))
            k += 1
    return pairs
