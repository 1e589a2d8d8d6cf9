"""Other people's optimisers under the referee: an adapter a file, and the bridge to processes.

Start at `adapters/niapy.py` and at `catalogue.py`, which reads its header. `adapter.py` and
`command.py` are the two kinds of optimiser. Both run through `bridge.py`, which talks to a
`child.py` in the format of `wire.py`; `children/` holds the other end, in each language.
`setup.py`, `installs.py`, `copies.py` and `launching.py` find a framework here and start it.
"""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from evoref.frameworks import catalogue, installs
from evoref.frameworks.installs import NotReady

if TYPE_CHECKING:
    from evoref.core.optimizer import Optimizer

__all__ = ["Entry", "NotReady", "knows", "listing", "optimizer"]


class Entry(NamedTuple):
    name: str  # such as pymoo/de
    ready: bool
    version: str  # the one that would run, or else the one that set-up installs
    command: str  # what makes it ready; empty if it is


def knows(text: str) -> bool:
    """Whether this is a command, or names a framework (though perhaps none of its algorithms)."""
    if text.lstrip().startswith("exec:"):
        return True
    base = text.partition("(")[0]
    return ":" not in base and catalogue.split(base).framework in catalogue.families()


def optimizer(text: str, folder: Path | str | None = None) -> "Optimizer":
    """The optimiser for `pymoo/de(f=0.7)`, `pymoo@0.6.1.5/de` or `exec:COMMAND`.

    Relative paths in a command refer to `folder`, by default the working directory.
    """
    from evoref.frameworks.adapter import Adapter
    from evoref.frameworks.command import Command

    if text.lstrip().startswith("exec:"):
        return Command(text.strip(), Path(folder or ".").absolute())
    return Adapter(text)


def listing() -> list[Entry]:
    """Every implementation that has an adapter. No framework is loaded to find out."""
    entries = []
    for framework in catalogue.frameworks().values():
        try:
            state = True, installs.find(framework).version, ""
        except NotReady as missing:
            state = False, framework.version, missing.command
        entries += [Entry(f"{framework.family}/{name}", *state) for name in framework.algorithms]
    return entries
