"""`Child`: one process that speaks the protocol, with its log and a watch on its silence."""

import atexit
import math
import os
import secrets
import signal
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple, cast

import psutil

from evoref.errors import EvorefError
from evoref.frameworks import wire
from evoref.frameworks.children.alert import lingering

CHILDREN = Path(__file__).with_name("children")
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMEXPR")
_CHUNK_BYTES = 2**20
_LOG_BYTES = 2**16  # of a run's log, the end
_TICK_SECONDS = 0.25
_GRACE_SECONDS = 2.0  # to end, or to ask for the next task
_IDLE_SHARE = 0.01  # of one core; a waiting Java machine uses less
_LIVING: "weakref.WeakSet[Child]" = weakref.WeakSet()


class Launch(NamedTuple):
    argv: tuple[str, ...]
    environment: tuple[tuple[str, str], ...] = ()
    code: str = ""  # keeps apart processes that loaded different files of one name


class Child:
    """It runs under a warden process, which ends all that it started, whatever befalls evoref."""

    def __init__(self, launch: Launch) -> None:
        self.launch, self._owner = launch, os.getpid()
        self.awaited = math.inf  # since when it has been the child's turn
        self.deadline = math.inf  # when it is ended, if it is then its turn
        self.wants_task = False
        self.overdue = False  # it was ended for missing its deadline
        self.stalled = False  # it was ended for neither sending nor computing
        self.patience = _patience()
        marker = f"@evoref-{secrets.token_hex(6)}"
        self._prefix = marker.encode() + b" "
        self._closed = threading.Event()
        self._log = tempfile.TemporaryFile("w+b", buffering=0)  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(CHILDREN / "warden.py"), str(self._owner), *launch.argv],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            bufsize=2**16,
            start_new_session=True,
            env={
                **os.environ,
                **{f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD},
                **dict(launch.environment),
                "EVOREF_MARKER": marker,
            },
        )
        self._input = cast(IO[bytes], self._process.stdin)
        self._output = cast(IO[bytes], self._process.stdout)
        self.linger = lingering(self._output)
        try:
            _LIVING.add(self)
            threading.Thread(target=self._watch, name="evoref-child-watch", daemon=True).start()
        except BaseException:  # such as a time limit, while nobody holds this child yet
            self.close()
            raise

    def receive(self) -> tuple[bytes, bytes] | None:
        """The next message's word and the rest, or None at the end. Other lines go to the log."""
        while line := self._output.readline(_CHUNK_BYTES):
            if line.startswith(self._prefix):
                if len(line) == _CHUNK_BYTES and not line.endswith(b"\n"):
                    line += self._output.readline(wire.LINE_BYTES - _CHUNK_BYTES)
                    if len(line) >= wire.LINE_BYTES:
                        raise wire.ChildFailed("it sent a line of over 1 GiB. Send fewer points.")
                word, _, rest = line[len(self._prefix) :].partition(b" ")
                return word.rstrip(), rest.strip()
            if self._prefix in line:
                raise wire.ChildFailed(
                    f"it sent a message after {wire.excerpt(line.partition(self._prefix)[0])} "
                    "on the same line. Write a newline before the marker."
                )
            if not line.isspace():
                self._log.write(line)
        return None

    def send(self, lines: bytes) -> None:
        self.awaited = time.perf_counter()
        try:
            self._input.write(lines)
            self._input.flush()
        except OSError:  # it has gone, which the next `receive` finds out
            pass

    def await_task(self) -> bool:
        """Wait until it asks for a task. False if it ends instead."""
        if not self.wants_task:
            self.awaited = time.perf_counter()
            message = self.receive()
            if message and message[0] != b"task":
                word = wire.excerpt(message[0])
                raise wire.ChildFailed(f"its first message must be 'task', not {word}.")
            self.wants_task, self.awaited = bool(message), math.inf
        return self.wants_task

    def wind_down(self, done: bool) -> None:
        """After a run it may exit, or ask for another task. Whatever else it does, it is ended."""
        self.awaited = time.perf_counter()
        self.deadline = self.awaited + _GRACE_SECONDS
        try:
            message = self.receive()
            if message and message[0] == b"done" and not done:
                message = self.receive()
        except wire.ChildFailed:
            message = b"", b""
        if message and message[0] == b"task" and not self.overdue:
            self.wants_task = True
            self.awaited = self.deadline = math.inf
        elif message:
            self.overdue = True
            self._process.terminate()

    def ending(self) -> str:
        """How a child that has closed its output came to end. Empty if it ended well."""
        status = self._process.wait()
        if self.stalled:
            return (
                f"it neither sent a message nor computed for {self.patience:g} s. It must flush "
                "after each message, and read no more than the answer. EVOREF_SILENCE sets this "
                "limit, in seconds."
            )
        number = -status if status < 0 else status - 128
        if number in signal.valid_signals() and number > 0:
            return f"its process was ended by signal {number} ({signal.strsignal(number)})."
        return f"its process exited with status {status}." if status else ""

    def take_log(self) -> str:
        """The end of what it has printed since the last call."""
        self._log.seek(max(self._log.seek(0, os.SEEK_END) - _LOG_BYTES, 0))
        text = self._log.read().decode(errors="replace")
        self._log.truncate(self._log.seek(0))  # the child shares the position
        # A progress bar redraws its line after each carriage return: keep its last state.
        lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
        return "\n".join(lines).strip("\n")

    @property
    def usable(self) -> bool:
        return self._owner == os.getpid() and self.wants_task and self._process.poll() is None

    def close(self) -> str:
        """End it and all that it started. Returns the rest of its log."""
        if self._owner != os.getpid() or self._log.closed:
            return ""
        self._process.terminate()
        self._closed.set()
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._end_orphans()
        log = self.take_log()
        for stream in (self._input, self._output, self._log):
            with suppress(OSError):
                stream.close()
        return log

    def _end_orphans(self) -> None:
        """A warden that was itself killed leaves its process group behind."""
        if hasattr(os, "killpg") and self._process.returncode == -signal.SIGKILL:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def _watch(self) -> None:
        """End a child that is past its deadline, or that waits for us while we wait for it.

        `ticks` counts how long one turn of the child's has lasted, and `spent` is the processor
        time that it had used at the first of them.
        """
        turn, ticks, spent = math.inf, 0, 0.0
        while not self._closed.wait(_TICK_SECONDS):
            if self._process.poll() is not None:
                self._end_orphans()
                return
            if self.awaited != turn or turn == math.inf:
                turn, ticks = self.awaited, 0
                if turn == math.inf or time.perf_counter() < self.deadline:
                    continue
            if time.perf_counter() > self.deadline:
                self.overdue = True
                self._process.terminate()
            elif ticks == 0:
                ticks, spent = 1, self._processor_seconds()
            elif ticks * _TICK_SECONDS < self.patience:  # ticks stand still while we are suspended
                ticks += 1
            elif abs(self._processor_seconds() - spent) < _IDLE_SHARE * self.patience:
                self.stalled = True
                self._process.terminate()
            else:
                ticks = 0

    def _processor_seconds(self) -> float:
        seconds = 0.0
        with suppress(psutil.Error):
            for process in psutil.Process(self._process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    seconds += sum(process.cpu_times()[:4])
        return seconds


def _patience() -> float:
    text = os.environ.get("EVOREF_SILENCE", "60")
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise EvorefError(f"EVOREF_SILENCE must be a positive number of seconds or inf, not {text!r}.")


@atexit.register
def _close_all() -> None:
    for child in list(_LIVING):
        child.close()
