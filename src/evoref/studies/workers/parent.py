"""A worker process as its parent sees it: start it, wait for its answers, and bury it."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

from evoref.errors import EvorefError
from evoref.studies.batches import Batch, Lost
from evoref.studies.workers import descendants
from evoref.studies.workers.messages import GRACE_SECONDS, OVERDUE, Died, Parcel, receive, send

_TICK = 0.1
_START = (
    "import sys, json; sys.path[:] = json.loads(sys.argv[1]); "
    "from evoref.studies.workers.child import main; main(int(sys.argv[2]), int(sys.argv[3]))"
)
_THREADS = ("OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "BLIS_NUM", "VECLIB_MAXIMUM")
_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT")


class Worker:
    """Plays batches. Its process starts on first use, and again after it has died."""

    def __init__(self, surroundings: object) -> None:
        self.surroundings, self.study = surroundings, ""
        self.seconds = 0.0  # that the last batch took, without loading
        self._process: subprocess.Popen[bytes] | None = None
        self._loaded, self.cancelled, self._overdue = "", False, False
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
            except (Died, BrokenPipeError) as died:
                overdue, cause = self._overdue, self._bury()
                report = f"{cause}\n{died}".strip() if isinstance(died, Died) else cause
            if self.cancelled:
                return
            if overdue:
                yield Lost("timeout", OVERDUE.format(parcel.timeout))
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
            except (Died, BrokenPipeError):
                self._bury()

    def cancel(self) -> None:
        """From any thread: end it now. What it was playing is not counted."""
        self.cancelled = True
        if process := self._process:
            _kill(process)

    def dispose(self) -> None:
        self.cancel()
        self._bury()

    def _begin(self, parcel: Parcel, batch: Batch) -> None:
        if self._process is None:
            self._start()
        if self.cancelled:
            raise Died("")
        self._send((batch, None if self._loaded == parcel.study else parcel.data))
        if refusal := self._receive(None):
            self._bury()
            raise EvorefError(f"A worker cannot start the study. {refusal}")
        self._loaded = parcel.study

    def _start(self) -> None:
        lifeline, self._lifeline = os.pipe()  # the child dies when this process's end closes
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
    if process.poll() is None:
        started = descendants.of(process.pid)
        process.kill()
        descendants.kill(started)
    if hasattr(os, "killpg"):
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
