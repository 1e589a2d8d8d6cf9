import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evoref.cli.sources import reads_sources

if TYPE_CHECKING:
    from evoref.results.tables import Results


@reads_sources
def command(
    results: "Results",
    out: Annotated[Path, typer.Option(metavar="PATH", help="The file or new folder to write.")],
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT", help="Such as csv, xlsx, ears, ioh or cec. By default PATH's ending."
        ),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
) -> None:
    """Write results for a spreadsheet or another tool, with every digit."""
    from evoref.formats.exporting import write

    for note in write(results, out, to, overwrite):
        print(f"Note: {note}", file=sys.stderr)
    print(f"Wrote {results.runs.height:,} runs to {out}")
