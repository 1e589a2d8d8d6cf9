"""`evoref profile`."""

import sys
from contextlib import redirect_stdout
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from evoref.cli.output import Format, FormatOption, show
from evoref.cli.selection import ProblemArguments, ProblemOptions, progress
from evoref.names import printable

if TYPE_CHECKING:
    from evoref.studies.profile import Profile


class Table(StrEnum):
    problems = "problems"
    classes = "classes"
    guidelines = "guidelines"


_TITLES = {
    Table.problems: "Properties (rho: feasible share; li, ni, le, ne: linear and nonlinear "
    "inequalities and equalities)",
    Table.classes: "Classes",
    Table.guidelines: "The guidelines of Kusakci and Can for a good suite",
}
_IMPLIED = ["inequalities", "equalities", "noisy", "scalable", "samples"]  # by the other tables


def command(
    problems: ProblemArguments = None,
    problem: ProblemOptions = None,
    samples: Annotated[int, typer.Option(help="Uniform points behind each rho.")] = 1_000_000,
    timeout: Annotated[
        float, typer.Option(help="Seconds a problem, for sampling and again for finding x_star.")
    ] = 60,
    table: Annotated[Table | None, typer.Option(help="Print only this table.")] = None,
    format: FormatOption = Format.table,
) -> None:
    """Measure the properties of problems, and say which kinds a selection lacks."""
    from evoref.studies.profile import profile

    named = [*(problems or []), *(problem or [])]
    with redirect_stdout(sys.stderr):  # what the user's code prints is no part of the tables
        found = profile(named, samples=samples, timeout=timeout, progress=progress)
    for name, drawn in found.problems.select("problem", "samples").drop_nulls().iter_rows():
        if drawn < samples:
            note = f"rho of {printable(name)} rests on {drawn:,} samples. Raise --timeout for more."
            print(f"Warning: {note}", file=sys.stderr)
    if format == Format.json and not table:
        import json

        print(json.dumps({name: getattr(found, name).to_dicts() for name in Table}))
    elif format in (Format.csv, Format.json):
        show(getattr(found, table or Table.problems), format)
    else:
        for name in [table] if table else Table:
            _show_for_reading(found, name, format)


def _show_for_reading(found: "Profile", name: Table, format: Format) -> None:
    import polars as pl

    table = getattr(found, name)
    if name == Table.problems:
        percent = pl.Series("rho", [f"{rho:9.4%}" for rho in table["rho"]])
        table = table.drop(_IMPLIED).with_columns(percent)
    else:
        names = found.problems["problem"].to_list()
        members = [name.partition("/")[2] or name for name in names]
        if len(set(members)) == len(members):  # g01 will do for cec2006/g01
            table = table.with_columns(
                pl.col("problems").str.replace_many(names, members, leftmost=True)
            )
    print(("% " if format == Format.latex else "") + _TITLES[name])
    show(table, format)
    print()
