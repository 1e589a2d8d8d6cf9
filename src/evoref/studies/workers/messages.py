"""What a worker's two ends say to each other. They talk through pipes: nothing listens on a port.

The parent sends a `Batch`, with `Parcel.data` if the study is new to the child. The child answers
with a refusal, or with None and then `(result, state)` for each run. When the study is over, the
parent sends None, and the child closes its optimiser and answers None.

The state is "more" while results follow, "done" after the last, and "stuck" if the run will not
stop and the child waits to be killed. Each run is answered as it ends, so a fatal one is known.
"""

import pickle
from typing import IO, Any, NamedTuple

GRACE_SECONDS = 1.5  # a run has this long to stop at its time limit, and its worker as long again
OVERDUE = "Killed: it ran on past its limit of {:g} s."


class Parcel(NamedTuple):
    """A packed study."""

    study: str  # tells it from every other
    sources: str  # a hash of the user's modules in it
    timeout: float | None
    data: bytes


class Died(Exception):
    """Its argument is what the worker wrote as it died."""


def send(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    """A message starts with its length, and so with a zero byte. A crash report is plain text."""
    head = pipe.read(8)
    if len(head) < 8 or head[0]:
        raise Died((head + pipe.read(2**16)).decode(errors="replace").strip())
    data = pipe.read(size := int.from_bytes(head))
    if len(data) < size:
        raise Died("")
    return pickle.loads(data)
