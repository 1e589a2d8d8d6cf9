"""Replay ABC's cycles and its counters of failures, to see whether they predict the scouts."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from evoref.auditing.fingerprints.abc.colony import Colony
from evoref.auditing.inference.replay import Values
from evoref.core.state import Vector


class _Unexplained(Exception):
    """The options cannot account for the present call."""


class Cycles:
    """One tape under one set of options. Each scout, and each that stays away, narrows the limit.

    A visit succeeds if its answer beats its founder's; the scripts let each do so only once.
    """

    def __init__(self, colony: Colony, family: list[int], answers: Vector, o: Values) -> None:
        self.low, self.high = 0, np.inf  # the limits that fit
        self.broken: int | None = None  # the first call that the options cannot explain
        self.employed: list[int] = []  # where each cycle begins
        self.onlookers: list[tuple[list[int], list[int]]] = []  # founders by slot, and the picks
        self._family, self._f, self._o, self._call = family, answers.tolist(), o, colony.start
        self._slots = range(colony.size)
        self._founders, self._failures = list(self._slots), [0] * colony.size
        self._last_visit = {founder: call for call, founder in enumerate(family)}
        count = colony.size if o["onlookers"] == "S" else o["onlookers"]
        try:
            while self._call + 4 * colony.size + 2 * count < len(family):
                self._employed_phase()
                self._onlooker_phase(count)
                if o["scouts"] == "one":
                    self._scout(self._slots)
                while o["scouts"] == "all" and self._scout(self._slots):
                    pass
        except (_Unexplained, LookupError):  # or a source that is gone, or the tape's end
            self.broken = self._call

    def allows(self, low: float, high: float) -> bool:
        return self.broken is None and max(low, self.low) <= min(high, self.high)

    def _employed_phase(self) -> None:
        self.employed.append(self._call)
        rule, before, resting = self._o["scouts"], self._failures.copy(), None
        if rule == "one_early":  # the source that is about to be abandoned gets no visit
            visited = self._family[self._call : self._call + len(self._slots)]
            resting = next((i for i in self._slots if visited[i] != self._founders[i]), None)
            if resting is None:
                self.low = max(self.low, *before)
        for i in self._slots:
            if i == resting:
                continue
            if self._family[self._call] != self._founders[i]:
                raise _Unexplained
            self._visit(i)
            if rule == "immediate":
                self._scout([i])
        if resting is not None and (before[resting] < max(before) or not self._scout([resting])):
            raise _Unexplained

    def _onlooker_phase(self, count: int) -> None:
        slot_of, picks = {founder: i for i, founder in enumerate(self._founders)}, list[int]()
        single, by_slot = (
            self._o["onlooker_pick"] == "single_pass",
            self._o["onlooker_rival"] == "slot",
        )
        for m in range(count):
            if single and self._pass_ends(slot_of, picks):
                break
            picks.append(slot_of[self._family[self._call]])
            self._visit(m % len(self._slots) if by_slot else picks[-1])
        self.onlookers.append((self._founders.copy(), picks))

    def _pass_ends(self, slot_of: dict[int, int], picks: list[int]) -> bool:
        """A single pass ends with a scout, or where the next employed phase begins."""
        family, call = self._family, self._call
        if family[call] == call:
            return True
        if picks:
            return slot_of[family[call]] <= picks[-1]
        ahead = [slot_of[k] for k in family[call : call + len(slot_of) - 1] if k in slot_of]
        return all(a < b for a, b in pairwise(ahead))

    def _visit(self, rival: int) -> None:
        if self._f[self._call] >= self._f[self._founders[rival]]:
            self._failures[rival] += 1
        elif self._o["counter_reset"] == "on_success":
            self._failures[rival] = 0
        self._call += 1

    def _scout(self, among: Sequence[int]) -> bool:
        """If this call is a scout, it takes one of these slots; ties go by the tape."""
        call, failures = self._call, self._failures
        most = max(map(failures.__getitem__, among))
        if self._family[call] != call:
            self.low = max(self.low, most)
            return False
        gone = [i for i in among if self._last_visit[self._founders[i]] < call]
        if self._o["scouts"] != "all":
            gone = [i for i in gone if failures[i] == most]
        if not gone:
            raise _Unexplained
        self.high = min(self.high, failures[gone[0]] - 1)
        self._founders[gone[0]], failures[gone[0]] = call, 0
        self._call += 1
        return True
