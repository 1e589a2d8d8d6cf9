"""Where runs are played: in this process, or in worker processes on this machine."""

import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import lru_cache
from typing import Any, TypeAlias

from evoref.studies import interrupts, process
from evoref.studies.batches import Backlog, Batch
from evoref.studies.playing import Player

Take: TypeAlias = Callable[[int, int, int, Any], None]  # optimiser, problem, run and its result
Check: TypeAlias = Callable[[], None]  # raises if the study cannot go on

_BATCH_SECONDS = 0.1


def here(player: Player, cells: Sequence[Batch], take: Take, users_code: bool) -> None:
    """In the calling process. Like a worker, the user's code gets one BLAS thread."""
    interrupted: list[int] = []
    with ExitStack() as stack:
        if users_code:
            stack.enter_context(_thread_pools(len(sys.modules)).limit(limits=1))
            interrupted = stack.enter_context(interrupts.noted())
        stack.callback(player.close)
        for o, p, runs in cells:
            player.prepare(o, p)
            for run in map(int, runs):
                result = player.play(o, p, run)
                if interrupted:  # a bare `except:` took it, and so this run is not the true one
                    raise KeyboardInterrupt
                take(o, p, run, result)


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> Any:
    """Finding the libraries is slow, so it is done again only after an import."""
    import scipy.linalg  # noqa: F401  (compiled code loads its BLAS late)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def in_workers(
    parcel: process.Parcel, cells: Sequence[Batch], take: Take, check: Check, jobs: int
) -> None:
    """A thread tends each worker process."""
    backlog, changed, stopping = Backlog(cells, _BATCH_SECONDS), threading.Condition(), False
    jobs = min(jobs, backlog.waiting)

    def tend() -> None:
        with process.borrowed(parcel) as worker:
            while True:
                with changed:
                    changed.wait_for(lambda: backlog.waiting or not backlog.unfinished or stopping)
                    if stopping or not backlog.waiting:
                        return
                    batch = backlog.take(jobs)
                finished = 0
                for result in worker.play(parcel, batch):
                    with changed:
                        take(batch.o, batch.p, batch.runs[finished], result)
                    finished += 1
                with changed:
                    backlog.settle(batch, finished, worker.seconds)
                    changed.notify_all()

    with ThreadPoolExecutor(jobs, "evoref") as threads:
        try:
            pending = {threads.submit(tend) for _ in range(jobs)}
            while pending:
                done, pending = wait(pending, 0.25, FIRST_EXCEPTION)
                for future in done:
                    future.result()
                check()
        finally:
            with changed:
                stopping = True
                changed.notify_all()
            process.finish(parcel.study)
