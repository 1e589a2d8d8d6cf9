"""`evoref measures`."""

from typing import TYPE_CHECKING

from evoref.cli.options import Relative, Target, Tolerance
from evoref.cli.output import Format, FormatOption, show
from evoref.cli.sources import by_problem, reads_sources

if TYPE_CHECKING:
    from evoref.results.tables import Results


@reads_sources
def command(
    results: "Results",
    tolerance: Tolerance = 1e-4,
    relative: Relative = False,
    target: Target = None,
    format: FormatOption = Format.table,
) -> None:
    """Final values, feasibility, success and running times, for each optimiser and problem."""
    from evoref.analysis.measures import measures
    from evoref.reporting.formatting import without_undefined

    goal = by_problem("--target", target or [])
    table = measures(results, tolerance=tolerance, relative=relative, target=goal)
    if format in (Format.table, Format.latex):
        table = without_undefined(table)
    show(table, format)
