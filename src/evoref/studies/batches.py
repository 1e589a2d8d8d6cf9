"""The work that is left, and how it is cut into batches: short runs together, long ones alone."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

SAMPLER = -1  # in place of an optimiser's index: take the problem's sample


class Batch(NamedTuple):
    """Runs of one optimiser on one problem. All that is left of such a pair is called a cell."""

    o: int  # the optimiser's index in the plan, here and throughout
    p: int  # the problem's
    runs: Sequence[int]  # their numbers, from 1


class Lost(NamedTuple):
    """In place of a run's record, when its process died or had to be killed."""

    status: str
    message: str


def with_pilots(cells: Iterable[Batch]) -> list[Batch]:
    """One run of each optimiser goes first, to show early how long it takes and if it fails."""
    pilots, rest = dict[int, Batch](), []
    for o, p, runs in cells:
        if o not in pilots:
            pilots[o], runs = Batch(o, p, runs[:1]), runs[1:]
        if len(runs):
            rest.append(Batch(o, p, runs))
    return [*pilots.values(), *rest]


class Backlog:
    """Hands out batches of about `seconds` each, as far as the runs so far let it tell."""

    def __init__(self, cells: Iterable[Batch], seconds: float) -> None:
        self._cells, self._seconds = deque(cells), seconds
        self.waiting = self.unfinished = sum(len(cell.runs) for cell in self._cells)
        self._pace: dict[tuple[int | None, int | None], float] = {}  # recent seconds a run

    def take(self, workers: int) -> Batch:
        o, p, runs = self._cells.popleft()
        pace = self._pace.get((o, p)) or max(
            self._pace.get(key, self._seconds) for key in ((o, None), (None, p))
        )
        size = max(1, min(int(self._seconds / pace), self.waiting // (2 * workers)))
        if len(runs) > size:
            self._cells.appendleft(Batch(o, p, runs[size:]))
        batch = Batch(o, p, [int(run) for run in runs[:size]])
        self.waiting -= len(batch.runs)
        return batch

    def settle(self, batch: Batch, finished: int, seconds: float) -> None:
        """The batch's first `finished` runs took these seconds. The others are to do again."""
        o, p, runs = batch
        self.unfinished -= finished
        if finished:
            pace = max(seconds / finished, 1e-4)
            for key in ((o, p), (o, None), (None, p)):
                self._pace[key] = (self._pace.get(key, pace) + pace) / 2
        if len(runs) > finished:
            self._cells.appendleft(Batch(o, p, runs[finished:]))
            self.waiting += len(runs) - finished
