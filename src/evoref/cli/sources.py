"""The SOURCE... argument and its options, shared by every command that reads results."""

import functools
import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evoref.errors import EvorefError

if TYPE_CHECKING:
    from evoref.results.tables import Results


def reads_sources(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command SOURCE... and the reading options in place of its first parameter.

        @reads_sources
        def command(results: "Results", min_rd: float = 30) -> None: ...

    The command is called with the loaded results, once their notes are printed to stderr.
    """
    sources, *options = inspect.signature(_load).parameters.values()
    _, *own = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def wrapper(**given: Any) -> None:
        results = _load(**{p.name: given.pop(p.name) for p in (sources, *options)})
        command(results, **given)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (sources, *own, *options)]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
    return wrapper


def _option(flag: str, metavar: str | None, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, show_default=False)


def _load(
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="SOURCE",
            help="A results folder, a CSV, TSV or xlsx file, or a folder of EARS, IOHprofiler, "
            "COCO or CEC files. Several sources merge.",
        ),
    ],
    maximize: Annotated[bool, _option("--maximize", None, "Larger values are better.")] = False,
    maximize_on: Annotated[
        list[str] | None,
        _option("--maximize-on", "PROBLEM", "Larger is better on this problem. Repeatable."),
    ] = None,
    f_star: Annotated[
        list[str] | None,
        _option("--f-star", "[PROBLEM=]NUMBER", "The optimum of all problems or one. Repeatable."),
    ] = None,
    values: Annotated[
        str | None,
        _option("--values", "raw|errors", "The source holds f, or its distance from the optimum."),
    ] = None,
    suite: Annotated[
        str | None,
        _option("--suite", "NAME", "The built-in suite that names such as F1 or g06 belong to."),
    ] = None,
    budget: Annotated[
        int | None, _option("--budget", "N", "The evaluations that each run was allowed.")
    ] = None,
    draw: Annotated[
        float | None, _option("--draw", "NUMBER", "Results closer than this draw (usually 1e-8).")
    ] = None,
    runs: Annotated[
        int | None, _option("--runs", "N", "Keep each optimiser's first N runs on each problem.")
    ] = None,
    group: Annotated[
        str | None,
        _option("--group", "prefix|none", "A tournament for each prefix (DE-...), or one for all."),
    ] = None,
    instances: Annotated[
        str | None,
        _option("--instances", "pool|apart", "A function's instances as runs, or as problems."),
    ] = None,
    renumber: Annotated[
        bool, _option("--renumber", None, "Two values under one run number are two runs.")
    ] = False,
    column: Annotated[
        list[str] | None,
        _option("--column", "ROLE=HEADING", "What a column holds, as in f=Cost. Repeatable."),
    ] = None,
    across: Annotated[
        str | None,
        _option("--across", "optimizers|problems|runs", "What a wide table has a column for."),
    ] = None,
    sheet: Annotated[
        list[str] | None, _option("--sheet", "NAME", "Read only this sheet. Repeatable.")
    ] = None,
    constraints: Annotated[
        str | None,
        _option("--constraints", "le|ge|none", "A table's g1, g2... must be <= 0, or >= 0."),
    ] = None,
    decimal: Annotated[
        str | None, _option("--decimal", "point|comma", "The decimal mark, where 1,234 is unclear.")
    ] = None,
    encoding: Annotated[
        str | None, _option("--encoding", "NAME", "A table's encoding, if it is not UTF-8.")
    ] = None,
    source_format: Annotated[
        str | None, _option("--from", "FORMAT", "Such as csv or ears, if the name misleads.")
    ] = None,
) -> "Results":
    from evoref.formats.loading import load

    results = load(
        sources,
        maximize=maximize or maximize_on or None,
        f_star=by_problem("--f-star", f_star or []),
        values=values,
        suite=suite,
        budget=budget,
        draw=draw,
        runs=runs,
        group=group,
        instances=instances,
        renumber=renumber,
        columns=dict(map(_role, column or [])) or None,
        across=across,
        sheet=sheet or None,
        constraints=constraints,
        decimal=decimal,
        encoding=encoding,
        format=source_format,
    )
    for note in results.manifest.get("notes", []):
        print(f"Note: {note}", file=sys.stderr)
    return results


def _role(text: str) -> tuple[str, str]:
    role, equals, heading = text.partition("=")
    if not equals:
        raise EvorefError(f"--column takes ROLE=HEADING, such as f=Cost, not {text!r}.")
    return role, heading


def by_problem(flag: str, texts: list[str]) -> float | dict[str, float] | None:
    """The values of an option that takes one NUMBER, or PROBLEM=NUMBER several times."""
    numbers = {}
    for text in texts:
        problem, _, number = text.rpartition("=")  # a problem's name may hold "=" too
        try:
            numbers[problem] = float(number)
        except ValueError:
            raise EvorefError(f"{flag} takes NUMBER or PROBLEM=NUMBER, not {text!r}.") from None
    if "" in numbers and len(texts) > 1:
        raise EvorefError(f"Give {flag} one number for all problems, or PROBLEM=NUMBER for each.")
    return numbers.get("", numbers or None)
