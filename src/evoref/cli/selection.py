"""What `profile` and `complexity` share: how problems are named, and a bar while they work."""

from collections.abc import Iterable
from typing import Annotated, Any

import typer

_HELP = "A suite, a problem, or mine.py:beam."
ProblemArguments = Annotated[
    list[str] | None, typer.Argument(metavar="PROBLEM...", help=_HELP, show_default=False)
]
ProblemOptions = Annotated[
    list[str] | None,
    typer.Option("--problem", "-p", metavar="PROBLEM", help="One more. Repeatable."),
]


def progress(items: list[Any]) -> Iterable[Any]:
    """A bar on a terminal. It is drawn only between items, so it takes no time from them."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    if not console.is_terminal:
        return items
    return track(items, "Measuring", console=console, transient=True, auto_refresh=False)
