"""A worker process as its parent sees it. A crash or a hang there costs exactly one run.

A worker answers each run as it ends, so the run that killed it is known. It talks through pipes:
nothing listens on a port.
"""

import atexit
import contextlib
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

import psutil

from evoref.errors import EvorefError
from evoref.studies.batches import Batch, Lost

GRACE_SECONDS = 1.5  # a run has this long to stop at its time limit, and its worker as long again
_TICK = 0.1
_START = (
    "import sys, json; sys.path[:] = json.loads(sys.argv[1]); "
    "from evoref.studies.worker import main; main(int(sys.argv[2]), int(sys.argv[3]))"
)
_THREADS = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "BLIS_NUM", "VECLIB_MAXIMUM")
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT")


class Parcel(NamedTuple):
    """A packed study."""

    study: str  # tells it from every other
    sources: str  # a hash of the user's modules in it
    timeout: float | None
    data: bytes


class _Died(Exception):
    """Its argument is what the worker wrote as it died."""


def send(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """A message starts with its length, and so with a zero byte. A crash report is plain text."""
    head = pipe.read(8)
    if len(head) < 8 or head[0]:
        raise _Died((head + pipe.read(2**16)).decode(errors="replace").strip())
    data = pipe.read(size := int.from_bytes(head))
    if len(data) < size:
        raise _Died("")
    return pickle.loads(data)


class Worker:
    """Plays batches. Its process starts on first use, and again after it has died."""

    def __init__(self, surroundings: object) -> None:
        self.surroundings, self.study = surroundings, ""
        self.seconds = 0.0  # that the last batch took, without loading
        self._process: subprocess.Popen[bytes] | None = None
        self._loaded, self._cancelled, self._overdue = "", False, False
        self._patience = float("inf")  # the seconds for which it may yet be silent

    def play(self, parcel: Parcel, batch: Batch) -> Iterator[Any]:
        """A result for each of the batch's first runs: at least one, unless it is cancelled."""
        for last_try in (False, True):
            finished, started, self.seconds = 0, False, 1.0
            try:
                self._begin(parcel, batch)
                started, state, start = True, "more", time.perf_counter()
                while state == "more":
                    result, state = self._receive(parcel.timeout)
                    finished, self.seconds = finished + 1, time.perf_counter() - start
                    yield result
                if state == "stuck":
                    self._bury()
                return
            except (_Died, BrokenPipeError) as died:
                overdue, cause = self._overdue, self._bury()
                report = f"{cause}\n{died}".strip() if isinstance(died, _Died) else cause
            if self._cancelled:
                return
            if overdue:
                yield Lost("timeout", f"Killed: it ran on past its limit of {parcel.timeout:g} s.")
                return
            # A scheduler or a user may have ended the process, which is not the run's fault.
            suspect = started and not any(name in cause for name in _FROM_OUTSIDE)
            if suspect or (started and last_try):
                yield Lost("crashed", report)
                return
            if finished:
                return
        raise EvorefError(f"A worker died before its first run. {report}")

    def rest(self) -> None:
        """Let its optimiser release what it holds."""
        if self._process:
            try:
                self._send(None)
                self._receive(5.0)
            except (_Died, BrokenPipeError):
                self._bury()

    def cancel(self) -> None:
        """From any thread: end it now. What it was playing is not counted."""
        self._cancelled = True
        if process := self._process:
            _kill(process)

    def dispose(self) -> None:
        self.cancel()
        self._bury()

    def _begin(self, parcel: Parcel, batch: Batch) -> None:
        if self._process is None:
            self._start()
        if self._cancelled:
            raise _Died("")
        self._send((batch, None if self._loaded == parcel.study else parcel.data))
        if refusal := self._receive(None):
            self._bury()
            raise EvorefError(f"A worker cannot start the study. {refusal}")
        self._loaded = parcel.study

    def _start(self) -> None:
        lifeline, self._lifeline = os.pipe()
        environment = {"PYTHONHASHSEED": "0", **os.environ}
        environment |= {f"{library}_THREADS": "1" for library in _THREADS}
        arguments = [json.dumps([*map(str, sys.path)]), str(os.getpid()), str(lifeline)]
        try:
            self._process = process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=environment,
                pass_fds=[lifeline] if sys.platform == "linux" else [],
                start_new_session=True,  # Ctrl-C is for the parent to handle
            )
        except OSError as error:
            os.close(self._lifeline)
            raise EvorefError(f"Cannot start a worker: {error}. Try fewer jobs.") from None
        finally:
            os.close(lifeline)
        threading.Thread(target=self._watch, args=[process], daemon=True).start()

    def _watch(self, process: subprocess.Popen[bytes]) -> None:
        """It counts ticks, not the clock, so time for which the parent was suspended is free."""
        while process.poll() is None:
            time.sleep(_TICK)
            if self._process is process:
                self._patience -= _TICK
                if self._patience < 0:
                    self._overdue = True
                    break
        _kill(process)  # its children may hold the pipe open

    def _send(self, message: object) -> None:
        assert self._process
        assert self._process.stdin
        send(self._process.stdin, message)

    def _receive(self, seconds: float | None) -> Any:
        assert self._process
        assert self._process.stdout
        self._patience = seconds + 2 * GRACE_SECONDS if seconds else float("inf")
        try:
            return receive(self._process.stdout)
        finally:
            self._patience = float("inf")

    def _bury(self) -> str:
        """End the process if it still lives, and say how it died."""
        process, self._process = self._process, None
        self._loaded, self._overdue = "", False
        if process is None:
            return ""
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_TICK)
        _kill(process)
        code = process.wait()
        os.close(self._lifeline)
        with contextlib.suppress(OSError), process:  # closes the pipes
            pass
        if code >= 0:
            return f"The process exited with code {code}."
        name = next((s.name for s in signal.Signals if s == -code), f"signal {-code}")
        hint = " It may have run out of memory." if name == "SIGKILL" else ""
        return f"The process was killed by {name}.{hint}"


def _kill(process: subprocess.Popen[bytes]) -> None:
    """End a worker, and whatever its runs have started."""
    children = []
    if process.poll() is None:
        with contextlib.suppress(psutil.Error):
            children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
    for child in children:
        with contextlib.suppress(psutil.Error):
            child.kill()
    if hasattr(os, "killpg"):
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)


# Starting a worker takes a second, so idle ones are kept for the next study.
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
            if not worker._cancelled:
                _idle.append(worker)
        if worker._cancelled:
            worker.dispose()


def cancel(study: str) -> None:
    """End the workers that are playing this study."""
    with _lending:
        for worker in _busy:
            if worker.study == study:
                worker.cancel()


def finish(study: str) -> None:
    """`cancel`, and let the study's idle workers release what their optimisers hold."""
    cancel(study)
    with _lending:
        for worker in _idle:
            if worker.study == study:
                worker.rest()


@atexit.register
def _dispose_of_idle() -> None:
    while _idle:
        _idle.pop().dispose()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
