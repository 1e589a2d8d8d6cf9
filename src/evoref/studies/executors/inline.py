"""Play runs in the calling process, where a debugger can reach them."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import lru_cache
from typing import Any

from evoref.core import interrupts
from evoref.studies.batches import Batch
from evoref.studies.executors import Take
from evoref.studies.playing import Player


def play(player: Player, cells: Sequence[Batch], take: Take, users_code: bool) -> None:
    """As in a worker, the user's code gets one BLAS thread."""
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
