"""Play runs on a Dask cluster. Each thread of a Dask worker tends a worker process of evoref's."""

import contextlib
import queue
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from evoref.errors import EvorefError
from evoref.studies.batches import Backlog, Batch, Lost
from evoref.studies.executors import Check, Take
from evoref.studies.workers import pool
from evoref.studies.workers.messages import Parcel

_BATCH_SECONDS, _CONNECT_SECONDS = 0.5, 10
_AHEAD = 2  # batches in flight for each thread, so that none waits for the scheduler
_MOST_LOSSES = 5  # Dask itself tries a task on several workers before it counts as one


@contextlib.contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """The user's `Client`, or one of our own for an address."""
    if not isinstance(scheduler, str):
        yield scheduler
        return
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host
    except ImportError:
        raise EvorefError("A scheduler needs Dask: pip install distributed.") from None
    try:
        get_address_host(scheduler)  # a Client that fails on this would hang at exit
        client = Client(
            scheduler, timeout=_CONNECT_SECONDS, set_as_default=False, direct_to_workers=False
        )
    except (OSError, ValueError) as error:
        raise EvorefError(
            f"Cannot reach a Dask scheduler at {scheduler}: {error}. Check that `dask scheduler` "
            "runs there, and write its address as tcp://HOST:PORT."
        ) from None
    try:
        yield client
    finally:
        with contextlib.suppress(TimeoutError):
            client.close(timeout=0.5)


def play(
    client: Any,
    parcel: Parcel,
    cells: Sequence[Batch],
    take: Take,
    check: Check,
    note: Callable[[str], None],
) -> None:
    backlog, losses = Backlog(cells, _BATCH_SECONDS), Counter[tuple[int, int, int]]()
    flying: dict[Any, Batch] = {}
    landed = queue.SimpleQueue[Any]()
    threads, counted = -1, 0.0
    try:
        # A task's result, unlike scattered data, is made again if its worker is lost.
        shared = client.submit(_same, parcel.data, key=f"evoref-study-{parcel.study}")
        while backlog.unfinished:
            if time.monotonic() > counted + 1:
                before, threads = threads, sum(client.nthreads().values())
                counted = time.monotonic()
                if before and not threads:
                    note("Waiting for the cluster's workers.")
            while backlog.waiting and len(flying) < _AHEAD * max(threads, 1):
                batch = backlog.take(_AHEAD * max(threads, 1))
                future = client.submit(_play_batch, shared, parcel[:-1], tuple(batch), pure=False)
                future.add_done_callback(landed.put)
                flying[future] = batch
            ready = _drain(landed)
            good = [future for future in ready if future.status == "finished"]
            answers = dict(zip(good, client.gather(good), strict=True))
            for future in ready:
                batch = flying.pop(future)
                results, seconds = answers.get(future) or _unanswered(future, batch, losses)
                for run, result in zip(batch.runs, results, strict=False):
                    take(batch.o, batch.p, run, result)
                backlog.settle(batch, len(results), seconds)
            check()
    except EvorefError:
        raise
    except Exception as error:  # Dask passes on whatever its connections and workers raise
        raise EvorefError(
            f"The cluster failed: {error!r}. Check that the scheduler runs, and that it and the "
            "workers have this version of evoref. Finished runs are kept in the results folder."
        ) from error
    finally:
        with contextlib.suppress(Exception):  # the cluster may be gone
            for future in flying:
                future.release()
            client.run(pool.finish, parcel.study, callback_timeout=0.7, on_error="ignore")


def _unanswered(future: Any, batch: Batch, losses: Counter[Any]) -> tuple[list[Any], float]:
    """A batch whose Dask workers died has no results, and so is played again, a few times."""
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        losses[first := (batch.o, batch.p, batch.runs[0])] += 1
        lost = Lost("crashed", "Every Dask worker that was given it died.")
        return [lost] if losses[first] == _MOST_LOSSES else [], 0.0


def _drain(landed: "queue.SimpleQueue[Any]") -> list[Any]:
    ready = []
    with contextlib.suppress(queue.Empty):
        ready.append(landed.get(timeout=0.25))
        while True:
            ready.append(landed.get_nowait())
    return ready


def _same(data: bytes) -> bytes:
    return data


def _play_batch(data: bytes, heading: Any, batch: Any) -> tuple[list[Any], float]:
    parcel = Parcel(*heading, data)  # type: ignore[call-arg]
    with pool.borrowed(parcel) as worker:
        return list(worker.play(parcel, Batch(*batch))), worker.seconds
