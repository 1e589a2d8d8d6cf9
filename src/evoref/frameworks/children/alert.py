"""Staying awake for a moment after a message, for both sides of the bridge.

Waking a sleeping core can take longer than a whole evaluation, above all in a virtual machine.
"""

import os
import select
import time
from collections.abc import Callable
from typing import IO

_SECONDS = 50e-6
_ALONE_SECONDS = 6e-6
_REST = 20  # messages


def lingering(stream: IO[bytes]) -> Callable[[], None]:
    """A function that returns once the stream has data, or after a moment, without sleeping."""
    if not hasattr(select, "poll"):
        return lambda: None
    poller = select.poll()
    poller.register(stream, select.POLLIN)

    resting = 0

    def linger() -> None:
        nonlocal resting
        resting -= 1
        if resting > 0:
            return
        end = (now := time.perf_counter()) + _SECONDS
        while now < end and not poller.poll(0):
            os.sched_yield()
            before, now = now, time.perf_counter()
            if now - before > _ALONE_SECONDS:  # another process wants this core, so leave it
                resting = _REST
                return

    return linger
