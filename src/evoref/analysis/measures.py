"""The performance measures of Kusakci and Can's survey, and the expected running time."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import polars as pl

from evoref.analysis import traces
from evoref.analysis.arguments import need_single_runs, number, problem_named
from evoref.analysis.ordering import (
    CELL,
    FEASIBLE,
    IS_FEASIBLE,
    NO_RESULT,
    distinct,
    in_given_order,
    ordered,
)
from evoref.results.schema import RUN_KEY
from evoref.results.tables import Results

TOLERANCE = 1e-4  # of CEC2006
Target: TypeAlias = float | Mapping[str, float] | None


class Success(NamedTuple):
    """What counts as success: the options of `measures`."""

    tolerance: float
    relative: bool
    target: Target

    def __str__(self) -> str:
        goal = "the optimum" if self.target is None else f"the target {self.target}"
        if isinstance(self.target, Mapping):
            goal = "the problem's target, or else its optimum"
        error = f"{'a relative' if self.relative else 'an'} error of at most {self.tolerance}"
        return f"Success is a feasible result with {error} from {goal}."


def measures(
    results: Results,
    *,
    tolerance: float = TOLERANCE,
    relative: bool = False,
    target: Target = None,
) -> pl.DataFrame:
    """A row of measures for each optimiser on each problem. What is undefined is null.

    A run succeeds if it is feasible and at most `tolerance` worse than the goal, which is `target`
    (one number, or one by problem) or else the optimum. With `relative`, the tolerance is a share
    of the goal's size, unless the goal is 0.
    """
    runs = ordered(results)
    need_single_runs(results, "Measures")
    return summarise(successes(results, runs, Success(tolerance, relative, target)))


def successes(results: Results, runs: pl.DataFrame, rule: Success) -> pl.DataFrame:
    """Ordered runs with their `goal`, `success`, `first_success` and `first_feasible`."""
    tolerance = number("tolerance", rule.tolerance, 0)
    goal = pl.col("goal")
    size = pl.when(goal != 0).then(goal.abs()).otherwise(1.0)
    runs = runs.with_columns(goal=_goals(runs, rule.target)).with_columns(
        allowed=tolerance * size if rule.relative else pl.lit(tolerance),
        relative_error=(pl.col("f") - goal).abs() / size,  # eq. 11, with |f*|
    )
    near = pl.col("sign") * (pl.col("f") - goal) <= pl.col("allowed")
    goals = runs.select("problem", "sign", "goal", "allowed").unique("problem")
    firsts = (
        traces.scan(results)
        .filter(IS_FEASIBLE)
        .join(goals.lazy(), on="problem")
        .group_by(RUN_KEY)
        .agg(
            traced_feasible=pl.col("evaluation").min(),
            first_success=pl.when(near).then("evaluation").min(),
        )
        .collect(engine="streaming")
    )
    return runs.join(firsts, on=RUN_KEY, how="left", maintain_order="left").with_columns(
        success=pl.when(goal.is_not_null()).then((pl.col("tier") == FEASIBLE) & near),
        first_feasible=pl.coalesce("first_feasible", "traced_feasible"),
    )


def summarise(runs: pl.DataFrame) -> pl.DataFrame:
    """`measures`, from the table of `successes`."""
    feasible, success = pl.col("tier") == FEASIBLE, pl.col("success")
    found = pl.col("tier") != NO_RESULT
    f, value = pl.col("f").filter(feasible), pl.col("value").filter(feasible)
    sign = pl.col("sign").first()
    spent = pl.when(success).then("first_success").otherwise(pl.coalesce("evaluations", "budget"))
    fr, sr = feasible.mean(), success.mean()  # eqs. 5 and 6
    afeso = _mean_if_known(pl.col("first_success").filter(success))  # eq. 7
    afesf = _mean_if_known(pl.col("first_feasible").filter(feasible))  # eq. 8
    table = runs.group_by(CELL).agg(
        runs=pl.len().cast(pl.Int64),
        failed=(pl.col("status") != "ok").sum().cast(pl.Int64),
        best=sign * value.min(),
        median=f.median(),
        mean=f.mean(),  # MBOV
        worst=sign * value.max(),
        std=f.std(),
        fr=fr,
        sr=sr,
        afeso=afeso,
        afesf=afesf,
        sp=afeso / sr,  # eq. 9, as its text has it
        fp=afesf / fr,  # eq. 10
        rpe=pl.col("relative_error").filter(feasible).mean(),
        ert=pl.when(sr > 0).then(_mean_if_known(spent) / sr),
        feasible=feasible.sum().cast(pl.Int64),
        violation=_mean_if_known(_zero_if(feasible, "violation").filter(found)),
        violated=_mean_if_known(_zero_if(feasible, "violated").filter(found)),
        group=pl.col("group").first(),
    )
    return in_given_order(table, runs, "group", "problem", "optimizer")


def _zero_if(condition: pl.Expr, column: str) -> pl.Expr:
    return pl.when(condition).then(0).otherwise(column)


def _mean_if_known(values: pl.Expr) -> pl.Expr:
    """Null if any is unknown: a mean over the runs that happen to have traces would mislead."""
    return pl.when(values.null_count() == 0).then(values.mean())


def _goals(runs: pl.DataFrame, target: Target) -> pl.Expr:
    if target is None:
        return pl.col("f_star")
    if not isinstance(target, Mapping):
        return pl.lit(number("target", target))
    problems = distinct(runs, "problem")
    goals = {problem_named(p, problems): number(f"The target of {p}", t) for p, t in target.items()}
    return pl.col("problem").replace_strict(
        goals, default=pl.col("f_star"), return_dtype=pl.Float64
    )
