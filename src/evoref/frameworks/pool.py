"""Children that wait for their next task, which saves their start-up. Each launch keeps one."""

from evoref.frameworks.child import Child, Launch

_WAITING: dict[Launch, Child] = {}


def borrow(launch: Launch) -> Child:
    """A child that waits for a task, or else a new one. All algorithms of a framework share it."""
    child = _WAITING.pop(launch, None)
    if child and child.usable:
        return child
    if child:
        child.close()
    return Child(launch)


def give_back(child: Child) -> None:
    if not child.usable or _WAITING.setdefault(child.launch, child) is not child:
        child.close()


def dismiss(launch: Launch) -> None:
    if child := _WAITING.pop(launch, None):
        child.close()
