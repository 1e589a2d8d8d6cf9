"""Read a results folder: a JSON manifest, and the Parquet parts that it lists.

A part is named after the hash of its bytes, and counts only while the manifest lists it. So a
part that is half written or damaged is never read as data.
"""

import hashlib
import json
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from evoref import limits
from evoref.errors import EvorefError
from evoref.results import parts
from evoref.results.tables import Results

FORMAT, FORMAT_VERSION = "evoref results", 1
MANIFEST = "evoref-manifest.json"
PARTS = "evoref-runs"
SPARE = f"{PARTS}/evoref-manifest.copy"  # for when the manifest is damaged

Manifest: TypeAlias = dict[str, Any]

FULL = 8 * 2**20  # the weight from which a part is left as it is; lighter ones are joined
_HELD_WEIGHT = 64 * 2**20  # lighter results are held in memory, and outlast changes to the folder


def is_folder(path: str | PathLike[str]) -> bool:
    """Whether evoref has stored results here."""
    return (Path(path) / MANIFEST).is_file() or (Path(path) / SPARE).is_file()


def read(path: str | PathLike[str]) -> Results:
    """Every run in the folder. Damage is refused, since leaving runs out would bias the rest."""
    folder = Path(path).absolute()
    while True:
        manifest = read_manifest(folder)
        try:
            if names := damaged(folder, manifest):
                raise EvorefError(
                    f"{describe_damage(folder, names)} Run the study again to redo their runs, or "
                    "copy the intact runs with `evoref merge FOLDER --out NEW`."
                )
            cells = scan(folder, manifest["parts"]).select("optimizer", "problem").unique()
            parts.in_order(cells.with_columns(run=1), manifest).collect(engine="streaming")
            return results(folder, manifest)
        except pl.exceptions.PolarsError:
            raise EvorefError(
                f"{folder} is damaged: its runs are not those that {MANIFEST} describes."
            ) from None
        except (EvorefError, FileNotFoundError):
            if read_manifest(folder)["parts"] == manifest["parts"]:
                raise  # or else a study is running, and has just joined some parts


class _Stored(Results):
    """A large folder's `scan_traces` streams in the order of storage, but `traces` is sorted."""

    def __init__(self, rows: pl.LazyFrame, manifest: Manifest, is_small: bool) -> None:
        self._sorted = parts.traces(parts.in_order(rows, manifest))
        super().__init__(
            parts.runs(rows, manifest),
            self._sorted if is_small else parts.traces(rows),
            parts.problems(manifest["problems"]),
            {key: value for key, value in manifest.items() if key != "parts"},
        )

    @cached_property
    def traces(self) -> pl.DataFrame:
        return self._sorted.collect()


def results(folder: Path, manifest: Manifest, chosen: pl.Expr | None = None) -> Results:
    """The tables of parts that are known to be intact. Those that may yet be joined are held."""
    listed = manifest["parts"]
    is_small = sum(part["weight"] for part in listed) <= _HELD_WEIGHT
    held = [part for part in listed if is_small or part["weight"] < FULL]
    rows = scan(folder, held, held=True)
    if len(held) < len(listed):
        rows = pl.concat([scan(folder, [p for p in listed if p["weight"] >= FULL]), rows])
    return _Stored(rows if chosen is None else rows.filter(chosen), manifest, is_small)


def scan(folder: Path, listed: list[dict[str, Any]], held: bool = False) -> pl.LazyFrame:
    paths = [folder / PARTS / part["file"] for part in listed]
    if not paths:
        return parts.SCHEMA.to_frame().lazy()
    held = held or not str(folder).isprintable()  # Polars opens only paths that are UTF-8
    sources: Any = [path.read_bytes() for path in paths] if held else paths
    return pl.scan_parquet(sources, glob=False, hive_partitioning=False, schema=parts.SCHEMA)


def part_name(digest: Any) -> str:
    return f"{digest.hexdigest()[:24]}.parquet"


def is_intact(path: Path) -> bool:
    """Whether a part's bytes have the hash that it is named after."""
    try:
        if not path.is_file() or path.stat().st_size > limits.FILE_BYTES:
            return False
        with path.open("rb") as file:
            return part_name(hashlib.file_digest(file, "sha256")) == path.name
    except OSError as error:  # it may be whole, so it must not be taken for damaged
        raise EvorefError(f"Cannot read {path}: {error.strerror}.") from None


def damaged(folder: Path, manifest: Manifest) -> list[str]:
    names = [part["file"] for part in manifest["parts"]]
    return [name for name in names if not is_intact(folder / PARTS / name)]


def describe_damage(folder: Path, names: list[str]) -> str:
    return f"Damaged or missing in {folder / PARTS}: {', '.join(names)}."


def read_manifest(folder: Path) -> Manifest:
    """The manifest, or its spare copy and a note if the manifest is damaged."""
    if not is_folder(folder):
        raise EvorefError(f"{folder} is no results folder: it has no {MANIFEST}.")
    if manifest := _parsed(folder / MANIFEST):
        return manifest
    if manifest := _parsed(folder / SPARE):
        note = f"{folder / MANIFEST} is damaged or missing, so its spare copy was read."
        return manifest | {"notes": [note]}
    raise EvorefError(
        f"{folder / MANIFEST} is damaged, or is not evoref's. Restore it, or use another folder."
    )


def _parsed(path: Path) -> Manifest | None:
    from evoref.results.shape import Shape  # Pydantic is slow to load, and new studies need none

    try:
        if not path.is_file() or path.stat().st_size > limits.FILE_BYTES:
            return None
        manifest = json.loads(path.read_bytes())
        version = manifest["format_version"]
        if manifest["format"] != FORMAT:
            return None
        if version > FORMAT_VERSION:
            raise EvorefError(
                f"{path.parent} has format version {version}, but this evoref reads only up to "
                f"version {FORMAT_VERSION}. It was written by a newer release: upgrade evoref."
            )
        Shape.model_validate(manifest)
        return manifest
    except OSError as error:
        raise EvorefError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
