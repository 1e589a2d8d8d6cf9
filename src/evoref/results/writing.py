"""Write a results folder, so that a kill or a full disk at any moment leaves it whole.

A new part reaches the disk first. Then the manifest is replaced, in one step, by one that lists
it. Only then are the parts that it supersedes removed.
"""

import contextlib
import hashlib
import io
import json
import math
import os
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import polars as pl
from filelock import FileLock, Timeout

from evoref.errors import EvorefError
from evoref.results import parts, store
from evoref.results.record import Record
from evoref.results.store import FULL

FLUSH_SECONDS = 1.0
_MOST_SMALL = 16  # when so many parts are not full, some are joined


class Folder:
    """A results folder, locked against other writers while it is open.

    `manifest` is None in a new one. It lists only intact parts: `damaged` names the others.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.manifest: store.Manifest | None = None
        self.damaged: list[str] = []
        self._parts: list[dict[str, Any]] = []
        self._superseded: list[str] = []
        self._lock = FileLock(self.path / store.PARTS / ".evoref.lock", blocking=False)

    def __enter__(self) -> Self:
        with self._writing():
            if store.is_folder(self.path):
                store.read_manifest(self.path)  # a folder that is refused is left as it was
            (self.path / store.PARTS).mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise EvorefError(
                    f"Another evoref is writing to {self.path}. Wait for it, or give each its own "
                    "folder and join them with `evoref merge`."
                ) from None
        try:
            if store.is_folder(self.path):
                self.manifest = found = store.read_manifest(self.path)
                self.damaged = store.damaged(self.path, found)
                self._superseded = list(self.damaged)
                self._parts = [p for p in found["parts"] if p["file"] not in self.damaged]
                found["parts"] = self._parts
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._lock.release()

    def scan(self) -> pl.LazyFrame:
        return store.scan(self.path, self._parts)

    def commit(self, manifest: store.Manifest, discard: pl.Expr | None = None) -> None:
        """Adopt this manifest, and in the same step discard the runs for which `discard` holds."""
        with self._writing():
            for part in list(self._parts):
                rows = store.scan(self.path, [part])
                if discard is not None and rows.select(discard.any()).collect().item():
                    self._replace([part], rows.remove(discard).collect())
            self.manifest = {"format": store.FORMAT, "format_version": store.FORMAT_VERSION}
            self.manifest |= {key: value for key, value in manifest.items() if key != "notes"}
            self._save()
            self._sweep()

    def append(self, rows: pl.DataFrame) -> None:
        with self._writing():
            self._replace([], rows)
            small = [part for part in self._parts if part["weight"] < FULL]
            if len(small) >= _MOST_SMALL:
                joined: list[dict[str, Any]] = []
                while small and sum(part["weight"] for part in joined) < FULL:
                    joined.append(small.pop())
                self._replace(joined, store.scan(self.path, joined).collect())
            self._save()

    def _replace(self, old: Sequence[dict[str, Any]], rows: pl.DataFrame) -> None:
        new = []
        if len(rows):
            rows.write_parquet(data := io.BytesIO(), statistics=False)
            name = store.part_name(hashlib.sha256(data.getbuffer()))
            self._write(f"{store.PARTS}/{name}", data.getvalue())
            new = [{"file": name, "runs": len(rows), "weight": int(rows.estimated_size())}]
        self._parts = [part for part in self._parts if part not in old] + new
        self._superseded += [part["file"] for part in old]

    def _save(self) -> None:
        assert self.manifest is not None
        self.manifest["parts"] = self._parts
        text = json.dumps(plain(self.manifest), indent=1).encode() + b"\n"
        self._write(store.MANIFEST, text)
        self._write(store.SPARE, text)
        for name in set(self._superseded) - {part["file"] for part in self._parts}:
            (self.path / store.PARTS / name).unlink(missing_ok=True)
        self._superseded = []

    def _sweep(self) -> None:
        """Remove the parts that a kill left unlisted. Their hash shows that evoref wrote them."""
        listed = {part["file"] for part in self._parts}
        for path in (self.path / store.PARTS).glob("*.parquet"):
            if path.name not in listed and store.is_intact(path):
                path.unlink()

    def _write(self, name: str, data: bytes) -> None:
        partial, target = self.path / store.PARTS / ".evoref.partial", self.path / name
        try:
            partial.unlink(missing_ok=True)
            with partial.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # not every system can sync a folder
            descriptor = os.open(target.parent, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise EvorefError(
                f"Cannot write to {self.path}: {error.strerror or error}. Nothing that was stored "
                "is lost. Put that right or choose another folder, and run the same again."
            ) from error


class Recorder:
    """Takes finished runs, and has them on disk a second later even if the next one takes hours."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._waiting, self._weight = folder, list[Record](), 0
        self._error: Exception | None = None
        self._closing = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._work, name="evoref-store", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify_all()
        self._thread.join()
        self.check()

    def add(self, record: Record) -> None:
        with self._changed:
            self._waiting.append(record)
            self._weight += record.weight
            while self._weight > FULL and not self._error:  # wait for a slow disk
                self._changed.notify_all()
                self._changed.wait()
        self.check()

    def check(self) -> None:
        if self._error:
            raise self._error

    def _work(self) -> None:
        closing = False
        while not (closing or self._error):
            with self._changed:
                self._changed.wait_for(lambda: self._closing or self._weight > FULL, FLUSH_SECONDS)
                records, self._waiting, self._weight = self._waiting, [], 0
                closing = self._closing
                self._changed.notify_all()
            try:
                if records:
                    self._folder.append(parts.table(records))
            except Exception as error:
                with self._changed:
                    self._error = error
                    self._changed.notify_all()


def plain(value: Any) -> Any:
    """`value` as JSON gives it back. JSON has no infinity, so that becomes text."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
