"""Write a page and the files beside it, replacing only what evoref wrote there before."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from evoref.errors import EvorefError
from evoref.words import count

LEDGER = ".evoref-{}.json"  # the hash of each file as it was written


def write_files(folder: Path, files: Mapping[str, bytes], owner: str) -> None:
    """Make `files`, by relative path, the `owner`'s whole output in `folder`.

    If a file of the user's, or one that the user has edited, is in the way, nothing is written.
    The owner's earlier files that are unchanged and no longer wanted are removed.
    """
    ledger = folder / LEDGER.format(owner)
    try:
        earlier = _read(ledger)
        hashes = {name: _hash(content) for name, content in files.items()}
        known = {
            name: {*earlier.get(name, ()), *([hashes[name]] if name in hashes else ())}
            for name in {*earlier, *files}
        }
        ours = {name for name in known if _holds(folder / name, known[name])}
        if foreign := [n for n in files if n not in ours and _is_taken(folder / n)]:
            raise EvorefError(
                f"{folder / foreign[0]} was not written by evoref, or has been edited since"
                + (f", like {count(len(foreign) - 1, 'more file')}" if foreign[1:] else "")
                + ". Nothing was overwritten. Move it, or choose another folder with --out."
            )
        folder.mkdir(parents=True, exist_ok=True)
        # Both versions count as ours until the end, so an interrupted write can be repeated.
        _replace(ledger, json.dumps({name: sorted(known[name]) for name in known}).encode())
        for name, content in files.items():
            _replace(folder / name, content)
        for name in ours - set(files):
            (folder / name).unlink()
        _replace(ledger, json.dumps({name: [hashes[name]] for name in files}).encode())
    except OSError as error:
        raise EvorefError(
            f"Cannot write to {error.filename or folder}: {error.strerror}. Choose another folder."
        ) from None


def _read(ledger: Path) -> dict[str, list[str]]:
    """A missing or damaged ledger vouches for nothing, and none for a file outside its folder."""
    try:
        entries = json.loads(ledger.read_bytes()).items()
        home = ledger.parent.resolve()
        return {n: [*map(str, h)] for n, h in entries if (home / n).resolve().is_relative_to(home)}
    except (FileNotFoundError, ValueError, AttributeError, TypeError):
        return {}


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _holds(path: Path, hashes: set[str]) -> bool:
    return path.is_file() and _hash(path.read_bytes()) in hashes


def _is_taken(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _replace(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
