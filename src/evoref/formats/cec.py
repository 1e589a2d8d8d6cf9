"""CEC competition matrices: a file for each problem, a row a checkpoint and a column a run."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evoref.errors import EvorefError
from evoref.formats import files
from evoref.formats.contract import CELL, Format, Found, with_facts
from evoref.formats.options import Options
from evoref.results.tables import Results

Matrix = NDArray[np.float64]

_BOUND = re.compile(r"(.+)_f?([0-9]{1,5})_d?([0-9]{1,6})d?\.(?:txt|dat|csv)", re.I)
# Entries write DE_RC01_F.txt, DE_RC1__F.txt, DE_RC01_F-suffix.txt and DE1_F.txt.
_CONSTRAINED = re.compile(r"(.+?)(_RC|_?)([0-9]{1,5})_+(F|CV)((?:-[^.]*)?\.(?:txt|dat|csv))", re.I)
_DIMS = {2, 5, 10, 15, 20, 30, 50, 100}
_PERCENT_2017 = np.array([1, 2, 3, 5, *range(10, 101, 10)])
_PERCENT_2020 = np.arange(10, 101, 10)
_BUDGETS_2022 = {10: 200_000, 20: 1_000_000}
_HEIGHTS = (10, 11, 14, 16, 17)  # of CEC 2020 constrained, 2013, 2014 and 2017, 2020 and 2021, 2022


def _claims(path: Path) -> bool:
    if not ((m := _CONSTRAINED.fullmatch(path.name)) or _BOUND.fullmatch(path.name)):
        return False
    if m and m[2].upper() != "_RC":  # then only the pair tells it from any other file
        pair = (path.with_name(path.name[: m.start(4)] + kind + m[5]) for kind in ("F", "CV"))
        return all(file.exists() for file in pair)
    if path.suffix.lower() != ".csv":
        return True
    files.check_size(path)
    with path.open("rb") as file:  # results_1_10.csv may be an ordinary table
        first = re.split(rb"[,;\s]+", file.readline(2**16).strip())
    return len(first) > 20 or not re.search(b"[a-df-zA-DF-Z]", b"".join(first))


def _read(paths: list[Path], options: Options) -> list[Found]:
    bound: dict[str, list[tuple[Path, int, int]]] = defaultdict(list)
    pairs: dict[tuple[Path, str, str, str], dict[str, Path]] = defaultdict(dict)
    for path in paths:
        if m := _CONSTRAINED.fullmatch(path.name):
            pairs[path.parent, m[5].lower(), m[1], f"RC{int(m[3]):02}"][m[4].upper()] = path
        elif m := _BOUND.fullmatch(path.name):
            bound[m[1]].append((path, int(m[2]), int(m[3])))
        else:
            raise EvorefError(f"{path} is not named like DE_1_10.txt or DE_RC01_F.txt.")
    reader = _Reader(options)
    for optimizer, entries in bound.items():
        _, firsts, seconds = map(set, zip(*entries, strict=True))
        swapped = firsts <= _DIMS and not seconds <= _DIMS and len(seconds) > len(firsts)
        if swapped:
            reader.notes.append(f"The files of {optimizer} name the dimension before the function.")
        for path, *numbers in entries:
            reader.errors(path, optimizer, *(numbers[::-1] if swapped else numbers))
    for (_, _, optimizer, problem), pair in pairs.items():
        if len(pair) < 2:
            raise EvorefError(
                f"{next(iter(pair.values()))} needs both its _F and its _CV file, to tell which "
                "runs are feasible. Give the folder that holds both."
            )
        reader.constrained(pair, optimizer, problem)
    points = pl.concat(reader.points)
    rows = pl.DataFrame(reader.rows, infer_schema_length=None)
    return [Found(rows, lambda: points, notes=list(dict.fromkeys(reader.notes)))]


class _Reader:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.rows: list[dict[str, object]] = []
        self.points: list[pl.DataFrame] = []
        self.notes: list[str] = []

    def errors(self, path: Path, optimizer: str, function: int, dim: int) -> None:
        f, budget, at, used = _matrix(path, self.options), self.options.budget, None, None
        if len(f) == 14 and dim:
            budget = budget or 10_000 * dim
            at = budget * _PERCENT_2017 // 100
        elif len(f) == 17:  # the last row is the count of evaluations
            f, used, budget = f[:-1], f[-1], budget or _BUDGETS_2022.get(dim)
            if not ((used >= 1) & (used < 2**62) & (used == np.floor(used))).all():
                raise EvorefError(f"{path}: row 17 must hold each run's count of evaluations.")
            if budget and dim:
                at = np.floor(dim ** (np.arange(16) / 5 - 3) * budget + 1e-6)
        if at is not None and not self.options.budget:
            self.notes.append("CEC matrices are taken to have the competition's own budget.")
        self.notes.append("CEC matrices hold errors, so each optimum is 0 (or: --values raw).")
        names = {"optimizer": optimizer, "problem": f"F{function}(dim={dim})", "file": str(path)}
        facts = {"is_error": self.options.values != "raw", "dim": dim or None, "budget": budget}
        self._add(names | facts, f, np.zeros_like(f), at, used)

    def constrained(self, pair: dict[str, Path], optimizer: str, problem: str) -> None:
        f, violation = _matrix(pair["F"], self.options), _matrix(pair["CV"], self.options)
        if f.shape != violation.shape:
            raise EvorefError(f"{pair['F']} and {pair['CV']} differ in their rows or columns.")
        budget = self.options.budget
        at = budget * _PERCENT_2020 // 100 if budget and len(f) == 10 else None
        self.notes.append("Violations in CEC matrices are means over the constraints, not sums.")
        names = {"optimizer": optimizer, "problem": problem, "file": str(pair["F"])}
        self._add(names, f, violation, at)

    def _add(
        self,
        shared: dict[str, Any],
        f: Matrix,
        violation: Matrix,
        at: NDArray[np.generic] | None,
        used: Matrix | None = None,
    ) -> None:
        """A run for each column. `at` is each row's evaluation, and `used` each run's last."""
        ids = len(self.rows) + np.arange(f.shape[1])
        for run in range(f.shape[1]):
            final = {"f": float(f[-1, run]), "violation": float(violation[-1, run])}
            evaluations = None if used is None else int(used[run])
            self.rows.append(
                shared
                | final
                | {"run": run + 1, "evaluations": evaluations, "traced": at is not None}
            )
        if at is None:
            self.notes.append("Where the checkpoints are not known, only the last row is read.")
            at, f, violation = np.zeros(0), f[:0], violation[:0]
        when = np.minimum(at[:, None], np.full(f.shape, np.inf) if used is None else used)
        columns = {"id": np.tile(ids, len(f)), "evaluation": when.clip(1).astype(np.int64)}
        columns |= {"f": f, "violation": violation}
        self.points.append(pl.DataFrame({name: values.ravel() for name, values in columns.items()}))


def _matrix(path: Path, options: Options) -> Matrix:
    """The numbers, without a header row or a column of labels, and with a run in each column."""
    text = files.read_text(path, options.encoding)
    # Commas separate numbers, unless something else does.
    commas_are_decimal = "." not in text and re.search(r"[0-9][ \t;]+[-+]?[0-9]", text)
    text = text.replace(",", "." if commas_are_decimal else ";")
    text = re.sub(r"(?m)^[^;\n]*+(?=;)", lambda m: _one_word(m[0]), text).replace(";", " ")
    lines = [(n, words) for n, line in enumerate(text.split("\n"), 1) if (words := line.split())]
    if lines and not all(map(_is_number, lines[0][1])):
        header, lines = lines[0][1], lines[1:]
        labels = [words[0] for _, words in lines]
        rising = all(map(_is_number, labels)) and (np.diff(np.array(labels, float)) > 0).all()
        if rising or not any(map(_is_number, labels)):
            lines = [(n, words[1:]) for n, words in lines]
        elif all(map(_is_number, header[1:])) and len(header) > 1:
            raise EvorefError(f"{path}, line 1: {header[0][:80]!r} is not a number.")
    for number, words in lines:
        if len(words) != len(lines[0][1]) or not all(map(_is_number, words)):
            raise EvorefError(
                f"{path}, line {number}: expected {len(lines[0][1])} numbers, one for each run, "
                f"not {' '.join(words)[:80]!r}."
            )
    matrix = np.array([words for _, words in lines], float, ndmin=2)
    if len(matrix) not in _HEIGHTS:
        matrix = matrix.T
    if len(matrix) not in _HEIGHTS or not matrix.size:
        raise EvorefError(
            f"{path} has {len(lines)} rows, but a CEC matrix has one for each checkpoint: 10, 11, "
            "14, 16 or 17. If it is a table with a header, give --from csv."
        )
    return matrix


def _one_word(cell: str) -> str:
    """A row's label may hold spaces, as in "Error at FEs = 1000"."""
    return cell if all(map(_is_number, cell.split())) else "_".join(cell.split())


