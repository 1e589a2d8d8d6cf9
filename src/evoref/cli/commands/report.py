"""`evoref report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evoref.cli.options import (
    Alpha,
    Control,
    Family,
    Infeasible,
    MinRd,
    Relative,
    Target,
    Tolerance,
)
from evoref.cli.sources import by_problem, reads_sources

if TYPE_CHECKING:
    from evoref.results.tables import Results


@reads_sources
def command(
    results: "Results",
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder for report.html and its files.")
    ] = Path("report"),
    control: Control = None,
    alpha: Alpha = 0.05,
    family: Family = "all",
    min_rd: MinRd = 30,
    infeasible: Infeasible = "violation",
    tolerance: Tolerance = 1e-4,
    relative: Relative = False,
    target: Target = None,
) -> None:
    """Write one offline page, with PDF figures, LaTeX and CSV tables, methods and BibTeX."""
    from evoref.reporting.report import report

    page = report(
        results,
        out,
        control=control,
        alpha=alpha,
        family=family,
        min_rd=min_rd,
        infeasible=infeasible,
        tolerance=tolerance,
        relative=relative,
        target=by_problem("--target", target or []),
    )
    print(page)
