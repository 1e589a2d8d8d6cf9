"""`evoref rate`."""

from typing import TYPE_CHECKING

from evoref.cli.options import Infeasible, MinRd
from evoref.cli.output import Format, FormatOption, show
from evoref.cli.sources import reads_sources

if TYPE_CHECKING:
    from evoref.results.tables import Results


@reads_sources
def command(
    results: "Results",
    min_rd: MinRd = 30,
    infeasible: Infeasible = "violation",
    format: FormatOption = Format.table,
) -> None:
    """Rate the optimisers in a chess-style tournament (CRS4EAs)."""
    from evoref.analysis.rating import rate

    show(rate(results, min_rd=min_rd, infeasible=infeasible), format)
