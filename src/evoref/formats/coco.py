"""COCO: an `.info` index for each function, and `.dat` and `.tdat` files for each dimension."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from evoref.errors import EvorefError
from evoref.formats import files, indexed
from evoref.formats.contract import Format, Found
from evoref.formats.options import Options

_SETTING = re.compile(r"\b(\w{1,40}) = ('[^']*'|[^,]*)")
_ENTRY = re.compile(r"([0-9]{1,9}):([0-9]{1,15})\|\S+")
_RUNS = {
    "optimizer": pl.String,
    "problem": pl.String,
    "pool": pl.String,
    "dim": pl.Int64,
    "constrained": pl.Boolean,
    "evaluations": pl.Int64,
    "file": pl.String,
    "source": pl.Int64,
    "block": pl.UInt32,
}


def _read(paths: list[Path], options: Options) -> list[Found]:
    blocks: Counter[Path] = Counter()
    sources: dict[Path, int] = {}
    records = []
    for path in paths:
        for dat, record in _entries(path, options):
            blocks[dat] += 1
            records.append((*record, str(dat), sources.setdefault(dat, len(sources)), blocks[dat]))
    if not records:
        raise EvorefError(f"{paths[0]} lists no finished runs, so it is no whole COCO index.")
    runs = pl.DataFrame(records, _RUNS, orient="row").with_row_index("id")
    data = [*sources, *(p for dat in sources if (p := dat.with_suffix(".tdat")).exists())]
    logged = pl.concat(_logged(lines, data) for lines in files.lines(data, options.encoding))
    owners = pl.Series([sources[path.with_suffix(".dat")] for path in data])  # of a .tdat, its .dat
    logged = logged.with_columns(
        source=owners[logged["source"]], timed=pl.col("source") >= len(sources)
    )
    notes: list[str] = []
    points = _points(indexed.with_runs(logged, runs, data, notes))
    notes.append("COCO logs errors, so each optimum is 0. Evaluations are those of the objective.")
    if runs["constrained"].any():
        notes.append(
            "COCO logs a point when its error plus its violation improves. A run's result is its "
            "best feasible logged point, or COCO's closing value where that follows such a point."
        )
    rows = runs.with_columns(is_error=True, maximize=False, from_points=True, traced=True)
    return [Found(rows, lambda: points, notes=notes)]


def _entries(path: Path, options: Options) -> Iterator[tuple[Path, tuple[object, ...]]]:
    """Each run that an index lists, with its data file."""
    settings: dict[str, str] = {}
    for number, line in enumerate(files.read_text(path, options.encoding).split("\n"), 1):
        if not line.strip() or line.startswith("%"):
            continue
        if "algId" in line:
            settings = {key: value.strip("' ") for key, value in _SETTING.findall(line)}
            continue
        suite = settings.get("suite", "bbob")
        if "biobj" in suite or "indicator" in line:
            raise EvorefError(f"{path} has two objectives. evoref compares on a single one.")
        function, dim = settings.get("funcId", ""), settings.get("DIM", "")
        data = None
        for item in filter(None, map(str.strip, line.split(","))):
            entry = _ENTRY.fullmatch(item)
            if Path(item).suffix == ".dat":
                data = indexed.data_file(path, item)
            elif entry and data and function and re.fullmatch("[0-9]{1,9}", dim):
                stem = f"{suite}/f{function}(dim={dim}, instance="
                label = settings.get("algId") or path.resolve().parent.name
                names = (label, f"{stem}{entry[1]})", f"{stem}pooled)")
                yield data, (*names, int(dim), "constrained" in suite, int(entry[2]))
            elif not (data and item.isdecimal()):  # a kill leaves just the instance
                raise EvorefError(
                    f"{path}, line {number}: expected a line with funcId, DIM and algId, then a "
                    f"data file and entries such as 1:80|1.6e-03, not {item[:80]!r}."
                )


def _logged(lines: pl.DataFrame, paths: list[Path]) -> pl.DataFrame:
    text, field = pl.col("text"), pl.col("fields").list
    opens = text.str.starts_with("%")

    def number(at: int) -> pl.Expr:
        return field.get(at, null_on_oob=True).cast(pl.Float64, strict=False)

    lines = (
        lines.with_columns(
            block=opens.cum_sum().over("source"),
            f_opt=pl.when(opens).then(text.str.extract(r"Fopt \(([^)]*)\)").fill_null("")),
            last=pl.col("source").is_last_distinct(),
        )
        .with_columns(pl.col("f_opt").forward_fill().cast(pl.Float64, strict=False))
        .filter(~opens)
        .with_columns(fields=text.str.extract_all(r"\S+"))
        .with_columns(
            evaluation=number(0).cast(pl.Int64, strict=False),
            best=number(2),
            measured=number(3),
            digits=field.get(4, null_on_oob=True).str.extract("^([0-9]+)$"),
        )
    )
    broken = pl.col("evaluation").is_null() | pl.col("best").is_null()
    bad = lines.filter((pl.col("block") == 0) | (broken & ~pl.col("last")))  # a kill cuts the last
    files.refuse_lines(bad, paths, "a header that starts with %, or a row of three numbers or more")
    return lines.filter(~broken).drop("text", "fields")


def _points(rows: pl.DataFrame) -> pl.DataFrame:
    """Errors and violations. With constraints, `best` is the least max(f - f*, 0) + Σ g⁺ so far."""
    best, digits = pl.col("best"), pl.col("digits")
    error = pl.col("measured") - pl.col("f_opt")
    excess = best - error.clip(lower_bound=0)
    resolution = 1e-9 * (pl.col("measured").abs() + best.abs())  # both have ten digits
    agrees = excess.abs() <= resolution
    satisfied = digits.str.strip_chars("0") == ""
    # The closing row repeats `best` with no word on feasibility. It counts if the last best did.
    closes = digits.is_null()
    feasible = satisfied.forward_fill().over("id", "timed").fill_null(False)
    # A row of the .tdat file, unlike one of the .dat file, need not be the point that gave `best`.
    usable = ~pl.col("constrained") | pl.when("timed").then(satisfied).otherwise(~closes | feasible)
    plain = ~pl.col("constrained") | closes | (satisfied & agrees)
    return rows.filter(usable).select(
        "id",
        "evaluation",
        f=pl.when(plain).then(best).otherwise(error),
        violation=pl.when(plain | satisfied)
        .then(0.0)
        .otherwise(pl.max_horizontal(excess, resolution)),
    )


FORMAT = Format(claims=lambda path: path.suffix.lower() == ".info", read=_read, folder=True)
