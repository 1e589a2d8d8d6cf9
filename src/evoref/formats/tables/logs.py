"""Tables that log a run's progress, in a row for each evaluation or generation."""

import polars as pl

from evoref.formats.contract import CELL, Found


def read(rows: pl.DataFrame, notes: list[str]) -> Found | None:
    """A run for each series of rows, or None if each row is a run of its own."""
    step = next((name for name in ("evaluations", "iteration") if name in rows.columns), None)
    if step is None or rows[step].has_nulls():
        return None
    same = [name for name in (*CELL, "dim", "run", "seed") if name in rows.columns]
    repeats = rows.height - rows.n_unique(same)
    if not repeats:
        return None
    count = pl.col(step).cast(pl.Float64, strict=False)
    if "run" in same or "seed" in same:
        if rows.n_unique([*same, step]) < rows.height - repeats // 2:
            return None  # the same runs listed again, which merging deals with
        if 3 * repeats < rows.height:
            return None  # a few runs given twice, with other values
        spans = rows.group_by(same).agg(wide=2 * count.min() <= count.max())["wide"]
        if spans.sum() * 2 < len(spans):
            return None  # batches with the same run numbers, whose runs took about as long
        rows = rows.with_row_index("id").with_columns(pl.col("id").first().over(same))
    else:
        rising = rows.select((count.diff() > 0).over(same).alias("rising"))["rising"]
        if repeats < 12 or rising.mean() < 0.9:  # type: ignore[operator]
            return None  # how long each run took
        start = pl.when(~rising.fill_null(False)).then(pl.int_range(pl.len()))
        rows = rows.with_columns(id=start).with_columns(pl.col("id").forward_fill().over(same))
    notes.append(f"{rows['file'][0]} logs each run's progress. A run's result is its best row.")
    violation = pl.col("violation") if "violation" in rows.columns else pl.lit(0.0)
    if "feasible" in rows.columns:
        unknown = pl.when(violation > 0).then(violation).otherwise(1.0)
        violation = pl.when("feasible").then(0.0).otherwise(unknown)
    counted = step == "evaluations"
    points = rows.select(
        "id", "f", violation=violation, evaluation=step if counted else pl.int_range(pl.len())
    )
    if counted:
        rows = rows.with_columns(pl.col(step).max().over("id"))
    runs = rows.unique("id", keep="first", maintain_order=True).drop("x", "feasible", strict=False)
    return Found(runs.with_columns(from_points=True, traced=counted), lambda: points)
