"""A worker process: it plays batches for its parent, and dies with it."""

import contextlib
import faulthandler
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import psutil

from evoref.errors import EvorefError, RunTimeout
from evoref.studies import streams
from evoref.studies.batches import Batch
from evoref.studies.usercode.loading import explain
from evoref.studies.workers import descendants
from evoref.studies.workers.messages import GRACE_SECONDS, OVERDUE, receive, send

if TYPE_CHECKING:
    from evoref.core.task import Task
    from evoref.studies.playing import Player

_MOST_BATCH_SECONDS = 1.0  # then the rest of a batch goes back to be shared out
_IDLE_SECONDS = 120.0


class _Timed:
    """An optimiser that is interrupted at the time limit even while it evaluates nothing."""

    def __init__(self, optimizer: Callable[["Task"], object], timeout: float) -> None:
        self.optimizer, self.timeout = optimizer, timeout
        self.compiled = getattr(optimizer, "compiled", False)
        self.task: Task | None = None
        self.start = time.monotonic()

    def __call__(self, task: "Task") -> object:
        self.task, self.start = task, time.monotonic()
        if not hasattr(signal, "setitimer"):
            return self.optimizer(task)
        signal.signal(signal.SIGALRM, self._interrupt)
        signal.setitimer(signal.ITIMER_REAL, self.timeout)
        try:
            return self.optimizer(task)
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _interrupt(self, *_: object) -> None:
        if self.task and not self.task._referee.timed_out:
            referee = self.task._referee
            referee.timed_out, referee.deadline = True, 0.0
            referee.state["pause_at"] = 0  # if this is swallowed, the next evaluation raises again
            raise RunTimeout


class _Server:
    """The main thread serves, and a second one watches the parent and the clock."""

    def __init__(self, answers: IO[bytes]) -> None:
        self._answers, self._answering = answers, threading.Lock()
        self._player: Player | None = None
        self._running: tuple[int, int, int, _Timed] | None = None
        self._idle_since: float | None = time.monotonic()

    def serve(self, requests: IO[bytes]) -> None:
        while requests.peek(1):  # type: ignore[attr-defined]
            self._idle_since = None
            request = receive(requests)
            if request is None:
                self._close()
                send(self._answers, None)
            elif refusal := self._prepare(*request):
                send(self._answers, refusal)
            else:
                send(self._answers, None)
                self._play(request[0])
            self._idle_since = time.monotonic()

    def watch(self, parent: psutil.Process) -> None:
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.25)
            now, idle_since = time.monotonic(), self._idle_since
            if idle_since and now > idle_since + _IDLE_SECONDS:
                return
            with self._answering:
                if self._running:
                    self._rescue(*self._running, now)

    def _prepare(self, batch: Batch, data: bytes | None) -> str | None:
        from evoref.studies.workers import shipping

        try:
            if data:
                self._close()
                self._player = shipping.unpack(data)
            assert self._player
            self._player.prepare(batch.o, batch.p)
        except Exception as error:
            return str(error) if isinstance(error, EvorefError) else explain(error)
        return None

    def _play(self, batch: Batch) -> None:
        player, (o, p, runs), start = self._player, batch, time.monotonic()
        assert player

        def timed(optimizer: Any) -> _Timed:
            self._running = o, p, run, _Timed(optimizer, player.timeout or 0)
            return self._running[-1]

        for run in runs:
            result = player.play(o, p, run, timed if player.timeout else None)
            streams.flush()  # a worker is killed in the end, which would lose it
            more = run != runs[-1] and time.monotonic() < start + _MOST_BATCH_SECONDS
            if getattr(result, "status", "ok") == "timeout":
                more = False  # it may have to start its own process again, off the clock
            with self._answering:
                self._running = None
                send(self._answers, (result, "more" if more else "done"))
            if not more:
                return

    def _rescue(self, o: int, p: int, run: int, timed: _Timed, now: float) -> None:
        """Report what a run that will not stop has reached, and wait to be killed."""
        from evoref.core.play import outcome

        if self._player and timed.task and now > timed.start + timed.timeout + GRACE_SECONDS:
            message = OVERDUE.format(timed.timeout)
            reached = outcome(timed.task, "timeout", message, now - timed.start)
            result = self._player.result(o, p, run, timed.task.seed, reached)
            send(self._answers, (result, "stuck"))
            time.sleep(_IDLE_SECONDS)

    def _close(self) -> None:
        if self._player:
            self._player.close()


def main(parent: int, lifeline: int) -> None:
    streams.outlive_readers()
    # The pipes move out of the way of whatever the user's code prints or reads.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    faulthandler.enable(answers, all_threads=False)
    if sys.platform == "linux":
        _die_on_closing(lifeline)
        with contextlib.suppress(OSError):  # when memory runs out, a worker is the one to go
            Path("/proc/self/oom_score_adj").write_text("1000")
    if hasattr(os, "register_at_fork"):  # a process that a run forks must not answer for it
        os.register_at_fork(after_in_child=lambda: _disconnect(requests, answers))
    server = _Server(answers)

    def watch() -> None:
        with contextlib.suppress(psutil.Error, OSError):
            server.watch(psutil.Process(parent))
        _end()

    threading.Thread(target=watch, name="evoref-watch", daemon=True).start()
    try:
        server.serve(requests)
    except BaseException as error:
        with contextlib.suppress(OSError):
            answers.write(explain(error).ljust(8).encode(errors="replace"))
            answers.flush()
    _end()


def _disconnect(*pipes: IO[bytes]) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for pipe in pipes:
        os.dup2(nothing, pipe.fileno())
    os.close(nothing)


def _die_on_closing(lifeline: int) -> None:
    """Have Linux kill this process group when the parent's end closes, even if it hangs in C."""
    import fcntl

    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _end() -> None:
    descendants.kill(descendants.of(os.getpid()))
    os._exit(1)
