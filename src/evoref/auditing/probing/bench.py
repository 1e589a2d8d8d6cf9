"""`Bench`: one optimiser, ready to be probed."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from evoref.auditing.probing.scripts import Box, cube, freeze
from evoref.auditing.probing.tape import Bowl, Player, Probe, Tape, record
from evoref.core.optimizer import Optimizer


class NoGrip(Exception):
    """The probes cannot tell what the optimiser does. The message says why."""


@dataclass
class Tally:
    runs: int = 0
    evaluations: int = 0
    report: Callable[[], None] = lambda: None


@dataclass
class Bench:
    """Every random choice of an audit comes from `rng`, so an audit repeats exactly."""

    player: Player
    rng: np.random.Generator
    timeout: float = 60.0
    tally: Tally = field(default_factory=Tally)
    repeatable: bool = True  # the same seed gives the same tape, so twins can be used
    # What a round of probes has learnt, so that its tapes have the usual form: see `Probe`.
    skip: int = 0
    merge: bool = False
    order: tuple[int, ...] = ()

    @classmethod
    def of(cls, optimizer: Optimizer, rng: np.random.Generator) -> "Bench":
        """For the references, which need no isolation."""
        return cls(partial(record, optimizer), rng, timeout=3600)

    def fresh(self) -> "Bench":
        """For another round, which learns everything anew."""
        return replace(self, skip=0, merge=False, order=())

    def seed(self) -> int:
        return int(self.rng.integers(1, 2**31))

    def play(self, probe: Probe, timeout: float | None = None) -> Tape:
        tape = self.player(probe, timeout or self.timeout)
        self.tally.runs += 1
        self.tally.evaluations += tape.calls
        self.tally.report()
        return tape

    def ordinary(self, box: Box, bowl: Bowl, budget: int, seed: int | None = None) -> Tape:
        """A run on a real objective, however it ends."""
        return self.play(Probe(*box, bowl, budget, budget, seed or self.seed()))

    def tape(
        self,
        box: Box,
        answers: ArrayLike,
        seed: int | None = None,
        *,
        whole_run: bool = False,
        at_least: int | None = None,
    ) -> Tape:
        """The points that these answers bring out. The budget is far off, unless `whole_run`."""
        wanted = np.size(answers)
        script = freeze(max(wanted, len(self.order)), answers)
        calls = len(script) * (6 if self.merge else 1) + self.skip
        budget = calls if whole_run else max(2 * calls, 15_000)
        probe = Probe(*box, script, budget, calls, seed or self.seed())
        tape = self.play(replace(probe, skip=self.skip, merge=self.merge, order=self.order))
        if len(tape) < max(wanted if at_least is None else at_least, len(self.order)):
            why = tape.message or "It stopped, or only repeated points."
            raise NoGrip(f"A probe got {len(tape):,} of {len(script):,} points ({tape}). {why}")
        if not np.isfinite(tape.x).all():
            raise NoGrip(f"It evaluated coordinates that are not finite ({tape}).")
        inner = tape.x[:2][~tape.on_bounds[:2]]
        if len(inner) >= 10 and (inner.astype(np.float32) == inner).all():
            raise NoGrip("It works in single precision or on a grid, and the probes need doubles.")
        return replace(tape, x=tape.x[:wanted], f=tape.f[:wanted])

    def dimension(self, wanted: int) -> int:
        """`wanted`, or 100 for an optimiser that cannot take so many."""
        if wanted <= 100:
            return wanted
        tape = self.play(Probe(*cube(wanted), freeze(3), 15_000, 3, self.seed()))
        return wanted if len(tape) == 3 else 100
