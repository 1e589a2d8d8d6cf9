"""Progress on stderr: a bar on a terminal, one changing line in a notebook, lines in a log.

Nothing is loaded or drawn in a study's first moments, so a brief one pays nothing for it.
"""

import sys
import threading
import time
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Self

from evoref.names import printable
from evoref.studies.batches import Batch
from evoref.studies.streams import say

_QUIET_SECONDS, _REDRAW_SECONDS = 0.7, 0.25


class Progress:
    def __init__(self, wanted: bool) -> None:
        self._wanted = wanted
        self._thread: threading.Thread | None = None
        self._stage = ""
        self._played = self._stored = self._total = self._failed = 0
        self._work: Sequence[float] = ()  # of a run, by problem
        self._left: dict[int, float] = {}  # work by optimiser, as are the next two
        self._done: dict[int, float] = {}
        self._seconds: dict[int, float] = {}
        self._first = 0.0  # when the first run began, which is after the workers have started

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._thread:
            self._ended.set()
            self._thread.join()

    def show(self) -> None:
        if self._wanted and not self._thread:
            self._ended = threading.Event()
            self._thread = threading.Thread(target=self._draw, name="evoref-progress", daemon=True)
            self._thread.start()

    def note(self, text: str) -> None:
        if self._wanted:
            say(text)

    def stage(self, text: str) -> None:
        self._stage = text

    def begin(self, cells: Iterable[Batch], stored: int, work: Sequence[float]) -> None:
        left, total = dict[int, float](), stored
        for o, p, runs in cells:
            left[o], total = left.get(o, 0.0) + len(runs) * work[p], total + len(runs)
        self._done, self._seconds = dict.fromkeys(left, 0.0), dict.fromkeys(left, 0.0)
        self._left, self._work, self._stored, self._total = left, work, stored, total
        self._stage = ""

    def advance(self, o: int, p: int, seconds: float, failed: bool) -> None:
        self._first = self._first or time.monotonic() - seconds
        self._done[o] += self._work[p]
        self._left[o] -= self._work[p]
        self._seconds[o] += seconds
        self._played += 1
        self._failed += failed

    def _state(self) -> tuple[str, int, int]:
        """The words, the runs that are done, and all the runs."""
        if self._stage or not self._total:
            return printable(self._stage), 0, 0
        done = self._stored + self._played
        words = f"{done:,} of {self._total:,} runs"
        if self._failed:
            words += f", {self._failed:,} failed"
        if (spent := sum(self._seconds.values())) and done < self._total:
            mean = spent / sum(self._done.values())
            pace = {o: self._seconds[o] / work if work else mean for o, work in self._done.items()}
            ahead = sum(work * pace[o] for o, work in self._left.items())
            left = min((time.monotonic() - self._first) * ahead / spent, 1e12)
            words += f", {timedelta(seconds=round(left))} left"
        return words, done, self._total

    def _draw(self) -> None:
        if self._ended.wait(_QUIET_SECONDS):
            return
        if sys.stderr.isatty():
            self._draw_bar()
        elif "ipykernel" in sys.modules:
            self._draw_line()
        else:
            self._draw_log()

    def _draw_bar(self) -> None:
        from rich import progress
        from rich.console import Console

        columns = progress.BarColumn(), progress.TextColumn("{task.description}", markup=False)
        with progress.Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        ) as bar:
            waiting, running = bar.add_task("", total=None), bar.add_task("", visible=False)
            while True:
                words, done, total = self._state()
                bar.update(waiting, description=words, visible=not total)
                bar.update(
                    running, description=words, completed=done, total=total, visible=total > 0
                )
                if self._ended.wait(_REDRAW_SECONDS):
                    return

    def _draw_line(self) -> None:
        ended = False
        while not ended:
            ended = self._ended.wait(_REDRAW_SECONDS)
            words, done, total = self._state()
            bar = ("█" * (20 * done // total)).ljust(20, "░") + " " if total else ""
            print(f"\r{bar}{words}".ljust(80), end="\n" * ended, file=sys.stderr, flush=True)

    def _draw_log(self) -> None:
        """A line soon after each stage starts, then ever more rarely."""
        said, pause, due = None, 5.0, 0.0
        while True:
            words, done, _ = self._state()
            changed = self._stage != said and (self._stage or done > self._stored)
            if words and (changed or (not self._stage and 0 < due < time.monotonic())):
                print(words, file=sys.stderr, flush=True)
                said, due, pause = self._stage, time.monotonic() + pause, min(1.2 * pause, 600)
            if self._ended.wait(1.0):
                return
