"""The report's tables that are arranged for reading, rather than printed as they are computed."""

import math
from collections.abc import Iterator
from itertools import product

import polars as pl

from evoref import catalogue
from evoref.analysis.ordering import CELL, ERROR, FEASIBLE, INFEASIBLE
from evoref.analysis.tournament import Tournament
from evoref.errors import EvorefError
from evoref.reporting.formatting import cell, span
from evoref.reporting.pieces import Table

RIVALS = 6  # in one table, beside the control
_SIGNS = {"+": "+", "=": "=", "-": "−"}
_TONES = {"+": "plus", "-": "minus"}


def standings(group: Tournament, ratings: pl.DataFrame | None) -> Table:
    """`ratings` is None for a table of summaries."""
    caption, frame = "In order of mean rank, where 1 is best.", group.ranks
    if ratings is not None:
        caption += " Ratings come from games between single runs; RD is a rating's deviation."
        frame = frame.join(ratings, on="optimizer", maintain_order="left").select(
            *frame.columns,
            pl.col("rating").round().cast(pl.Int64),
            (2 * pl.col("rd")).round().cast(pl.Int64).alias("± 2 RD"),
            "wins",
            "draws",
            "losses",
        )
    table = Table.of("standings", "Standings", caption, frame, folded=False)
    table.bold = {(0, 0)} if group.winner else set()
    if ratings is not None and (scores := _scores(group)):
        table.header.append("Control + / = / −")
        table.numeric.append(True)
        for row in table.rows:
            row.append(scores.get(row[0], "control"))
        table.caption += (
            f" The last column counts the problems on which {group.control} is significantly "
            "better than this optimiser, not significantly different, and significantly worse."
        )
    return table


def medians(group: Tournament, single_runs: bool) -> Iterator[Table]:
    """The usual table of a paper: problems by optimisers, with + = − against the control."""
    as_errors = group.runs["f_star"].is_not_null().all()
    texts = _median_texts(group, as_errors)
    best = set(group.medians.filter(losses=0).select(CELL).rows())
    tests = group.per_problem.drop_nulls("p")["b", "problem", "verdict"] if single_runs else None
    verdicts = {} if tests is None else {(b, problem): v for b, problem, v in tests.rows()}
    scores = _scores(group) if verdicts else {}
    caption = _medians_caption(group, as_errors, single_runs, tested=bool(verdicts))

    rivals = [label for label in group.ranks["optimizer"] if label != group.control]
    parts = max(1, math.ceil(len(rivals) / RIVALS))
    size = math.ceil(len(rivals) / parts)
    for part in range(parts):
        labels = [group.control, *rivals[part * size : (part + 1) * size]]
        table = Table(
            name="medians" + (f"-{part + 1}" if parts > 1 else ""),
            title="Results on each problem"
            + (f", part {part + 1} of {parts}" if parts > 1 else ""),
            caption=caption,
            header=["Problem", *labels],
            rows=[[problem] for problem in group.problems],
            numeric=[False] + [True] * len(labels),
            folded=part > 0,
        )
        for (i, problem), (j, label) in product(enumerate(group.problems), enumerate(labels, 1)):
            words, verdict = texts.get((label, problem), "not run"), verdicts.get((label, problem))
            table.rows[i].append(f"{words} {_SIGNS[verdict]}" if verdict else words)
            if verdict in _TONES:
                table.tones[i, j] = _TONES[verdict]
            if (label, problem) in best:
                table.bold.add((i, j))
        if scores:
            key = ["+ / = / −", "better / same / worse"]  # in the control's own column
            table.rows.append([*key, *(scores[label] for label in labels[1:])])
        yield table


