"""IOHprofiler: a JSON index for each function, and a `.dat` file of runs for each dimension."""

import json
import math
from collections import defaultdict
from pathlib import Path
from typing import Any

import polars as pl

from evoref._version import __version__
from evoref.errors import EvorefError
from evoref.formats import files, indexed
from evoref.formats.contract import CELL, Format, Found
from evoref.formats.labels import file_safe, stand_ins
from evoref.formats.options import Options
from evoref.results.tables import Results

# ioh's names of the BBOB functions. For these, and for CEC 2022, it logs f - f*.
_BBOB = """Sphere Ellipsoid Rastrigin BuecheRastrigin LinearSlope AttractiveSector StepEllipsoid
Rosenbrock RosenbrockRotated EllipsoidRotated Discus BentCigar SharpRidge DifferentPowers
RastriginRotated Weierstrass Schaffers10 Schaffers1000 GriewankRosenbrock Schwefel Gallagher101
Gallagher21 Katsuura LunacekBiRastrigin"""
_BBOB_IDS = {name: number for number, name in enumerate(_BBOB.split(), 1)}
# As C++ prints them, and as Python's JSON spells them.
_NON_FINITE = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN", "-nan": "NaN"}
_RUNS = {
    "source": pl.Int64,
    "block": pl.UInt32,
    "optimizer": pl.String,
    "problem": pl.String,
    "pool": pl.String,
    "is_error": pl.Boolean,
    "maximize": pl.Boolean,
    "dim": pl.Int64,
    "file": pl.String,
    "evaluations": pl.Int64,
    "best_at": pl.Int64,
    "best": pl.Float64,
    "ours": pl.Boolean,  # an export, whose trace may rise under noise
}


def _read(paths: list[Path], options: Options) -> list[Found]:
    indexes = {path: _json(path, options) for path in paths}
    data: list[Path] = []
    records = []
    try:
        algorithms = {}
        for path, index in indexes.items():
            algorithms[path] = _algorithm(path, index)
        labels = _labels(set(algorithms.values()))
        for path, index in indexes.items():
            for scenario in index["scenarios"]:
                data.append(indexed.data_file(path, scenario["path"]))
                known = (labels[algorithms[path]], str(data[-1]), len(data) - 1)
                records += _records(index, scenario, *known, options)
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise EvorefError(
            f"{path} is not an index as IOHprofiler writes it ({type(error).__name__}: {error})."
        ) from None
    if not records:
        raise EvorefError(f"{paths[0]} lists no runs.")
    runs = pl.DataFrame(records, _RUNS, orient="row").with_row_index("id")
    logged = pl.concat(_logged(lines, data) for lines in files.lines(data, options.encoding))
    notes: list[str] = []
    points = indexed.with_runs(logged, runs, data, notes)
    _refuse_hidden_penalty(points)
    if points["violation"].max():
        notes.append(
            "IOHprofiler logs a point when its penalised value improves. A run's result is its "
            "best feasible logged point, which may be worse than the best that it evaluated."
        )
    if runs["is_error"].any():
        notes.append(
            "IOHprofiler logs BBOB and CEC 2022 functions as errors, so their optimum is 0. "
            "If functions of your own have those names and numbers, give --values raw."
        )
    # Rows have ten decimals. The index has every digit of the best one.
    is_best = (pl.col("evaluation") == pl.col("best_at")) & (
        (pl.col("f") - pl.col("best")).abs() <= 1e-10
    )
    exact = pl.when(is_best).then("best").otherwise("f")
    points = points.select("id", "evaluation", "violation", f=exact)
    return [Found(runs.with_columns(from_points=True, traced=True), lambda: points, notes=notes)]


def _json(path: Path, options: Options) -> Any:
    text = files.read_text(path, options.encoding)
    for word, spelt in _NON_FINITE.items():
        text = text.replace(f'"y": {word},', f'"y": {spelt},')
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise EvorefError(f"{path} is not whole JSON ({error}). Restore it or move it.") from None


def _algorithm(path: Path, index: Any) -> tuple[str, str]:
    name, info = str(index["algorithm"]["name"]), str(index["algorithm"].get("info", ""))
    settings = [
        f"{k}={v}" for item in index.get("experiment_attributes", []) for k, v in item.items()
    ]
    if name in ("", "algorithm_name"):  # ioh's default
        name = path.resolve().parent.name
    return name, ", ".join(filter(None, [info.removeprefix("algorithm_info"), *settings]))


