"""`Player`: plays the runs of a study, in the calling process and in workers alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from evoref.core import rules
from evoref.core.optimizer import Optimizer
from evoref.core.play import Outcome, play, run_seed
from evoref.core.problem import Problem
from evoref.results.record import Record
from evoref.studies.batches import SAMPLER
from evoref.studies.typical import Sample, Sampler

_RECORDED = len(Record._fields) - Record._fields.index("status")


def load_referee() -> None:
    """Compile or load what `task` calls, so that no run's time includes it."""
    for entry in (rules.submit_point, rules.submit_rows, rules.tabulate):
        entry.call  # noqa: B018


@dataclass
class Player:
    labels: Sequence[str]
    optimizers: Sequence[Optimizer]
    problems: Sequence[Problem]
    budgets: Sequence[int]
    seed: int
    accept_outside: bool
    stop_at: float | None
    timeout: float | None
    _open: Any = field(default=None, init=False)

    def prepare(self, o: int, p: int) -> None:
        """Get ready for runs of optimiser `o` on problem `p`. One optimiser is open at a time."""
        self.problems[p].prepare()
        if o == SAMPLER:
            self.close()
            self._open = Sampler(self.problems[p], self.budgets[p])
        elif self._open is not self.optimizers[o]:
            self.close()
            self._open = self.optimizers[o]
        self._open.prepare()
        if not self._open.compiled:
            load_referee()

    def play(
        self, o: int, p: int, run: int, wrap: Callable[[Any], Any] | None = None
    ) -> Record | Sample:
        problem = self.problems[p]
        seed = run_seed(self.seed, problem.name, run)
        outcome = play(
            wrap(self._open) if wrap else self._open,
            problem,
            self.budgets[p],
            seed,
            accept_outside=self.accept_outside,
            stop_at=self.stop_at,
            timeout=self.timeout,
        )
        return self.result(o, p, run, seed, outcome)

    def result(self, o: int, p: int, run: int, seed: int, outcome: Outcome) -> Record | Sample:
        if o == SAMPLER:
            return self._open.sample()
        recorded: Any = outcome[:_RECORDED]
        return Record(self.labels[o], self.problems[p].name, run, seed, *recorded)

    def lost(self, o: int, p: int, run: int, status: str, message: str) -> Record | Sample:
        """What is known of a run whose process died."""
        if o == SAMPLER:
            return Sample(None, None, None)
        name = self.problems[p].name
        return Record(self.labels[o], name, run, run_seed(self.seed, name, run), status, message)

    def close(self) -> None:
        optimizer, self._open = self._open, None
        if optimizer:
            optimizer.close()
