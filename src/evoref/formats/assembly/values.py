"""Results and traces under the referee's ordering: feasible first, then f or the violation."""

from dataclasses import replace

import polars as pl

from evoref.formats.contract import POINTS, Found
from evoref.formats.messages import place
from evoref.results.schema import conform

_f, _violation = pl.col("f"), pl.col("violation")
_rescaled = (pl.col("offset") + pl.col("sign") * _f).fill_null(_f)


def traces(found: Found, rows: pl.DataFrame) -> pl.LazyFrame:
    """Each change of the result, for these rows of `found`. `local` is their `id` there."""
    assert found.points is not None
    points = conform(found.points().lazy(), POINTS, keep_others=False).rename({"id": "local"})
    facts = rows.lazy().select("local", "id", "maximize", "offset", "sign")
    points = points.join(facts, on="local", maintain_order="left").with_columns(f=_rescaled)
    if not found.improving:
        points = _improvements(points).collect().lazy()  # once, however often it is queried
    return points.select(POINTS.names())


def _improvements(points: pl.LazyFrame) -> pl.LazyFrame:
    cost = pl.when(_violation > 0).then(float("inf")).when("maximize").then(-_f).otherwise(_f)
    opens = pl.col("id").ne_missing(pl.col("id").shift())

    def falls(name: str) -> pl.Expr:
        return pl.col(name) < pl.col(name).shift()

    return (
        points.with_columns(_violation.fill_null(0.0))
        .filter(_f.is_finite(), _violation.is_finite())
        .with_columns(_violation.clip(lower_bound=0), pl.col("evaluation").clip(lower_bound=1))
        .with_columns(cost=cost, least=_violation)
        .sort("id", "evaluation", "least", "cost")
        .with_columns(pl.col("cost", "least").cum_min().over("id"))
        .filter(opens | falls("cost") | falls("least"))
    )


def with_results(rows: pl.DataFrame, sources: list[Found]) -> pl.DataFrame:
    """Values on their problem's scale, and the best point of the runs that only logged points."""
    rows = rows.with_columns(f=_rescaled)
    logs = rows.filter("from_points").partition_by("source", as_dict=True)
    if not logs:
        return rows
    ends = pl.concat(
        traces(sources[source], part)
        .group_by("id")
        .agg(
            _f.last(),
            _violation.last(),
            first_feasible=pl.col("evaluation").filter(_violation == 0).first(),
        )
        for (source,), part in logs.items()
    ).collect()
    rows = rows.with_columns(
        pl.when(~pl.col("from_points")).then(pl.col("f", "violation")).name.keep()
    )
    return rows.update(ends, on="id", maintain_order="left")


def complete(rows: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """`status`, `feasible` and `violation` for every run. A value that is not finite is none."""
    feasible = pl.col("feasible")
    has_result = _f.is_finite().fill_null(False) & _violation.is_not_nan().fill_null(True)
    unsized = has_result & feasible.eq_missing(False) & (_violation.fill_null(0) <= 0)
    unstated = (pl.col("n_constraints") > 0) & _violation.is_null() & feasible.is_null()
    lost = ~has_result & ~pl.col("exact")
    remarks = {
        "with no finite result, which lose to every run that has one": lost,
        "infeasible by an amount that is not given, which is taken as 1": unsized,
        "on constrained problems that give no violation, taken as feasible": has_result & unstated,
    }
    for remark, which in remarks.items():
        if (these := rows.select("file", "line").filter(rows.select(which).to_series())).height:
            first = place(these.row(0, named=True))
            notes.append(f"Runs {remark}: {these.height:,}. The first is in {first}.")
    violation = pl.when(feasible).then(0.0).when(unsized).then(1.0).otherwise(_violation)
    return rows.with_columns(
        f=pl.when(has_result).then(_f),
        violation=pl.when(has_result).then(violation.fill_null(0.0).clip(lower_bound=0)),
        status=pl.col("status").fill_null("ok"),
    ).with_columns(feasible=_violation.eq_missing(0))


def resolved(found: Found) -> Found:
    """`found` with a value for each run, as far as its own files tell."""
    rows = found.rows.with_columns(
        pl.col("from_points").fill_null(False),
        source=0,
        local="id",
        offset=pl.lit(None, pl.Float64),
        sign=1.0,
    )
    return replace(found, rows=with_results(rows, [found]))
