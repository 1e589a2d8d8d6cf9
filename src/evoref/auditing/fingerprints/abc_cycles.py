"""Read ABC's cycles from a tape: which source each call visits, and when scouts come."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from evoref.auditing import lineage
from evoref.auditing.replay import Values
from evoref.auditing.tape import Tape
from evoref.core.state import Vector


def founders(tape: Tape, start: int, whole: bool) -> list[int]:
    """For each call, the unrelated point that it descends from: an initial one, or a scout's.

    Descendants share a coordinate with it or, if visits move the `whole` point, resemble it.
    """
    if whole:
        x, family = tape.unit, np.arange(len(tape))
        kin = lineage.kinship(x, x[:start])
        best, family[start:] = kin.max(axis=1), kin.argmax(axis=1)[start:]
        for call in range(start, len(x)):
            if best[call] < lineage.RELATED:
                kin = lineage.kinship(x[call:], x[call : call + 1])[:, 0]
                family[call:][kin > best[call:]] = call
                best[call:] = np.maximum(best[call:], kin)
        return family.tolist()
    owner: dict[float, int] = {}
    found = []
    for call, point in enumerate(tape.x.tolist()):
        founder = next((owner[value] for value in point if value in owner), call)
        if founder == call:
            owner.update(dict.fromkeys(point, call))
        found.append(founder)
    return found


def next_phase(family: list[int], first: int, slots: list[int]) -> int | None:
    """Where the next employed phase begins, from `first` on: the sources come in order."""
    size = len(slots)
    visits = [(call, k) for call, k in enumerate(family[first:], first) if k != call]
    order, wanted = np.array([k for _, k in visits]), np.array(slots)
    if len(order) < size:
        return None
    windows = np.lib.stride_tricks.sliding_window_view(order, size)
    agree = ((windows == wanted) | (windows >= first)).mean(axis=1)
    agree -= 0.1 * (windows >= first).mean(axis=1)
    hits = np.flatnonzero(agree > 0.9 if size > 20 else agree > 0.95)
    return visits[hits[0]][0] if len(hits) else None


@dataclass
class Cycles:
    """A replay of the counters. Each scout, and each that stayed away, narrows the limit."""

    low: int = 0
    high: float = np.inf
    scouts: int = 0
    broken: int | None = None  # the first call that the rule cannot explain
    employed: list[int] = field(default_factory=list)  # where each cycle begins
    onlookers: list[tuple[list[int], list[int]]] = field(default_factory=list)  # founders, picks

    def allows(self, low: float, high: float) -> bool:
        return self.broken is None and max(low, self.low) <= min(high, self.high)


def replay(family: list[int], answers: Vector, start: int, size: int, o: Values) -> Cycles:
    """A visit succeeds if its answer beats its founder's; the scripts let each do so only once."""
    cycles, slots, failures = Cycles(), list(range(size)), [0] * size
    f, rule, call = answers.tolist(), o["scouts"], start
    last = {founder: k for k, founder in enumerate(family)}
    count = size if o["onlookers"] == "S" else o["onlookers"]
    counters = failures.__getitem__

    def scout_due(among: list[int], at: int) -> int | None:
        """The slot that the scout at this call takes, if there is one; ties go by the tape."""
        most = max(map(counters, among))
        if family[at] != at:
            cycles.low = max(cycles.low, most)
            return None
        gone = [i for i in among if last[slots[i]] < at]
        if rule != "all":
            gone = [i for i in gone if failures[i] == most]
        if not gone:
            raise LookupError
        cycles.high, cycles.scouts = min(cycles.high, failures[gone[0]] - 1), cycles.scouts + 1
        slots[gone[0]], failures[gone[0]] = at, 0
        return gone[0]

    def visit(i: int, at: int) -> None:
        if f[at] >= f[slots[i]]:
            failures[i] += 1
        elif o["counter_reset"] == "on_success":
            failures[i] = 0

    everyone = list(range(size))
    try:
        while call + 4 * size + 2 * count < len(family):
            cycles.employed.append(call)
            resting = None
            if rule == "one_early":
                resting = next((i for i in everyone if family[call + i] != slots[i]), None)
                if resting is None:
                    cycles.low = max(cycles.low, *failures)
            before = failures.copy()
            for i in everyone:
                if i != resting:
                    if family[call] != slots[i]:
                        raise LookupError
                    visit(i, call)
                    call += 1
                    if rule == "immediate" and scout_due([i], call) is not None:
                        call += 1
            if resting is not None:
                if before[resting] < max(before) or scout_due([resting], call) is None:
                    raise LookupError
                call += 1
            place, picks = {founder: i for i, founder in enumerate(slots)}, list[int]()
            while len(picks) < count and not _pass_ends(family, call, place, picks, o):
                picks.append(place[family[call]])
                visit((len(picks) - 1) % size if o["onlooker_rival"] == "slot" else picks[-1], call)
                call += 1
            cycles.onlookers.append((slots.copy(), picks))
            while rule in ("one", "all") and scout_due(everyone, call) is not None:
                call += 1
                if rule == "one":
                    break
    except LookupError:
        cycles.broken = call
    return cycles


def _pass_ends(
    family: list[int], call: int, place: dict[int, int], picks: list[int], o: Values
) -> bool:
    """A single pass ends with a scout, or where the next employed phase begins."""
    if o["onlooker_pick"] != "single_pass":
        return False
    if family[call] == call or (picks and place[family[call]] <= picks[-1]):
        return True
    if picks:
        return False
    ahead = [place[k] for k in family[call : call + len(place) - 1] if k in place]
    return all(a < b for a, b in pairwise(ahead))
