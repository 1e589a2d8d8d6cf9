"""Read a results folder: a JSON manifest, and the Parquet parts that it lists.

A part is named after the hash of its bytes, and counts only while the manifest lists it. So a
part that is half written or damaged is never read as data.
"""

import hashlib
import json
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

_HELD_WEIGHT = 200 * 2**20  # smaller results are held in memory, and outlast changes to the folder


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
            found = results(folder, manifest)
            found.scan_runs().select("optimizer", "problem", "run").collect()
            return found
        except pl.exceptions.PolarsError:
            raise EvorefError(
                f"{folder} is damaged: its runs are not those that {MANIFEST} describes."
            ) from None
        except (EvorefError, FileNotFoundError):
            if read_manifest(folder)["parts"] == manifest["parts"]:
                raise  # or else a study is running, and has just joined some parts


def results(folder: Path, manifest: Manifest, chosen: pl.Expr | None = None) -> Results:
    """The tables of parts that are known to be intact."""
    held = sum(part["weight"] for part in manifest["parts"]) <= _HELD_WEIGHT
    rows = scan(folder, manifest["parts"], held=held)
    if chosen is not None:
        rows = rows.filter(chosen)
    return Results(
        parts.runs(rows, manifest),
        parts.traces(parts.in_order(rows, manifest) if held else rows),
        parts.problems(manifest["problems"]),
        {key: value for key, value in manifest.items() if key != "parts"},
    )


def scan(folder: Path, listed: list[dict[str, Any]], held: bool = False) -> pl.LazyFrame:
    paths = [folder / PARTS / part["file"] for part in listed]
    if not paths:
        return parts.SCHEMA.to_frame().lazy()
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