def _is_number(word: str) -> bool:
    return bool(
        re.fullmatch(r"[-+]?(([0-9]++\.?[0-9]*+|\.[0-9]++)(e[-+]?[0-9]++)?|inf|nan)", word, re.I)
    )


def _problem_names(problems: pl.DataFrame) -> list[str]:
    """Errors need an optimum and no constraints. The rest take the layout of CEC 2020."""
    own = problems["problem"].str.extract(r"(?i)(?:^|/)[a-z]{1,2}0*([1-9][0-9]{0,3})(?:\(|$)")
    dims = problems["dim"].fill_null(0)
    plain = problems["f_star"].is_not_null() & (problems["n_constraints"].fill_null(0) == 0)
    for numbers in (own.cast(pl.Int64).to_list(), range(1, problems.height + 1)):
        names = [
            f"F{number}(dim={dim})" if is_plain else f"RC{number or 0:02}"
            for number, dim, is_plain in zip(numbers, dims, plain, strict=True)
        ]
        if None not in numbers and len(set(names)) == len(names):
            break
    return names


def _write(results: Results, folder: Path) -> list[str]:
    folder.mkdir()
    key = [*CELL, "run"]
    runs = with_facts(results)
    is_plain = pl.col("problem").str.starts_with("F")
    percent = pl.when(is_plain).then(_PERCENT_2017.tolist()).otherwise(_PERCENT_2020.tolist())
    budget = pl.col("budget").fill_null(pl.col("evaluations").max().over("problem"))
    marks = (
        runs.select(
            *key, "f_star", "maximize", budget, percent=percent, end="f", end_violation="violation"
        )
        .explode("percent")
        .with_columns(evaluation=(pl.col("budget") * pl.col("percent") // 100).fill_null(0))
        .sort("evaluation")
    )
    traces = results.scan_traces().select(*key, "evaluation", "f", "violation").collect()
    marks = marks.join_asof(
        traces.sort("evaluation"), on="evaluation", by=key, check_sortedness=False
    )
    at_end = pl.col("percent") == 100
    f = pl.when(at_end).then("end").otherwise("f")
    violation = pl.when(at_end).then("end_violation").otherwise("violation")
    error = (f - pl.col("f_star")) * pl.when("maximize").then(-1).otherwise(1)
    value = pl.when(~is_plain).then(f).when(violation <= 0).then(error)
    rows = (
        marks.sort("percent", "run")
        .with_columns(F=value, CV=violation)
        .group_by(*CELL, "percent", maintain_order=True)
        .agg(pl.col("F", "CV").cast(pl.String).fill_null("Inf").str.join(" "))
    )
    matrices = rows.group_by(CELL).agg(pl.col("F", "CV").str.join("\n"))
    for optimizer, problem, values, violations in matrices.iter_rows():
        texts = {f"{problem}_F": values, f"{problem}_CV": violations}
        if m := re.fullmatch(r"F(\d+)\(dim=(\d+)\)", problem):
            texts = {f"{m[1]}_{m[2]}": values}
        for name, text in texts.items():
            (folder / f"{optimizer}_{name}.txt").write_text(f"{text}\n", encoding="ascii")
    notes = []
    if marks.filter(value.is_null()).height:
        notes.append("A checkpoint with no known result is written as Inf.")
    if runs.filter(~is_plain & pl.col("maximize")).height:
        notes.append("CEC files do not say that larger is better. Tell the tool that reads them.")
    if runs.filter(pl.col("violation") > 0).height:
        notes.append("The _CV files hold each violation as evoref has it: a sum, not a mean.")
    return notes


FORMAT = Format(claims=_claims, read=_read, write=_write, folder=True, problem_names=_problem_names)
