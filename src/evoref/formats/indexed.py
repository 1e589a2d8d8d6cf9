"""What IOHprofiler and COCO share: an index lists runs, and a data file has a block for each."""

from pathlib import Path

import polars as pl

from evoref.errors import EvorefError
from evoref.words import listed


def data_file(index: Path, relative: str) -> Path:
    """The data file that an index names. It must lie in the index's folder."""
    parts = relative.replace("\\", "/").split("/")
    if not parts[0] or ".." in parts or ":" in parts[0] or "\0" in relative:
        raise EvorefError(f"{index} names {relative!r}, which is outside its folder.")
    return index.parent.joinpath(*parts)


def with_runs(
    logged: pl.DataFrame, runs: pl.DataFrame, files: list[Path], notes: list[str]
) -> pl.DataFrame:
    """Each logged row beside its run. Both have `block`, and `source`, a position in `files`."""
    key = ["source", "block"]
    blocks = logged.select(key).unique(maintain_order=True)
    if (cut := runs.join(blocks, on=key, how="anti", maintain_order="left")).height:
        source, block = cut.select(key).row(0)
        raise EvorefError(f"{files[source]} lacks run {block}, which its index lists.")
    if (killed := blocks.join(runs, on=key, how="anti", maintain_order="left")).height:
        where = listed(files[source] for source in killed["source"].unique(maintain_order=True))
        notes.append(f"Left out as unfinished, being in no index: the last run of {where}.")
    return logged.join(runs, on=key, maintain_order="left")
