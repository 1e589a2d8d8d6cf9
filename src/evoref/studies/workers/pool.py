"""Lend workers. Starting one takes a second, so idle ones are kept for the next study."""

import atexit
import contextlib
import os
import sys
import threading
from collections.abc import Iterator

from evoref.studies.workers.messages import Parcel
from evoref.studies.workers.parent import Worker

_idle: list[Worker] = []
_busy: set[Worker] = set()
_lending = threading.Lock()


@contextlib.contextmanager
def borrowed(parcel: Parcel) -> Iterator[Worker]:
    """A worker that behaves as a new one would: an idle one only if nothing around has changed."""
    surroundings = parcel.sources, os.getcwd(), dict(os.environ), list(sys.path)
    with _lending:
        stale = [worker for worker in _idle if worker.surroundings != surroundings]
        _idle[:] = [worker for worker in _idle if worker not in stale]
        worker = _idle.pop() if _idle else Worker(surroundings)
        worker.study = parcel.study
        _busy.add(worker)
    for other in stale:
        other.dispose()
    try:
        yield worker
    except BaseException:
        worker.cancel()
        raise
    finally:
        with _lending:
            _busy.discard(worker)
            if not worker.cancelled:
                _idle.append(worker)
        if worker.cancelled:
            worker.dispose()


def finish(study: str) -> None:
    """End the study's busy workers, and let its idle ones release what their optimisers hold."""
    with _lending:
        for worker in _busy:
            if worker.study == study:
                worker.cancel()
        for worker in _idle:
            if worker.study == study:
                worker.rest()


@atexit.register
def _dispose_of_idle() -> None:
    while _idle:
        _idle.pop().dispose()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
