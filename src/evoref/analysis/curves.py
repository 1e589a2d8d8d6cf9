"""Runtime profiles and convergence: what the traces show at a grid of evaluation counts."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evoref.analysis import traces
from evoref.analysis.ordering import (
    CELL,
    FEASIBLE,
    NO_RESULT,
    ORDER,
    SLACK,
    common_problems,
    groups,
    in_given_order,
)
from evoref.errors import unknown
from evoref.results.tables import Results

TARGETS = 10.0 ** (-16 * np.arange(1000, -1, -1) / 1000)  # as shares of the way, hardest first
POINTS_A_DECADE = 30
RUN_CHOICES = ("pointwise", "median", "best")
_CHUNK = 20_000  # runs whose targets are counted at once
_MEASURES = ["share", "error", "lower", "upper", "violation"]
_TABLE = {
    **dict.fromkeys(CELL, pl.String),
    "evaluation": pl.Int64,
    **dict.fromkeys(_MEASURES, pl.Float64),
}


def with_optima(runs: pl.DataFrame) -> pl.DataFrame:
    """Ordered runs with the `optimum` that errors are measured from, and whether it is `found`.

    It is f*. The best feasible value found stands in where f* is unknown, or is beaten and was
    never proven.
    """
    best = pl.when(pl.col("tier") == FEASIBLE).then("value").min().over("problem")
    status = pl.col("f_star_status").fill_null("")
    beaten = (best < pl.col("sign") * pl.col("f_star") - SLACK) & (status != "proven")
    found = (pl.col("f_star").is_null() | (status == "infeasible") | beaten) & best.is_not_null()
    return runs.with_columns(
        optimum=pl.when(found).then(pl.col("sign") * best).otherwise("f_star"), found=found
    )


class Curves:
    """`table` has a row for each optimiser, problem and evaluation count of the grid.

    `share` is the share of (run, target) pairs reached. `error` and `violation` are those of the
    `run`: the median at each point, with the quartiles `lower` and `upper`; or the run that ends
    as the median, or as the best. `facts` holds each problem's facts, and
    `incomplete` says that some runs have no trace.
    """

    def __init__(self, results: Results, runs: pl.DataFrame, run: str = "pointwise") -> None:
        if run not in RUN_CHOICES:
            raise unknown("choice of run", run, RUN_CHOICES)
        self.runs, self.run = with_optima(runs), run
        members = self.runs.drop("x", "message", strict=False).partition_by("problem", as_dict=True)
        self.facts = {name: table.row(0, named=True) for (name,), table in members.items()}
        self.incomplete = False
        parts = [pl.DataFrame(schema=_TABLE)]
        for problem, rows in traces.by_problem(results, list(self.facts)):
            facts = self.facts[problem]
            optimum = np.nan if facts["optimum"] is None else facts["optimum"]
            rows = rows.select(
                "optimizer",
                "run",
                "evaluation",
                error=(facts["sign"] * (pl.col("f") - optimum)).fill_null(np.nan),
                violation=pl.when(traces.IS_FEASIBLE)
                .then(0.0)
                .when(pl.col("violation") > 0)
                .then("violation")
                .otherwise(np.inf),
            )
            span, facts["sampled"] = _span(rows, facts)
            end = facts["budget"] or max(
                rows["evaluation"].to_numpy().max(),
                members[problem,]["evaluations"].fill_null(0).to_numpy().max(),
            )
            parts += self._cells(rows, members[problem,], _grid(end), span)
        self.table = in_given_order(pl.concat(parts), runs, "problem", "optimizer")
        self.incomplete |= self.table["problem"].n_unique() < len(self.facts)

    def traced(self, problems: Iterable[str], optimizers: Iterable[str]) -> list[str]:
        """Those of `problems` on which one of these optimisers has a curve."""
        theirs = self.table.filter(pl.col("optimizer").is_in(list(optimizers)))
        return list(filter(set(theirs["problem"].unique()).__contains__, problems))

    def overall(self) -> pl.DataFrame:
        """Each optimiser's mean share over the problems that all of its group have traces for.

        Beyond a problem's budget, its share stays as it was.
        """
        parts = []
        for name, members in groups(self.runs.select("group", *CELL).unique(maintain_order=True)):
            table = common_problems(self.table.join(members, on=CELL, how="semi"))
            gains = (
                table.group_by(CELL)
                .agg("evaluation", gain=pl.col("share") - pl.col("share").shift(fill_value=0.0))
                .explode("evaluation", "gain")
                .group_by("optimizer", "evaluation")
                .agg(pl.col("gain").sum())
            )
            share = pl.col("gain").cum_sum().over("optimizer") / table["problem"].n_unique()
            parts.append(
                gains.sort("evaluation").select(
                    "optimizer", "evaluation", share=share.clip(0, 1), group=pl.lit(name)
                )
            )
        return in_given_order(pl.concat(parts), self.runs, "group", "optimizer")

    def _cells(
        self, rows: pl.DataFrame, runs: pl.DataFrame, grid: NDArray[np.int64], span: float
    ) -> Iterator[pl.DataFrame]:
        paths = rows.partition_by("optimizer", as_dict=True)
        for key, cell in runs.sort(*ORDER, "run").partition_by("optimizer", as_dict=True).items():
            path = paths.get(key, rows.clear())
            # A run with a result but no trace says nothing about time. One with neither misses.
            known = pl.col("run").is_in(path["run"].unique().implode()) | (
                pl.col("tier") == NO_RESULT
            )
            numbers = cell.filter(known)["run"].to_numpy()
            if len(numbers) < len(cell):
                self.incomplete = True
                if key not in paths:
                    continue
            error, violation = _sample(path, numbers, grid)
            counted = np.where((violation == 0) & ~np.isnan(error), error, np.inf)
            curves = self._convergence(error, violation, counted)
            values = [_share(counted, span), *curves]
            yield pl.DataFrame(
                {"optimizer": key[0], "problem": cell["problem"][0], "evaluation": grid}
                | {
                    name: pl.Series(np.where(np.isfinite(v), v, np.nan), nan_to_null=True)
                    for name, v in zip(_MEASURES, values, strict=True)
                }
            )

    def _convergence(self, error: Any, violation: Any, counted: Any) -> list[Any]:
        """Error, its quartiles and violation. The rows are runs, in the order of their results."""
        n = len(error)
        if self.run == "pointwise":
            quartiles = np.sort(counted, axis=0)[[n // 2, (n - 1) // 4, n - 1 - (n - 1) // 4]]
            return [*quartiles, np.sort(violation, axis=0)[n // 2]]
        no_band = np.full(error.shape[1], np.nan)
        if self.run == "median":
            shown = (violation[n // 2] == 0) | (error[n // 2] > 0)
            return [np.where(shown, error[n // 2], np.nan), no_band, no_band, violation[n // 2]]
        return [counted[0], no_band, no_band, violation[0]]


def _grid(end: int) -> NDArray[np.int64]:
    """Log-spaced counts, the same on every problem up to its end."""
    steps = np.arange(POINTS_A_DECADE * np.log10(max(end, 1))) / POINTS_A_DECADE
    return np.unique(np.append(np.rint(10**steps), end).astype(np.int64))


def _span(rows: pl.DataFrame, facts: dict[str, Any]) -> tuple[float, bool]:
    """The error of the easiest target, and whether that is the uniform sample's."""
    if None not in (facts["typical"], facts["optimum"]):
        span = facts["sign"] * (facts["typical"] - facts["optimum"])
        if 0 < span < np.inf:
            return span, True
    firsts = rows.filter(violation=0).group_by("optimizer", "run").agg(pl.col("error").first())
    errors = firsts["error"].to_numpy()
    errors = errors[errors > 0]
    return (float(np.median(errors)) if len(errors) else 0.0), False


