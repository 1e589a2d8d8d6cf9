"""A hash of the files that an optimiser's numbers rest on, wherever they lie."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

CODE = (".class", ".jar", ".java", ".jl", ".js", ".m", ".py", ".r", ".so")


def fingerprint(paths: Iterable[Path], *texts: str) -> str:
    """Of these files, of the code below those that are folders, and of these texts."""
    digest = hashlib.sha256("\0".join(texts).encode())
    for path in paths:
        for file in _code_below(path) if path.is_dir() else [path]:
            if file.is_file():
                status = file.stat()
                digest.update(_content(file, status.st_size, status.st_mtime_ns))
    return digest.hexdigest()[:16]


def _code_below(folder: Path) -> Iterator[Path]:
    for here, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(here, name) for name in sorted(files) if name.lower().endswith(CODE))


@lru_cache(maxsize=2**16)
def _content(file: Path, size: int, changed: int) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
