"""The exceptions that users meet."""

from collections.abc import Iterable
from difflib import get_close_matches


class EvorefError(Exception):
    """A mistake in the user's input. The message names the cause and the way out."""


class BudgetExhausted(BaseException):
    """Ends a run. It is no `Exception`, so an optimiser's `except Exception` lets it pass."""


class RunTimeout(BaseException):
    """Ends a run that is past its time limit."""


def unknown(kind: str, name: object, known: Iterable[str]) -> EvorefError:
    """The error for a name that is not among `known`: with the nearest ones, or all if few."""
    choices = list(known)
    by_lower_case = {choice.lower(): choice for choice in choices}
    close = [by_lower_case[c] for c in get_close_matches(str(name).lower(), by_lower_case, n=3)]
    message = f"Unknown {kind} {name!r}."
    if close:
        message += f" Did you mean {' or '.join(close)}?"
    if not choices:
        message += " There are none to choose from."
    elif len(choices) <= 30:
        message += f" Choose from: {', '.join(choices)}."
    return EvorefError(message)
