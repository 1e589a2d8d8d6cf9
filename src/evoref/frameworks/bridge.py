"""`Bridged`: an optimiser in another process. It asks for evaluations, and the task answers."""

import math
import os
import re
import warnings
import zlib
from abc import abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from evoref.core.optimizer import Optimizer
from evoref.errors import RunTimeout
from evoref.frameworks import pool, wire
from evoref.frameworks.child import Child, Launch
from evoref.frameworks.wire import ChildFailed
from evoref.paths import expanded

if TYPE_CHECKING:
    from evoref.core.task import Task

_SHOWN_LINES, _SHOWN_CHARACTERS = 30, 4000


class Bridged(Optimizer):
    log = ""  # the end of what it printed in its latest run
    worst = math.inf  # what it is told for a value that is not finite

    @abstractmethod
    def launch(self) -> Launch: ...

    def __call__(self, task: "Task") -> object:
        self.log = ""
        child = pool.borrow(self.launch())
        try:
            child.deadline = task._referee.deadline
            return self._relay(child, task)
        except ChildFailed as failure:
            raise self._failed(child, failure) from None
        finally:
            if child.usable:
                self.log = child.take_log()
                pool.give_back(child)
            else:
                self.log += child.close()
            self._keep_log(task.seed)

    def close(self) -> None:
        pool.dismiss(self.launch())

    def _relay(self, child: Child, task: "Task") -> object:
        if not child.await_task():
            raise _ended(child) or ChildFailed(
                "it ended without asking for a task. A program must speak evoref's protocol."
            )
        dim, (n_ineq, n_eq), values = task.dim, self._constraints(task), self._evaluator(task)
        child.wants_task = False
        child.send(
            wire.encode([dim, n_ineq, n_eq, task.budget, task.seed, task.tolerance])
            + wire.encode([task.lower, task.upper])
        )
        while message := child.receive():
            word, rest = message
            if word == b"points":
                child.awaited = math.inf
                x = wire.points(rest, dim)
                try:
                    reply = values(x)
                except KeyboardInterrupt:
                    raise
                except BaseException:
                    child.send(wire.STOP)
                    child.wind_down(done=False)
                    raise
                child.send(reply)
                child.linger()
            elif word == b"done":
                answer = wire.answer(rest, dim)
                child.wind_down(done=True)
                if not child.wants_task and (ending := child.ending()) and not child.overdue:
                    raise ChildFailed(ending)
                return answer
            else:
                self._hear(child, task, word, rest)
        if error := _ended(child):
            raise error
        return None

    def _constraints(self, task: "Task") -> tuple[int, int]:
        """How many inequalities and equalities the child is told of."""
        return task.n_ineq, task.n_eq

    def _table(self, task: "Task", x: np.ndarray) -> np.ndarray:
        """For a constrained task, a row of values for each row of x: f, then the constraints."""
        seen = task.evaluate(x)
        return np.column_stack([seen.f, seen.g, seen.h])

    def _evaluator(self, task: "Task") -> Callable[[np.ndarray], bytes]:
        """From points to the line that answers them. NaN hangs some frameworks, so none is sent."""
        worst, constrained = self.worst, task.n_ineq + task.n_eq > 0

        def values(x: np.ndarray) -> bytes:
            if x.ndim == 1 and not constrained:
                f = task(x)
                return wire.encode_one(f if math.isfinite(f) else worst)
            table = self._table(task, np.atleast_2d(x)) if constrained else task(x)
            finite = np.isfinite(table)
            if constrained:
                finite = finite.all(axis=1, keepdims=True)
            return wire.encode(np.where(finite, table, worst))

        return values

    def _hear(self, child: Child, task: "Task", word: bytes, rest: bytes) -> None:
        raise ChildFailed(f"during a run it may send 'points' or 'done', not {wire.excerpt(word)}.")

    def _keep_log(self, seed: int) -> None:
        """A run is known by its seed, which the results show."""
        if self.log and (folder := os.environ.get("EVOREF_LOGS")):
            label = re.sub(r"[^\w.@=-]+", "_", self.name, flags=re.ASCII)[:100]
            file = expanded(folder) / f"{label}-{zlib.crc32(self.name.encode()):08x}/{seed}.log"
            try:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(self.log + "\n", "utf-8")
            except OSError as error:  # no reason to fail a run
                warnings.warn(f"Cannot keep a log in EVOREF_LOGS: {error}", stacklevel=1)

    def _failed(self, child: Child, failure: ChildFailed) -> ChildFailed:
        self.log = child.close()
        tail = "\n".join(self.log.split("\n")[-_SHOWN_LINES:])[-_SHOWN_CHARACTERS:]
        ending = f"\nIts log ends:\n{tail}" if tail else ""
        return ChildFailed(f"{self.name} failed: {failure}{ending}")


def _ended(child: Child) -> BaseException | None:
    ending = child.ending()
    if child.overdue:
        return RunTimeout()
    return ChildFailed(ending) if ending else None
