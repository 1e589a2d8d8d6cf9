"""Runtime profiles and convergence: what the traces show at a grid of evaluation counts."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from evoref.analysis import traces
from evoref.analysis.ordering import (
    CELL,
    FEASIBLE,
    IS_FEASIBLE,
    ORDER,
    SLACK,
    common_problems,
    groups,
    in_given_order,
)
from evoref.errors import unknown
from evoref.results.tables import Results

Floats = NDArray[np.float64]

TARGETS = 10.0 ** (-16 * np.arange(1000, -1, -1) / 1000)  # errors, as shares of the easiest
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
    as the median, or as the best.

    `found` holds the problems on which the best value found stands in for the optimum, and
    `unsampled` those whose targets start from the runs' first values, not from a uniform sample.
    `incomplete` says that some runs have no trace.
    """

    def __init__(self, results: Results, runs: pl.DataFrame, run: str = "pointwise") -> None:
        if run not in RUN_CHOICES:
            raise unknown("choice of run", run, RUN_CHOICES)
        self.runs, self.run = with_optima(runs), run
        members = self.runs.drop("x", "message", strict=False).partition_by("problem", as_dict=True)
        self.facts = {name: table.row(0, named=True) for (name,), table in members.items()}
        self.found = {problem for problem, facts in self.facts.items() if facts["found"]}
        self.unsampled: set[str] = set()
        parts, shown = [pl.DataFrame(schema=_TABLE)], 0
        for problem, rows in traces.by_problem(results, list(self.facts)):
            facts = self.facts[problem]
            rows = _as_errors(rows, facts)
            if (span := _span_of_sample(facts)) is None:
                self.unsampled.add(problem)
                span = _span_of_first_values(rows)
            end = facts["budget"] or max(
                rows["evaluation"].to_numpy().max(),
                members[problem,]["evaluations"].fill_null(0).to_numpy().max(),
            )
            known = traces.known_over_time(members[problem,], rows)
            parts += self._cells(rows, known, _grid(end), span)
            shown += len(known)
        self.table = in_given_order(pl.concat(parts), runs, "problem", "optimizer")
        self.incomplete = shown < len(runs)

    def traced(self, problems: Iterable[str], optimizers: Iterable[str]) -> list[str]:
        """Those of `problems` on which one of these optimisers has a curve."""
        theirs = self.table.filter(pl.col("optimizer").is_in(list(optimizers)))
        with_curve = set(theirs["problem"].unique())
        return [problem for problem in problems if problem in with_curve]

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
        """The curves of each optimiser on one problem."""
        paths = rows.partition_by("optimizer", as_dict=True)
        best_first = runs.sort(*ORDER, "violation", "run")
        for key, cell in best_first.partition_by("optimizer", as_dict=True).items():
            error, violation = _sample(paths.get(key, rows.clear()), cell["run"].to_numpy(), grid)
            feasible_error = np.where((violation == 0) & ~np.isnan(error), error, np.inf)
            curves = dict.fromkeys(_MEASURES, np.full(len(grid), np.nan))
            curves |= self._convergence(error, feasible_error, violation)
            curves["share"] = _share(feasible_error, span)
            yield pl.DataFrame(
                {"optimizer": key[0], "problem": cell["problem"][0], "evaluation": grid}
                | {
                    name: pl.Series(np.where(np.isfinite(curve), curve, np.nan), nan_to_null=True)
                    for name, curve in curves.items()
                }
            )

    def _convergence(
        self, error: Floats, feasible_error: Floats, violation: Floats
    ) -> dict[str, Floats]:
        """The rows are runs, the best first. `feasible_error` is infinite until one is feasible."""
        middle = len(error) // 2
        if self.run == "best":
            return {"error": feasible_error[0], "violation": violation[0]}
        if self.run == "median":
            shown = (violation[middle] == 0) | (error[middle] > 0)
            return {"error": np.where(shown, error[middle], np.nan), "violation": violation[middle]}
        errors, violations = np.sort(feasible_error, axis=0), np.sort(violation, axis=0)
        # As in `median_results`: between a feasible and an infeasible run, the worse counts.
        both_infeasible = violations[(len(error) - 1) // 2] > 0
        return {
            "lower": _quantile(errors, 0.25),
            "error": _quantile(errors, 0.5),
            "upper": _quantile(errors, 0.75),
            "violation": np.where(both_infeasible, _quantile(violations, 0.5), violations[middle]),
        }


def _quantile(ascending: Floats, q: float) -> Floats:
    """Of each sorted column. `np.quantile` gives NaN for a finite value beside an infinite one."""
    weight, low = math.modf(q * (len(ascending) - 1))
    below = ascending[int(low)]
    return (1 - weight) * below + weight * ascending[int(low) + 1] if weight else below


def _as_errors(rows: pl.DataFrame, facts: dict[str, Any]) -> pl.DataFrame:
    """A problem's traces without nulls: an unknown `error` is NaN, and `violation` is 0 only where
    the result is feasible."""
    optimum = np.nan if facts["optimum"] is None else facts["optimum"]
    return rows.select(
        "optimizer",
        "run",
        "evaluation",
        error=(facts["sign"] * (pl.col("f") - optimum)).fill_null(np.nan),
        violation=pl.when(IS_FEASIBLE)
        .then(0.0)
        .when(pl.col("violation") > 0)
        .then("violation")
        .otherwise(np.inf),
    )


def _grid(end: int) -> NDArray[np.int64]:
    """Log-spaced counts, the same on every problem up to its end."""
    steps = np.arange(POINTS_A_DECADE * np.log10(max(end, 1))) / POINTS_A_DECADE
    return np.unique(np.append(np.rint(10**steps), end).astype(np.int64))


def _span_of_sample(facts: dict[str, Any]) -> float | None:
    """The error of the easiest target: that of the uniform sample's median, if it is positive."""
    if None in (facts["typical"], facts["optimum"]):
        return None
    span = facts["sign"] * (facts["typical"] - facts["optimum"])
    return span if 0 < span < np.inf else None


def _span_of_first_values(rows: pl.DataFrame) -> float:
    """The median error of the runs' first feasible results."""
    firsts = rows.filter(violation=0).group_by("optimizer", "run").agg(pl.col("error").first())
    errors = firsts["error"].to_numpy()
    errors = errors[errors > 0]
    return float(np.median(errors)) if len(errors) else 0.0


def _sample(
    path: pl.DataFrame, runs: NDArray[np.int64], grid: NDArray[np.int64]
) -> tuple[Floats, Floats]:
    """The error and violation of these runs (rows) at each count (columns): the last row so far."""
    # Each step of `path` falls in a row and a column; the latest step of each is carried rightward.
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


def _share(errors: Floats, span: float) -> Floats:
    """The share of targets that the runs (rows) have reached at each count (columns)."""
    missed = np.zeros(errors.shape[1])
    for start in range(0, len(errors), _CHUNK):
        best = np.minimum.accumulate(errors[start : start + _CHUNK], axis=1)
        missed += np.searchsorted(span * TARGETS, best).sum(axis=0)
    return 1 - missed / (len(errors) * len(TARGETS))
