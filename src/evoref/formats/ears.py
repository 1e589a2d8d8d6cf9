"""EARS: `<optimiser>_<Problem>D<d>.txt` with a result a line, and a trace a run in `Runs/`."""

import re
from functools import cache
from pathlib import Path

import polars as pl

from evoref import catalogue
from evoref.errors import EvorefError
from evoref.formats import files, numbers
from evoref.formats.contract import CELL, POINTS, Format, Found, with_facts
from evoref.formats.labels import file_safe
from evoref.formats.options import Options
from evoref.results.tables import Results
from evoref.words import listed

_RESULTS = re.compile(r"(.+)_([^_]+D([0-9]{1,6}))\.txt", re.I)
_UNSIZED = re.compile(r"(.+)_([^_]+)()\.txt", re.I)  # read only with --from ears
_TRACE = re.compile(r"(.+)_([^_]+)_vars=([0-9]{1,6})_run=([0-9]{1,9})\.csv", re.I)
_NAMES = {"optimizer": pl.String, "problem": pl.String, "dim": pl.Int64, "file": pl.String}


def _claims(path: Path) -> bool:
    return bool(_RESULTS.fullmatch(path.name) or _TRACE.fullmatch(path.name))


def _read(paths: list[Path], options: Options) -> list[Found]:
    results, traces = {}, {}
    for path in paths:
        if m := _TRACE.fullmatch(path.name):
            traces[path] = (m[1], f"{m[2]}D{m[3]}", int(m[3]) or None, str(path), int(m[4]))
        elif m := _RESULTS.fullmatch(path.name) or _UNSIZED.fullmatch(path.name):
            results[path] = (m[1], m[2], int(m[3] or 0) or None, str(path))
        else:
            raise EvorefError(f"{path} is not named as EARS names results, like DE_SphereD30.txt.")
    rows = _results(
        list(results), pl.DataFrame(list(results.values()), _NAMES, orient="row"), options
    )
    names = pl.DataFrame(list(traces.values()), _NAMES | {"run": pl.Int64}, orient="row")

    # A trace belongs to the line with its number, whatever the letter case of the names.
    cell = pl.concat_str(CELL, separator="_").str.to_lowercase().alias("cell")
    rows = rows.with_columns(cell).with_row_index("id", len(traces))
    names = names.with_columns(cell).with_row_index("trace")
    twice = names.filter(pl.struct("cell", "run").is_duplicated()).sort("cell", "run")["file"]
    if len(twice):
        raise EvorefError(f"{twice[0]} and {twice[1]} trace the same run. Load one folder of them.")
    alone = names.join(rows, on="cell", how="anti", maintain_order="left")
    rows = rows.join(
        names.select("cell", "run", "trace"), on=["cell", "run"], how="left", maintain_order="left"
    )
    rows = pl.concat([rows, alone.with_columns(from_points=True)], how="diagonal_relaxed")
    own = pl.col("trace").is_not_null() & pl.col("trace").is_first_distinct()
    rows = rows.with_columns(id=pl.when(own).then("trace").otherwise("id"), traced=own)

    notes = []
    if empty := sorted(set(map(str, results)) - set(rows["file"])):
        notes.append(f"These EARS files hold no results: {listed(empty)}.")
    if alone.height:
        notes.append(f"EARS runs with only a trace, whose best row is taken: {alone.height:,}.")
    if left := len(traces) - int(rows["traced"].sum()):
        notes.append(f"EARS traces left out, as their result files have no such line: {left:,}.")
    points = cache(lambda: _points(list(traces), options.encoding))  # read when first needed
    return [Found(rows, points if traces else None, notes=notes)]


def _results(paths: list[Path], names: pl.DataFrame, options: Options) -> pl.DataFrame:
    if not paths:
        return names.with_columns(run=pl.lit(None, pl.Int64))
    lines = pl.concat(files.lines(paths, options.encoding))
    rows = names[lines["source"]].hstack(lines)
    return rows.with_columns(
        f=numbers.parse(rows, options.decimal), run=pl.int_range(1, pl.len() + 1).over("source")
    )


def _points(paths: list[Path], encoding: str | None) -> pl.DataFrame:
    parts = [POINTS.to_frame().select("id", "evaluation", "f")]
    for lines in files.lines(paths, encoding):
        lines = lines.filter(~((pl.col("line") == 1) & pl.col("text").str.contains('^"?[A-Za-z]')))
        pair = pl.col("text").str.splitn(",", 2).struct
        lines = lines.with_columns(
            evaluation=pair[0].cast(pl.Float64, strict=False).cast(pl.Int64, strict=False),
            f=pair[1].str.strip_chars().cast(pl.Float64, strict=False),
        )
        bad = lines.filter(pl.col("evaluation").is_null() | pl.col("f").is_null())
        files.refuse_lines(bad, paths, "an evaluation and a value, such as 120,0.5")
        parts.append(lines.select(pl.col("source").alias("id"), "evaluation", "f"))
    return pl.concat(parts)


def _problem_names(problems: pl.DataFrame) -> list[str]:
    known = {facts.name: facts.aliases[0] for facts in catalogue.expand("ravber2025")}
    names: list[str] = []
    for number, (name, dim) in enumerate(problems.select("problem", "dim").iter_rows(), 1):
        size = f"D{dim or 0}"
        stem = file_safe(known.get(name, name)).replace("_", "-").removesuffix(size) or "-"
        taken = f"{stem}{size}".casefold() in map(str.casefold, names)
        names.append(f"{stem}~{number}{size}" if taken else f"{stem}{size}")
    return names


def _write(results: Results, folder: Path) -> list[str]:
    (folder / "Runs").mkdir(parents=True)
    runs = with_facts(results)
    worst = pl.when("maximize").then(pl.lit("-Infinity")).otherwise(pl.lit("Infinity"))
    line = pl.when("feasible").then(pl.col("f").cast(pl.String)).otherwise(worst)
    for optimizer, problem, lines in runs.group_by(CELL).agg(line.str.join("\n")).iter_rows():
        (folder / f"{optimizer}_{problem}.txt").write_text(f"{lines}\n", encoding="utf-8")
    traces = (
        results.scan_traces()
        .filter(pl.col("violation") <= 0)
        .group_by(*CELL, "run")
        .agg(pl.format("{},{}", "evaluation", "f").str.join("\n"))
    )
    for optimizer, problem, run, lines in traces.collect().iter_rows():
        name, _, dim = problem.rpartition("D")
        path = folder / "Runs" / f"{optimizer}_{name}_vars={dim}_run={run}.csv"
        path.write_text(f"Evaluations,Fitness\n{lines}\n", encoding="utf-8")
    notes = []
    if lost := runs.height - int(runs["feasible"].sum()):
        notes.append(f"Runs with no feasible result, written as infinitely bad: {lost:,}.")
    if runs["maximize"].any():
        notes.append("EARS files do not say that larger is better. Tell the tool that reads them.")
    return notes


FORMAT = Format(
    claims=_claims,
    read=_read,
    write=_write,
    folder=True,
    may_claim=lambda path: bool(_UNSIZED.fullmatch(path.name)),
    problem_names=_problem_names,
)
