"""Reading files within the size limit, and many small ones at once."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import polars as pl

from evoref import limits
from evoref.errors import EvorefError

BATCH_CHARACTERS = 2**22


def check_size(path: Path, size: int | None = None) -> None:
    """Refuse a file past the limit. `size` is what a compressed one unpacks to."""
    if not path.is_file():
        raise EvorefError(f"{path} is missing, or is not a regular file.")
    size = path.stat().st_size if size is None else size
    if size > limits.FILE_BYTES:
        raise EvorefError(
            f"{path} holds {size:,} bytes, and the limit for one file is {limits.FILE_BYTES:,}. "
            "Split it: several sources merge."
        )


def read_text(path: Path, encoding: str | None = None) -> str:
    check_size(path)
    try:
        return path.read_text(encoding=encoding or "utf-8-sig")
    except UnicodeError:
        raise EvorefError(
            f"{path} is not {encoding or 'UTF-8'} text. Save it as UTF-8, or name its encoding, "
            "as in --encoding cp1252 or --encoding utf-16."
        ) from None
    except LookupError:
        raise EvorefError(f"Unknown encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from None


def lines(paths: Sequence[Path], encoding: str | None = None) -> Iterator[pl.DataFrame]:
    """The lines that are not blank, some files at a time: `source` (an index), `line`, `text`."""
    texts: list[str] = []
    size = 0
    for count, path in enumerate(paths, 1):
        texts.append(read_text(path, encoding))
        size += len(texts[-1])
        if size > BATCH_CHARACTERS or count == len(paths):
            yield (
                pl.DataFrame({"text": texts, "source": range(count - len(texts), count)})
                .with_columns(pl.col("text").str.split("\n"))
                .with_columns(line=pl.int_ranges(1, pl.col("text").list.len() + 1))
                .explode("text", "line")
                .with_columns(pl.col("text").str.strip_chars())
                .filter(pl.col("text") != "")
            )
            texts, size = [], 0


def refuse_lines(bad: pl.DataFrame, paths: Sequence[Path], expected: str) -> None:
    """Stop at the first of these rows of `lines`, if there is one."""
    if bad.height:
        source, line, text = bad.select("source", "line", "text").row(0)
        raise EvorefError(
            f"{paths[source]}, line {line}: expected {expected}, not {text[:80]!r}. "
            "Correct or delete the line."
        )


def under(folder: Path) -> list[Path]:
    """Every file in a folder and below it, but for hidden files and those of other programs."""

    def stop(error: OSError) -> None:
        raise error

    found = []
    for parent, folders, names in os.walk(folder, onerror=stop):
        folders[:] = in_order(filter(_is_data, folders))
        base = Path(parent)
        found += [base / name for name in in_order(filter(_is_data, names))]
    return found


def in_order(names: Iterable[str]) -> list[str]:
    """Sorted as people count: f2 before f10."""
    return sorted(names, key=lambda name: re.sub("[0-9]+", lambda m: m[0].zfill(12), name))


def _is_data(name: str) -> bool:
    return not name.startswith((".", "~$", "__MACOSX"))
