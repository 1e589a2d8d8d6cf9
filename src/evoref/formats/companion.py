"""The file beside an export that holds what the format cannot: names, traces and settings.

The exported files stay the source. A run takes its details from here only while it still has the
value that was written, so files that were edited, added or removed are read as they are.
"""

import json
from pathlib import Path

import polars as pl

from evoref.errors import EvorefError
from evoref.formats import files
from evoref.formats.assembly import values
from evoref.formats.contract import CELL, FACTS, POINTS, Found
from evoref.results import schema
from evoref.results.tables import Results

NAME = "evoref.parquet"
NAMES = "evoref-names.csv"  # for people: which name in the files stands for which label
VERSION = 1
_KEY = {f"written_{name}": name for name in (*schema.RUN_KEY, "f", "violation")}
_STEPS = POINTS.names()[1:]
_position = pl.int_range(1, pl.len() + 1).over(CELL)


def beside(path: Path) -> Path:
    """Where the companion of an exported table is."""
    return path.with_name(f"{path.name}.{NAME}")


def is_one(path: Path) -> bool:
    return path.name == NAME or path.name.endswith(f".{NAME}")


def write(path: Path, results: Results, renamed: pl.DataFrame, read_back: list[Found]) -> None:
    """`renamed` is `results.runs` as it went to the writer, and `read_back` what came of it."""
    written = pl.concat(_numbered(values.resolved(found).rows) for found in read_back)
    written = renamed.select(schema.RUN_KEY).join(
        written, on=schema.RUN_KEY, how="left", maintain_order="left"
    )
    steps = results.scan_traces().group_by(schema.RUN_KEY).agg(_STEPS)
    table = (
        results.runs.select(schema.RUNS.names())
        .hstack(written.select(**_KEY))
        .lazy()
        .join(
            results.problems.lazy().select(schema.PROBLEMS.names()),
            on="problem",
            maintain_order="left",
        )
        .join(
            steps.rename({name: f"trace_{name}" for name in _STEPS}),
            on=schema.RUN_KEY,
            how="left",
            maintain_order="left",
        )
    )
    kept = {k: v for k, v in results.manifest.items() if k not in ("notes", "sources")}
    about = json.dumps({"version": VERSION, "manifest": kept}, default=str)
    with path.open("wb") as file:
        table.collect().write_parquet(file, metadata={"evoref": about})


def restore(path: Path, sources: list[Found], is_table: bool) -> list[Found]:
    """`sources` with their own names again, and the details of each run that is unchanged."""
    stored, manifest = _read(path)
    restored = []
    for found in map(values.resolved, sources):
        rows = _numbered(found.rows)
        written = rows.select("id", "file", "line", **_KEY)
        same = stored.join(written, on=list(_KEY), nulls_equal=True, maintain_order="left")
        changed = found.rows.join(same, on="id", how="anti", maintain_order="left")
        steps = same.lazy().select("id", **{name: f"trace_{name}" for name in _STEPS})
        steps = steps.drop_nulls("evaluation").explode(_STEPS)
        if is_table:  # it has every other column itself
            same = rows.drop(CELL).join(same.select("id", *CELL), on="id", maintain_order="left")
        same = same.with_columns(exact=True, traced=True)
        summary = bool(manifest.get("summary"))
        if same.height:
            notes = found.notes if is_table or changed.height else []
            restored.append(Found(same, steps.lazy, True, notes, summary, manifest))
        if changed.height:
            found.rows = _renamed(changed, stored, is_table)
            found.summary |= summary
            found.notes.append(f"Runs added or changed since the export: {changed.height:,}.")
            restored.append(found)
    return restored


def _numbered(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(
        pl.col("run").fill_null(_position), pl.col("f", "violation").fill_nan(None)
    )


def _renamed(rows: pl.DataFrame, stored: pl.DataFrame, is_table: bool) -> pl.DataFrame:
    for role in CELL:
        names = dict(stored.select(f"written_{role}", role).unique().iter_rows())
        rows = rows.with_columns(pl.col(role).replace(names))
    if is_table:
        return rows
    facts = stored.select("problem", *FACTS, exact=True).unique("problem")
    rows = rows.update(facts, on="problem", maintain_order="left")
    # A run that changed keeps its number, which need not be its place in the file.
    numbers = stored.select(*CELL, pl.col("written_run").alias("run"), number="run")
    rows = _numbered(rows).join(numbers, on=schema.RUN_KEY, how="left", maintain_order="left")
    return rows.with_columns(run=pl.coalesce("number", "run")).drop("number")


def _read(path: Path) -> tuple[pl.DataFrame, dict[str, object]]:
    files.check_size(path)
    try:
        data = path.read_bytes()
        about = json.loads(pl.read_parquet_metadata(data)["evoref"])
        if about["version"] > VERSION:
            raise EvorefError(f"A newer evoref wrote {path}. Upgrade evoref to read it.")
        columns = [*schema.RUNS, *FACTS, *_KEY, *(f"trace_{name}" for name in _STEPS)]
        return pl.read_parquet(data, columns=columns), dict(about["manifest"])
    except (
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
        KeyError,
        TypeError,
        ValueError,
    ):
        raise EvorefError(
            f"{path} is damaged. Export again, or delete it to read the exported files alone."
        ) from None
