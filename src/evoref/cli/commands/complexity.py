"""`evoref complexity`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from evoref.cli.output import Format, FormatOption, show
from evoref.cli.selection import ProblemArguments, ProblemOptions, progress


def command(
    problems: ProblemArguments = None,
    problem: ProblemOptions = None,
    optimizer: Annotated[
        list[str] | None,
        typer.Option("--optimizer", "-o", metavar="OPTIMIZER", help="Whom to time. Repeatable."),
    ] = None,
    budget: Annotated[int, typer.Option(help="The evaluations that are timed.")] = 10_000,
    repeats: Annotated[int, typer.Option(help="Each time is the median of so many.")] = 5,
    batch: Annotated[
        int, typer.Option(help="Points a call in T1, for an optimiser that submits rows.")
    ] = 1,
    format: FormatOption = Format.table,
) -> None:
    """Time an optimiser's own work: T1, T2 and A_comp = (T2 - T1) / T1."""
    from evoref.studies.complexity import complexity

    with redirect_stdout(sys.stderr):  # what the user's code prints is no part of the table
        table = complexity(
            optimizer or [],
            [*(problems or []), *(problem or [])],
            budget=budget,
            repeats=repeats,
            batch=batch,
            progress=progress,
        )
    show(table, format)
