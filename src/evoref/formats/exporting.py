"""`export`: results as files for spreadsheets and other tools."""

import os
import re
import tempfile
import warnings
from pathlib import Path

import polars as pl

from evoref.errors import EvorefError, unknown
from evoref.formats import companion, files, labels
from evoref.formats.contract import CELL, Format
from evoref.formats.loading import Source, load
from evoref.formats.options import Options
from evoref.formats.registry import TEXT, formats
from evoref.formats.tables.grid import SPACE
from evoref.paths import expanded
from evoref.results import schema
from evoref.results.cells import csv_text
from evoref.results.tables import Results

_LOST = r"[\0\r\ufffe\uffff]"  # characters that a table does not give back


def export(
    source: Source, out: str | os.PathLike[str], to: str | None = None, *, overwrite: bool = False
) -> Path:
    """Write results as `csv`, `xlsx`, `ears`, `ioh` or `cec`, with every digit.

    `to` may be left out where `out` ends in .csv or .xlsx. An existing file is replaced only with
    `overwrite`, and a folder must be new or empty. `load` gives the same results back.
    """
    for note in write(load(source), Path(out), to, overwrite):
        warnings.warn(note, stacklevel=2)
    return expanded(out)


def write(results: Results, out: Path, to: str | None, overwrite: bool) -> list[str]:
    """Export, and return notes on what other tools will miss. A failure leaves nothing behind."""
    out = expanded(out)
    name, form = _format(to, out)
    if results.runs.is_empty():
        raise EvorefError("There are no runs to export.")
    try:
        _check_target(out, form, overwrite)
        out.parent.mkdir(parents=True, exist_ok=True)
        home = out if out.is_dir() else out.parent
        with tempfile.TemporaryDirectory(prefix=".evoref-", dir=home) as scratch:
            draft = Path(scratch, name if form.folder else out.name)
            notes = _write(results, draft, form)
            if form.folder:
                out.mkdir(exist_ok=True)
            for path in list((draft if form.folder else Path(scratch)).iterdir()):
                path.replace((out if form.folder else out.parent) / path.name)
    except OSError as error:
        raise EvorefError(f"Cannot write {out}: {error.strerror or error}.") from None
    return notes


def _format(to: str | None, out: Path) -> tuple[str, Format]:
    writable = {name: form for name, form in formats().items() if form.write}
    name = str(to or out.suffix[1:]).lower()
    if to is None and name not in writable:
        raise EvorefError(f"Name the format with --to: {', '.join(writable)}.")
    if name not in writable:
        raise unknown("export format", to, writable)
    tables = (other for other, form in formats().items() if not form.folder and form.claims(out))
    if not writable[name].folder and next(tables, TEXT) != name:  # or it would not load again
        raise EvorefError(f"A file in the format {name} needs a name that ends in .{name}.")
    return name, writable[name]


def _check_target(out: Path, form: Format, overwrite: bool) -> None:
    if form.folder:
        if os.path.lexists(out) and not (out.is_dir() and not any(out.iterdir())):
            raise EvorefError(f"{out} exists and is not an empty folder. Name a new one.")
    elif out.is_dir():
        raise EvorefError(f"{out} is a folder. Name the file to write.")
    elif out.exists() and not out.is_file():
        raise EvorefError(f"{out} is not a regular file. Name the file to write.")
    elif not overwrite:
        for path in (out, companion.beside(out)):
            if os.path.lexists(path):
                raise EvorefError(f"{path} exists. Name another file, or give --overwrite.")


def _write(results: Results, path: Path, form: Format) -> list[str]:
    assert form.write is not None
    results = Results(
        schema.conform(results.runs, schema.RUNS),
        results.scan_traces(),
        schema.conform(results.problems, schema.PROBLEMS),
        results.manifest,
    )
    renamed = _renamed(results, form)
    notes = form.write(renamed, path)
    paths = list(filter(form.claims, files.under(path))) if form.folder else [path]
    place = path / companion.NAME if form.folder else companion.beside(path)
    companion.write(place, results, renamed.runs, form.read(paths, Options()))
    if form.folder:
        names = pl.concat(
            pl.DataFrame({"kind": role, "in_files": renamed.runs[role], "name": results.runs[role]})
            for role in CELL
        )
        (path / companion.NAMES).write_text(
            csv_text(names.unique(maintain_order=True)), encoding="utf-8"
        )
    return notes


def _renamed(results: Results, form: Format) -> Results:
    """The results under names that the format can hold. In a folder, runs count from 1."""
    runs, problems = results.runs, results.problems

    def spelt(texts: pl.Series) -> list[str]:
        if form.folder:
            return labels.stand_ins(texts, labels.file_safe)
        return labels.stand_ins(texts, lambda text: re.sub(_LOST, " ", text).strip(SPACE), str)

    optimizers = runs["optimizer"].unique(maintain_order=True)
    problem = pl.col("problem").replace_strict(
        problems["problem"],
        form.problem_names(problems) if form.problem_names else spelt(problems["problem"]),
    )
    names = [pl.col("optimizer").replace_strict(optimizers, spelt(optimizers)), problem]
    place = pl.int_range(1, pl.len() + 1).over(CELL) if form.folder else pl.col("run")
    places = runs.lazy().select(*schema.RUN_KEY, place=place)
    traces = results.scan_traces().join(places, on=schema.RUN_KEY, maintain_order="left")
    return Results(
        runs.with_columns(*names, run=place),
        traces.with_columns(*names, run="place"),
        problems.with_columns(problem),
    )
