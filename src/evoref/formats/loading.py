"""`load`: the same `Results` from any supported source."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from evoref.errors import EvorefError, unknown
from evoref.formats import companion, csv, files, parquet
from evoref.formats.assembly.results import assemble
from evoref.formats.contract import Found
from evoref.formats.options import Options
from evoref.formats.registry import TEXT, formats
from evoref.formats.tables.origin import Origin
from evoref.paths import expanded
from evoref.results import store
from evoref.results.tables import Results
from evoref.words import listed

Source: TypeAlias = Any  # a path, a Polars or pandas frame, a `Results`, or a list of them
_Batches: TypeAlias = dict[tuple[str, Path | None], list[Path]]  # by format and companion

_ARCHIVES = (".zip", ".gz", ".tgz", ".tar", ".bz2", ".xz", ".7z", ".rar")


def load(
    source: Source,
    *,
    maximize: bool | Collection[str] | None = None,
    f_star: float | Mapping[str, float] | None = None,
    values: str | None = None,
    suite: str | None = None,
    budget: int | None = None,
    draw: float | None = None,
    runs: int | None = None,
    group: str | Mapping[str, str] | None = None,
    instances: str | None = None,
    renumber: bool = False,
    columns: Mapping[str, str] | None = None,
    across: str | None = None,
    sheet: str | Collection[str] | None = None,
    constraints: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    format: str | None = None,
) -> Results:
    """Read results from a path, a data frame or a `Results`, or from a list of them, merged.

    A path is a results folder; a CSV, TSV, xlsx or Parquet table; or a folder of EARS,
    IOHprofiler, COCO or CEC files. The options say what the files cannot:

    - `maximize`: True, or the problems on which larger is better.
    - `f_star`: the optimum of every problem, or of some by name.
    - `values`: "raw", or "errors" for distances from the optimum.
    - `suite`: the built-in suite that names such as F1 or g06 belong to.
    - `budget`, `draw`: the evaluations allowed, and the distance within which results draw.
    - `runs`: keep each optimiser's first so many runs on each problem.
    - `group`: "prefix" (DE-pymoo is in DE), "none", or each optimiser's group by label.
    - `instances`: "apart" keeps a function's instances as problems of their own.
    - `renumber`: two values under one run number are two runs, not a mistake.
    - `columns`: headings by role, as in {"f": "Cost"}.
    - `across`: what a wide table has a column for: "optimizers", "problems" or "runs".
    - `constraints`: a table's inequalities hold at 0 and below ("le") or above ("ge"), or "none".
    - `sheet`, `decimal` ("point" or "comma"), `encoding`, `format`.

    The tables conform to `results.schema`. In `runs`, `group` ("" if none), `status` and `feasible`
    are never null; `violation` is null exactly where `f` is (a run with no result, which is not
    feasible) and is 0 without constraints. In `problems`, `maximize` and `draw` are never null.
    Any other column may be null. In the manifest:

    - `notes`: sentences on what the reader had to assume or leave out. Commands print them.
    - `summary`: true for a table of means, which has one row a cell and no single runs.
    - `sources`: the names of the files and folders that were read.
    """
    options = Options(**{name: value for name, value in locals().items() if name != "source"})
    if format is not None and format not in formats():
        raise unknown("format", format, formats())
    sources = list(source) if isinstance(source, list | tuple) else [source]
    if not sources:
        raise EvorefError("There is nothing to load: the list of sources is empty.")
    paths = [expanded(s) for s in sources if isinstance(s, str | os.PathLike)]
    try:
        if len(sources) == 1 and options == Options():  # nothing to change
            if isinstance(sources[0], Results):
                return sources[0]
            if paths and store.is_folder(paths[0]):
                return store.read(paths[0])
        found = _read_all(sources, options)
    except OSError as error:
        raise EvorefError(f"Cannot read {error.filename}: {error.strerror}.") from None
    return assemble(found, options, [path.resolve().name for path in paths])


def _read_all(sources: list[Source], options: Options) -> list[Found]:
    found: list[Found] = []
    loose: list[Path] = []  # read together, as a shell's pattern gives a folder's files one by one
    for number, source in enumerate(sources, 1):
        name = f"source {number}" if len(sources) > 1 else "the data frame"
        if isinstance(source, str | os.PathLike):
            path = expanded(source)
            if "\0" in str(path) or not path.exists():
                raise EvorefError(f"There is no file or folder {str(path)!r}.")
            if not path.is_dir():
                loose.append(path)
                continue
        found += _read_files(loose, options)
        loose = []
        if isinstance(source, Results):
            found.append(Found.of(source, f"source {number}"))
        elif isinstance(source, pl.DataFrame | pl.LazyFrame):
            found.append(parquet.parse(source.lazy().collect(), Origin(name), options))
        elif isinstance(source, str | os.PathLike):
            found += _read_folder(path, options)
        elif hasattr(source, "to_csv"):  # pandas, which Polars converts only through PyArrow
            found.append(csv.parse(source.to_csv(lineterminator="\n"), Origin(name), options))
        else:
            raise EvorefError(
                f"Cannot load a {type(source).__name__}. Give a path, a data frame or results."
            )
    return found + _read_files(loose, options)


def _claimant(path: Path) -> str | None:
    return next((name for name, form in formats().items() if form.claims(path)), None)


def _format_in_folder(path: Path, stated: str | None) -> str | None:
    """The format of a file in a folder, or None if it is not to be read."""
    if stated and (may_claim := formats()[stated].may_claim) and may_claim(path):
        return stated
    name = _claimant(path)
    return name if stated in (None, name) else None


def _read_files(paths: list[Path], options: Options) -> list[Found]:
    batches: _Batches = defaultdict(list)
    for path in paths:
        if path.suffix.lower() in _ARCHIVES:
            raise EvorefError(f"{path} is an archive. Unpack it, and give the folder.")
        if companion.is_one(path):
            if len(paths) == 1:
                raise EvorefError(f"{path} only accompanies an export. Give the export itself.")
            continue
        name = options.format or _claimant(path) or TEXT
        extra = path.with_name(companion.NAME) if formats()[name].folder else companion.beside(path)
        batches[name, extra if os.path.isfile(extra) else None].append(path)
    return _read_batches(batches, options)


def _read_folder(folder: Path, options: Options) -> list[Found]:
    if store.is_folder(folder):
        return [Found.of(store.read(folder), str(folder))]
    paths = files.under(folder)
    parents = dict.fromkeys(path.parent for path in paths)
    if studies := [str(parent) for parent in parents if store.is_folder(parent)]:
        raise EvorefError(f"{folder} holds results folders. Name those to read: {listed(studies)}.")
    exports = {path.parent: path for path in paths if path.name == companion.NAME}
    extras = {p: next((exports[f] for f in (p, *p.parents) if f in exports), None) for p in parents}
    batches: _Batches = defaultdict(list)
    tables, left = [], []
    for path in paths:
        if companion.is_one(path) or path.name == companion.NAMES:
            continue
        name = _format_in_folder(path, options.format)
        if name and formats()[name].folder:
            batches[name, extras[path.parent]].append(path)
        elif name:
            tables.append(path)
        elif path.suffix.lower() == ".txt":
            left.append(path)
    if batches:
        found, left = _read_batches(batches, options), left + tables
    else:
        found = _read_files([path for path in tables if path.parent == folder], options)
        left += [path for path in tables if path.parent != folder]
    if not found:
        raise EvorefError(
            f"{folder} holds no results that evoref knows: no results folder, no tables, and no "
            "files of EARS (DE_SphereD30.txt), IOHprofiler (IOHprofiler_f1_Sphere.json), COCO "
            "(.info) or CEC (DE_1_10.txt). Name a file, or the folder that holds such files."
        )
    if left:
        found[0].notes.append(f"These files are not read: {listed(left)}.")
    return found


def _read_batches(batches: _Batches, options: Options) -> list[Found]:
    found = []
    for (name, extra), paths in batches.items():
        form = formats()[name]
        read = form.read(paths, options)
        found += companion.restore(extra, read, is_table=not form.folder) if extra else read
    return found