def _labels(algorithms: set[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """Algorithms that share a name but not their settings stay apart."""
    names = [name for name, _ in algorithms]
    return {
        (n, info): f"{n} ({info})" if info and names.count(n) > 1 else n for n, info in algorithms
    }


def _records(
    index: Any, scenario: Any, label: str, file: str, source: int, options: Options
) -> list[tuple[object, ...]]:
    """A row of `_RUNS` for each run of a scenario, which is one dimension of a function."""
    name, number = str(index["function_name"]), index["function_id"]
    dim = _count(scenario["dimension"])
    maximize, suite = bool(index["maximization"]), str(index.get("suite", "")).lower()
    known = None
    if _BBOB_IDS.get(name) == number and suite in ("", "unknown_suite", "bbob", "sbox"):
        known = f"{'sbox' if suite == 'sbox' else 'bbob'}/f{number}"
    elif name.startswith("CEC2022") and number in range(1001, 1013):
        known = f"cec2022/f{number - 1000}"
    is_error = bool(known) and not maximize and options.values != "raw"
    records: list[tuple[object, ...]] = []
    for block, run in enumerate(scenario["runs"], 1):
        instance, pool = _count(run["instance"]), None
        problem = f"{name}(dim={dim}, instance={instance})" if suite != "evoref" else name
        if is_error:
            problem = f"{known}(dim={dim}, instance={instance})"
            pool = f"{known}(dim={dim}, instance=pooled)"
        best = (_count(run["best"]["evals"]), float(run["best"]["y"]))
        facts = (label, problem, pool, is_error or None, maximize, dim or None, file)
        records.append((source, block, *facts, _count(run["evals"]), *best, suite == "evoref"))
    return records


def _count(value: Any) -> int:
    if not 0 <= value < 2**62:
        raise ValueError(f"{value} is no count")
    return int(value)


def _logged(lines: pl.DataFrame, paths: list[Path]) -> pl.DataFrame:
    """The rows of `.dat` files. A header opens each run, and says where the columns are."""
    fields, is_header = pl.col("fields"), pl.col("is_header")

    def column(name: str) -> pl.Expr:
        """Where a header has this name, or else a place past the end of any row."""
        at = fields.list.eval(pl.arg_where(pl.element() == name)).list.first()
        return at.fill_null(10**6).alias(name)

    lines = lines.with_columns(
        fields=pl.col("text").str.extract_all(r"\S+"),
        is_header=pl.col("text").str.starts_with("evaluations"),
    )
    headers = lines.filter(is_header).select(
        "source", "line", column("raw_y"), column("violation"), width=fields.list.len()
    )
    lines = lines.join(headers, on=["source", "line"], how="left", maintain_order="left")

    def number(at: pl.Expr | int) -> pl.Expr:
        return fields.list.get(at, null_on_oob=True).cast(pl.Float64, strict=False)

    lines = (
        lines.with_columns(
            pl.col("raw_y", "violation", "width").forward_fill(),
            block=is_header.cum_sum().over("source"),
            last=pl.col("source").is_last_distinct(),
        )
        .filter(~is_header)
        .with_columns(
            evaluation=number(0).cast(pl.Int64, strict=False),
            f=number(pl.col("raw_y")),
            violation=number(pl.col("violation")),
            short=fields.list.len() < pl.col("width"),
        )
    )
    broken = pl.col("evaluation").is_null() | pl.col("f").is_null() | pl.col("short")
    bad = lines.filter((pl.col("block") == 0) | (broken & ~pl.col("last")))  # a kill cuts the last
    files.refuse_lines(bad, paths, "a header 'evaluations raw_y ...' or a row of its numbers")
    return lines.filter(~broken).select("source", "block", "evaluation", "f", "violation")


def _refuse_hidden_penalty(points: pl.DataFrame) -> None:
    """A row that beats a later best lost on a penalty which the log does not show."""
    gain = (pl.col("best") - pl.col("f")) * pl.when("maximize").then(-1).otherwise(1)
    beaten = gain.fill_nan(0) > 1e-9 * (1 + pl.col("best").abs())
    hidden = points.filter(
        beaten & ~pl.col("ours"),
        pl.col("evaluation") < pl.col("best_at"),
        pl.col("violation").is_null(),
    )
    if hidden.height:
        row = hidden.row(0, named=True)
        raise EvorefError(
            f"{row['file']}, run {row['block']}: evaluation {row['evaluation']} has a better raw_y "
            "than the run's best, so the problem has constraints or noise, and the log does not "
            "show which points count. Log it with "
            "additional_properties=[ioh.logger.property.VIOLATION], or give the results as a CSV."
        )


def _write(results: Results, folder: Path) -> list[str]:
    problems = {row["problem"]: row for row in results.problems.iter_rows(named=True)}
    if len(problems) > 2**16 - 2001:
        raise EvorefError("IOHprofiler cannot number so many problems. Export them as csv.")
    numbers = {name: number for number, name in enumerate(problems, 2001)}  # clear of ioh's own
    constrained = set(results.runs.filter(pl.col("violation") > 0)["problem"])
    traces = results.scan_traces().select(*CELL, "run", "evaluation", "f", "violation").collect()
    constrained |= set(traces.filter(pl.col("violation") > 0)["problem"])
    worst = pl.col("problem").replace_strict(
        {name: -math.inf if facts["maximize"] else math.inf for name, facts in problems.items()}
    )
    # Other tools take a running best of raw_y, so an infeasible point must not show its f there.
    shown = pl.when(pl.col("violation") <= 0).then("f").otherwise(worst)
    tail = pl.when(pl.col("problem").is_in(list(constrained))).then(
        pl.format(" {}", pl.col("violation").fill_null(math.inf))
    )
    values = pl.concat_str(shown, tail, ignore_nulls=True)
    steps = traces.group_by(*CELL, "run").agg(
        steps=pl.format("{} {}\n", "evaluation", values).str.join(),
        first=pl.col("evaluation").first(),
        last=pl.col("evaluation").last(),
    )
    runs = results.runs.join(steps, on=[*CELL, "run"], how="left", maintain_order="left")
    runs = runs.with_columns(y=shown, values=values, worst=worst)
    cells: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    for run in runs.iter_rows(named=True):
        cells[run["optimizer"], run["problem"]].append(run)
    for (optimizer, problem), cell in cells.items():
        _write_cell(
            folder / optimizer, problems[problem], numbers[problem], cell, problem in constrained
        )
    if untraced := runs.filter(pl.col("steps").is_null() & pl.col("f").is_not_null()).height:
        return [f"Runs with no trace, of which only the final value means anything: {untraced:,}."]
    return []


def _write_cell(
    folder: Path, facts: dict[str, Any], number: int, runs: list[dict[str, Any]], constrained: bool
) -> None:
    name, dim = facts["problem"], facts["dim"] or 0
    attributes = ["evaluations", "raw_y", *["violation"] * constrained]
    relative = f"data_f{number}/IOHprofiler_f{number}_DIM{dim}.dat"
    blocks, entries = [], []
    for run in runs:
        best_at = run["last"] or run["evaluations"] or 1
        total = max(best_at, run["evaluations"] or 0)
        blocks.append(" ".join(attributes) + "\n")
        if (run["first"] or best_at) > 1:  # iohinspector finds a run by its evaluation 1
            blocks.append(f"1 {run['worst']}{' inf' * constrained}\n")
        blocks.append(run["steps"] or f"{best_at} {run['values']}\n")
        if total > best_at:
            blocks.append(f"{total} {run['values']}\n")
        best = {"evals": best_at, "y": run["y"], "x": run["x"] or []}
        entries.append({"instance": 1, "evals": total, "best": best})
    index = {
        "version": __version__,
        "suite": "evoref",
        "function_id": number,
        "function_name": name,
        "maximization": facts["maximize"],
        "algorithm": {"name": folder.name, "info": ""},
        "attributes": attributes,
        "scenarios": [{"dimension": dim, "path": relative, "runs": entries}],
    }
    (folder / relative).parent.mkdir(parents=True)
    (folder / relative).write_text("".join(blocks), encoding="ascii")
    path = folder / f"IOHprofiler_f{number}_{file_safe(name)}.json"
    path.write_text(json.dumps(index, indent=1), encoding="ascii")


FORMAT = Format(
    claims=lambda path: path.name.startswith("IOHprofiler_") and path.suffix.lower() == ".json",
    read=_read,
    write=_write,
    folder=True,
    problem_names=lambda problems: stand_ins(problems["problem"], str.strip),
)
