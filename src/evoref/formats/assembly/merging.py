"""Which rows are the same run. Copies count once, other runs are all kept, and none is changed."""

import polars as pl

from evoref.errors import EvorefError
from evoref.formats.contract import CELL
from evoref.formats.messages import place

_run, _seed = pl.col("run"), pl.col("seed")
_RUN = [*CELL, "run"]
_VALUE = ["f", "violation"]
_position = pl.int_range(1, pl.len() + 1)


def merge(rows: pl.DataFrame, renumber: bool, notes: list[str]) -> pl.DataFrame:
    """One row for each run, with a number of its own. `trace` is the `id` that has its points."""
    rows = rows.with_columns(numbered=_run.is_not_null(), trace=pl.when("traced").then("id"))
    if rows["run"].has_nulls():
        rows = rows.with_columns(_run.fill_null(_position.over(*CELL, "file")))
    seeds_may_repeat = rows["seed"].is_not_null().any() and rows["file"].n_unique() > 1
    if not seeds_may_repeat and rows.n_unique(_RUN) == rows.height:
        return _from_one(rows)
    rows = _without_copies(rows, renumber, notes)
    later = ~pl.struct(_RUN).is_first_distinct()
    if moved := rows.select(later.sum()).item():
        notes.append(f"Runs kept under a new number, as another run has theirs: {moved:,}.")
        fresh = _run.max().over(CELL) + pl.col("later").cum_sum().over(CELL)
        rows = rows.with_columns(later=later)
        rows = rows.with_columns(run=pl.when("later").then(fresh).otherwise(_run))
    return _from_one(rows)


def _from_one(rows: pl.DataFrame) -> pl.DataFrame:
    """Runs that are counted from 0 are counted from 1."""
    if rows["run"].min() != 0:
        return rows
    return rows.with_columns(_run + (_run.min().over(CELL) == 0))


def _without_copies(rows: pl.DataFrame, renumber: bool, notes: list[str]) -> pl.DataFrame:
    # A seed names a run if no other run of its file has it.
    telling = _seed.is_not_null() & (_run.n_unique().over(*CELL, "file", "seed") == 1)
    rows = rows.with_columns(telling=telling).with_columns(
        run=pl.when(~pl.col("telling"))
        .then(_run)
        .when("numbered")
        .then(_run.first().over(*CELL, "telling", "seed", *_VALUE))
        .otherwise(_run.first().over(*CELL, "telling", "seed")),
        identified=pl.col("telling") | pl.col("numbered"),
    )
    rows = _with_batches(rows)
    key = [*_RUN, "batch"]
    # A row with no seed is the seeded run with its number: of several, the one with its value.
    known = _seed.drop_nulls().first()
    rows = rows.with_columns(twin=pl.coalesce(_seed, known.over(*key, *_VALUE), known.over(key)))
    key.append("twin")
    same = [*key, *_VALUE]
    kept = rows.with_columns(pl.col("trace", "seed", "evaluations").drop_nulls().first().over(same))
    kept = kept.filter(pl.struct(same).is_first_distinct())
    if not renumber:
        _refuse_conflict(kept, key)
    if copies := rows.height - kept.height:
        notes.append(f"Copies of runs that are given more than once, left out: {copies:,}.")
    return kept


def _with_batches(rows: pl.DataFrame) -> pl.DataFrame:
    """A file's runs with neither number nor seed are new ones, unless another file has them all.

    They repeat the first file if they agree with it as far as both go, or else any equal file.
    """
    block = [*CELL, "file"]
    first = (
        pl.col("f", "violation", "evaluations")
        .sort_by(~pl.col("identified"), "id")
        .first()
        .over(_RUN)
    )
    rows = rows.with_columns(first.name.prefix("first_"))
    agrees = (
        pl.col("f").eq_missing(pl.col("first_f"))
        & pl.col("violation").eq_missing(pl.col("first_violation"))
        & (pl.col("evaluations") == pl.col("first_evaluations")).fill_null(True)
    )
    content = (pl.struct("run", *_VALUE, "evaluations").hash() // 2**24).sum().over(block)
    repeats = pl.col("identified") | agrees.all().over(block)
    return rows.with_columns(batch=pl.when(~repeats).then(content))


def _refuse_conflict(rows: pl.DataFrame, key: list[str]) -> None:
    twice = rows.filter(pl.struct(key).is_duplicated())
    if twice.height:
        pair = twice.join(
            twice.head(1), on=key, how="semi", nulls_equal=True, maintain_order="left"
        )
        a, b = pair.head(2).iter_rows(named=True)
        value = "f" if a["f"] != b["f"] else "violation"
        run = f"Run {a['run']}" if a["numbered"] else f"The run with seed {a['seed']}"
        raise EvorefError(
            f"{run} of {a['optimizer']!r} on {a['problem']!r} has two values: {value} is "
            f"{a[value]} in {place(a)}, but {b[value]} in {place(b)}. Correct one. If they are "
            "different runs, give --renumber; if a column or sheet tells them apart, name it with "
            "--column or --sheet."
        )


def pool(rows: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """Errors on several instances of a function become runs on one problem, as COCO has it."""
    several = pl.col("pool").is_not_null() & (pl.col("problem").n_unique().over("pool") > 1)
    if rows["pool"].is_null().all() or not rows.select(several.any()).item():
        return rows
    notes.append("A function's instances count as runs on one problem (or: --instances apart).")
    instance = pl.col("problem").str.extract(r"instance=([0-9]+)").cast(pl.Int64)
    rank = pl.struct(instance, _run).rank("ordinal").over("optimizer", "pool")
    return rows.with_columns(
        problem=pl.when(several).then("pool").otherwise("problem"),
        run=pl.when(several).then(rank).otherwise(_run),
    )