def _sample(
    path: pl.DataFrame, runs: NDArray[np.int64], grid: NDArray[np.int64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The error and violation of these runs (rows) at each count (columns): the last row so far."""
    order = np.argsort(runs)
    run = path["run"].to_numpy()
    row = order[np.searchsorted(runs, run, sorter=order).clip(max=len(runs) - 1)]
    column = np.searchsorted(grid, path["evaluation"].to_numpy())
    kept = np.flatnonzero((runs[row] == run) & (column < len(grid)))
    latest = np.full((len(runs), len(grid)), -1, np.int32)
    np.maximum.at(latest.reshape(-1), row[kept] * len(grid) + column[kept], kept.astype(np.int32))
    np.maximum.accumulate(latest, axis=1, out=latest)
    error = np.append(path["error"].to_numpy(), np.nan)  # at −1: nothing is found yet
    violation = np.append(path["violation"].to_numpy(), np.inf)
    return error[latest], violation[latest]


def _share(errors: NDArray[np.float64], span: float) -> NDArray[np.float64]:
    missed = np.zeros(errors.shape[1])
    for start in range(0, len(errors), _CHUNK):
        best = np.minimum.accumulate(errors[start : start + _CHUNK], axis=1)
        missed += np.searchsorted(span * TARGETS, best).sum(axis=0)
    return 1 - missed / (len(errors) * len(TARGETS))
