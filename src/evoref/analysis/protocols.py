"""The tables that the CEC2006 and CEC2010 competitions on constrained problems ask for."""

import polars as pl

from evoref.analysis import traces
from evoref.analysis.ordering import (
    CELL,
    ERROR,
    FEASIBLE,
    NO_RESULT,
    ORDER,
    common_problems,
    groups,
    in_given_order,
    play,
    with_places,
)
from evoref.results.tables import Results

PROTOCOLS = ("cec2006", "cec2010")
OFFICIAL_RUNS = 25
_COUNTS = ("violated", "c1", "c2", "c3")


def protocol_of(results: Results) -> str | None:
    """The study's protocol, or else that of the suite which all its problems belong to."""
    suites = {name.partition("/")[0] for name in results.runs["problem"].unique()}
    named = results.manifest.get("study", {}).get("protocol")
    return named or next((name for name in PROTOCOLS if suites == {name}), None)


def is_official(runs: pl.DataFrame, protocol: str) -> bool:
    """Whether the number of runs and the budgets are the competition's."""
    budget = pl.lit(500_000) if protocol == "cec2006" else 20_000 * pl.col("dim")
    as_asked = (pl.len().over(CELL) == OFFICIAL_RUNS) & (pl.col("budget") == budget)
    return runs.select(as_asked.fill_null(False).all()).item()


def checkpoints(results: Results, runs: pl.DataFrame, protocol: str) -> pl.DataFrame:
    """At each checkpoint: the best, median and worst run with the constraints that each violates,
    the median run's c triple and mean violation, and the mean and std over all runs with a result.

    Values are errors under CEC2006, and f under CEC2010. The table is empty without traces.
    """
    members = runs.drop("x", "message").partition_by("problem", as_dict=True)
    parts = []
    for problem, rows in traces.by_problem(results, [name for (name,) in members], *_COUNTS):
        budget = members[problem,]["budget"][0] or int(rows["evaluation"].to_numpy().max())
        if protocol == "cec2006":
            counts = {min(count, budget) for count in (5_000, 50_000, 500_000, budget)}
        else:
            counts = {max(budget // 10, 1), max(budget // 2, 1), budget}
        keys = traces.known_over_time(members[problem,], rows).select(
            *CELL, "group", "run", "sign", "draw", "f_star", "n_constraints"
        )
        for count in sorted(counts):
            last = rows.filter(pl.col("evaluation") <= count).group_by(*CELL, "run").last()
            state = with_places(keys.join(last, on=[*CELL, "run"], how="left"))
            parts.append(_checkpoint(state, count, as_error=protocol == "cec2006"))
    if not parts:
        return pl.DataFrame()
    return in_given_order(pl.concat(parts), runs, "group", "optimizer", "problem")


def _checkpoint(state: pl.DataFrame, count: int, as_error: bool) -> pl.DataFrame:
    """`state` has each run's result after `count` evaluations, with its place."""
    has_result = pl.col("tier") != NO_RESULT
    shown = pl.when(has_result).then(pl.coalesce(ERROR, "f") if as_error else "f")
    constraints = pl.col("n_constraints").fill_null(1).clip(lower_bound=1)
    mean_violation = pl.when(has_result).then(pl.col("violation").fill_null(0.0) / constraints)
    places = {"best": pl.lit(0), "median": pl.len() // 2, "worst": pl.len() - 1}
    return (
        state.with_columns(shown=shown, mean_violation=mean_violation)
        .sort(*ORDER, "run")
        .group_by(*CELL, "group")
        .agg(
            pl.lit(count, pl.Int64).alias("evaluations"),
            *(
                pl.col(column).get(place).alias(name + suffix)
                for name, place in places.items()
                for column, suffix in (("shown", ""), ("violated", "_violated"))
            ),
            pl.col("c1", "c2", "c3", "mean_violation").get(places["median"]),
            mean=pl.col("shown").mean(),
            std=pl.col("shown").std(),
        )
    )


def evaluations_to_success(successes: pl.DataFrame) -> pl.DataFrame:
    """CEC2006's statistics of the evaluations that the successful runs needed."""
    needed = pl.col("first_success").filter("success").cast(pl.Float64)
    return successes.group_by(*CELL, "group", maintain_order=True).agg(
        best=needed.min(),
        median=needed.median(),
        worst=needed.max(),
        mean=needed.mean(),
        std=needed.std(),
    )


def cec2010_ranking(runs: pl.DataFrame) -> pl.DataFrame:
    """The organisers' ranking, over the problems that all of a group ran; the lowest score wins.

    On each problem, those that are always feasible come first, by mean f; then the sometimes
    feasible, by their rate; then the rest, by mean violation. Ties share the best rank.
    """
    fr, tier = (pl.col("tier") == FEASIBLE).mean(), pl.col("tier")
    violation = pl.when(tier == NO_RESULT).then(float("inf")).otherwise("violation")
    parts = []
    for name, members in groups(runs):
        cells = members.group_by(CELL).agg(
            tier=(fr < 1).cast(pl.Int8) + (fr == 0).cast(pl.Int8),
            value=pl.when(fr == 1)
            .then(pl.col("value").mean())
            .when(fr > 0)
            .then(-fr)
            .otherwise(violation.fill_null(float("inf")).mean()),
            limit=pl.when(fr == 1).then(pl.col("draw").first()).otherwise(0.0),
        )
        rank = 1 + pl.col("losses")
        scores = (
            play(common_problems(cells), ["problem"])
            .group_by("optimizer")
            .agg(rank_sum=rank.sum(), score=rank.mean(), problems=pl.len(), group=pl.lit(name))
        )
        parts.append(scores.sort("score", "optimizer"))
    return pl.concat(parts)