def _median_texts(group: Tournament, as_errors: bool) -> dict[tuple[str, str], str]:
    """For each optimiser and problem, how its median run reads."""
    facts = group.runs.select("problem", "sign", "f_star", "draw").unique("problem")
    table = group.medians.join(facts, on="problem").with_columns(f=pl.col("sign") * pl.col("value"))
    texts = {}
    for row in table.with_columns(error=ERROR).iter_rows(named=True):
        if row["tier"] != FEASIBLE:
            words = "infeasible" if row["tier"] == INFEASIBLE else "no result"
        elif not as_errors:
            words = cell(row["f"])
        else:
            words = "0" if abs(row["error"]) < row["draw"] else cell(row["error"], "median_error")
        texts[row["optimizer"], row["problem"]] = words
    return texts


def _medians_caption(group: Tournament, as_errors: bool, single_runs: bool, tested: bool) -> str:
    what = ("error" if as_errors else "value") + (" of the median run" if single_runs else "")
    caption = f"The {what}, with the best in bold."
    if as_errors:
        caption += f" An error within the draw limit, {span(group.runs['draw'])}, is shown as 0."
    if tested:
        caption += (
            f" The signs speak of {group.control}, the control: + where it is significantly better "
            "than that column's optimiser, − where it is significantly worse, and = where the "
            f"test cannot tell (Mann–Whitney at the {group.alpha:g} level, with Holm's correction)."
        )
    if tested and group.short_of_runs:
        caption += (
            " Some are = although no runs overlap: that takes more runs, or --family problem."
        )
    return caption


def problems(runs: pl.DataFrame) -> Table:
    facts = runs.unique("problem", maintain_order=True)
    frame = facts.select(
        "problem",
        title=pl.Series([_title(name) for name in facts["problem"]], dtype=pl.String),
        dimension="dim",
        constraints=pl.when((pl.col("n_constraints") > 0).any()).then("n_constraints"),
        sense=pl.when("maximize").then(pl.lit("maximise")).otherwise(pl.lit("minimise")),
        optimum="f_star",
        status=pl.col("f_star_status").str.replace("_", " "),
        budget="budget",
    )
    return Table.of("problems", "The problems", "As the analysis took them.", frame, folded=True)


def _title(problem: str) -> str | None:
    """Only a canonical name is surely a built-in problem's."""
    try:
        facts = catalogue.find(problem)
    except EvorefError:
        return None
    return facts.title if facts.name == problem else None


def checkpoints(frame: pl.DataFrame, protocol: str) -> Table:
    """With the counts of violated constraints in brackets, as the competitions print them."""
    rows = [
        [
            row["optimizer"],
            row["problem"],
            str(row["evaluations"]),
            *(_with_count(row, run) for run in ("best", "median", "worst")),
            ", ".join(cell(row[c]) for c in ("c1", "c2", "c3")),
            *(cell(row[column], column) for column in ("mean_violation", "mean", "std")),
        ]
        for row in frame.iter_rows(named=True)
    ]
    header = ["Optimiser", "Problem", "Evaluations", "Best", "Median", "Worst", "c"]
    caption = (
        f"{'Errors' if protocol == 'cec2006' else 'Values'} of the best, median and worst run, "
        "with the number of violated constraints in brackets. Feasible runs come first, so the "
        "worst can have the lowest value. c counts the median run's violations above 1, 0.01 and "
        "0.0001, cumulatively; the mean violation is that run's too. Mean and standard deviation "
        "include infeasible runs."
    )
    header += ["Mean violation", "Mean", "Std"]
    numeric = [False] * 2 + [True] * 8
    return Table("checkpoints", "Checkpoints", caption, header, rows, numeric, len(rows) > 40)


def _with_count(row: dict, run: str) -> str:
    violated = row[f"{run}_violated"]
    return cell(row[run]) + ("" if violated is None else f" ({violated})")


def _scores(group: Tournament) -> dict[str, str]:
    """The control's + / = / − against each rival. Empty if no test could be made."""
    if group.per_problem["p"].is_null().all():
        return {}
    return {
        row["b"]: f"{row['better']} / {row['equal']} / {row['worse']}"
        + (f" ({row['untested']} untested)" if row["untested"] else "")
        for row in group.tally.iter_rows(named=True)
    }
