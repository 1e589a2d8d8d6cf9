"""`evoref merge`."""

from pathlib import Path
from typing import Annotated

import typer


def command(
    folders: Annotated[
        list[Path], typer.Argument(metavar="FOLDER...", help="Results folders. They are only read.")
    ],
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", help="The folder for all their runs.")
    ],
) -> None:
    """Join results folders, such as the shards of a study, keeping each run once."""
    import polars as pl

    from evoref.studies.merge import merge

    count = merge(folders, out).scan_runs().select(pl.len()).collect().item()
    print(f"{out} holds {count:,} runs.")
