"""Play runs in worker processes on this machine. A thread tends each of them."""

import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

from evoref.studies.batches import Backlog, Batch
from evoref.studies.executors import Check, Take
from evoref.studies.workers import pool
from evoref.studies.workers.messages import Parcel

_BATCH_SECONDS = 0.1


def play(
    parcel: Parcel, cells: Sequence[Batch], take: Take, check: Check, jobs: int | None
) -> None:
    from loky import cpu_count  # unlike `os`, it knows a container's CPU quota

    backlog, changed, stopping = Backlog(cells, _BATCH_SECONDS), threading.Condition(), False
    jobs = min(jobs or cpu_count(), backlog.waiting)

    def tend() -> None:
        with pool.borrowed(parcel) as worker:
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
            pool.finish(parcel.study)
