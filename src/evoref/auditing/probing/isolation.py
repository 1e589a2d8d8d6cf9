"""Play probes in a worker process, where a hang, a crash or a flood of output costs one probe."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stdout
from functools import partial
from typing import Any

from evoref.auditing.probing import tape
from evoref.auditing.probing.tape import Probe, Tape, record
from evoref.core.optimizer import Optimizer
from evoref.errors import EvorefError
from evoref.studies.batches import Batch, Lost
from evoref.studies.optimizers import UserFunction
from evoref.studies.playing import Player
from evoref.studies.usercode.fingerprint import Fingerprint
from evoref.studies.workers import pool, shipping


class _Prober(Player):
    """A study's player whose runs are probes, each with its own time limit."""

    def prepare(self, o: int, p: int) -> None:
        self._open = self.optimizers[o]
        self._open.prepare()

    def play(self, o: int, p: int, run: Any, wrap: Callable[[Any], Any] | None = None) -> Any:
        probe, self.timeout = run
        with (
            open(os.devnull, "w", encoding="utf-8") as nowhere,
            redirect_stdout(nowhere),
            warnings.catch_warnings(action="ignore"),
        ):
            return record(self._open, probe, self.timeout, wrap)

    def result(self, o: int, p: int, run: Any, seed: int, outcome: Any) -> Any:
        return Tape.failed(run[0], outcome.status, outcome.message)


@contextmanager
def player(optimizer: Optimizer, isolate: bool) -> Iterator[tape.Player]:
    """Gives a function that plays a probe. evoref's own compiled code needs no worker."""
    with closing(optimizer):
        optimizer.prepare()  # here in any case, so that what is not set up says so itself
        if optimizer.compiled or not isolate:
            yield partial(record, optimizer)
            return
    own = optimizer.function if isinstance(optimizer, UserFunction) else optimizer
    prober = _Prober([optimizer.name], [optimizer], [], [], 0, False, None, 1.0)
    try:
        parcel = shipping.pack(prober, [Fingerprint(own)])
    except EvorefError as error:
        raise EvorefError(
            f"{optimizer.name} cannot be sent to a worker process: {error.__cause__}. Create that "
            "object inside the function, or audit it in this process with isolate=False."
        ) from error
    try:
        with pool.borrowed(parcel) as worker:

            def play(probe: Probe, timeout: float) -> Tape:
                batch = Batch(0, 0, [(probe, timeout)])  # type: ignore[list-item]
                (result,) = worker.play(parcel._replace(timeout=timeout), batch)
                if isinstance(result, Lost):
                    return Tape.failed(probe, result.status, result.message.partition("\n")[0])
                return result

            yield play
    finally:
        pool.finish(parcel.study)
