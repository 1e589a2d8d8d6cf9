"""What studies and audits need from an optimiser, whatever its kind."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from evoref.names import Value

if TYPE_CHECKING:
    from evoref.core.problem import Problem
    from evoref.core.task import Task


@dataclass(frozen=True)
class Description:
    """What `evoref describe` prints and a manifest stores: enough for a methods paragraph."""

    name: str  # as a user types it
    kind: Literal["reference", "preset", "framework", "command", "function"]
    title: str  # the exact variant, in words
    source: str = ""  # the paper or code that it follows
    version: str = ""  # of that code
    generator: str = ""  # where its random numbers come from
    algorithm: str = ""  # the reference that it is a kind of, such as "de"
    parameters: dict[str, Value] = field(default_factory=dict)  # all of them, resolved
    departures: tuple[str, ...] = ()  # from its source or reference, in plain words
    notes: tuple[str, ...] = ()  # such as what a preset does not imitate
    code: str = ""  # changes whenever the same parameters and seed may give other numbers


class Optimizer(ABC):
    """Something that plays a run. It survives cloudpickle, to reach workers."""

    name: str
    compiled = False  # a whole run is compiled, and touches no global random state

    @abstractmethod
    def __call__(self, task: "Task") -> object:
        """Search until the task raises, or stop earlier. Only an audit reads what is returned."""

    @abstractmethod
    def describe(self) -> Description: ...

    def check(self, problem: "Problem") -> None:  # noqa: B027
        """Raise `EvorefError` if it cannot run on this problem. Called before the first run."""

    def prepare(self) -> None:  # noqa: B027
        """Compile or load whatever a run needs, so that no run's time includes it."""

    def close(self) -> None:  # noqa: B027
        """Release what it keeps between runs, such as a child process."""
