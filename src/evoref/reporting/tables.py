"""The report's tables that are arranged for reading, rather than printed as they are computed."""

import math
from collections.abc import Iterator

import polars as pl

from evoref import catalogue
from evoref.analysis.ordering import CELL, FEASIBLE, INFEASIBLE, median_results, play
from evoref.analysis.tournament import Tournament
from evoref.errors import EvorefError
from evoref.reporting import text
from evoref.reporting.content import Table

RIVALS = 6  # in one table, beside the control
_SIGNS = {"+": "+", "=": "=", "-": "−"}
_TONES = {"+": "plus", "-": "minus"}


def standings(name: str, group: Tournament, ratings: pl.DataFrame, tested: bool) -> Table:
    caption = "In order of mean rank, where 1 is best."
    bold = {(0, 0)} if group.winner else set()
    if not tested:
        ranks = [[label, text.cell(rank, "mean_rank")] for label, rank in group.ranks.iter_rows()]
        header = ["Optimiser", "Mean rank"]
        return Table(name, "Standings", caption, header, ranks, [False, True], bold=bold)
    rated = {row["optimizer"]: row for row in ratings.iter_rows(named=True)}
    tested = group.per_problem["p"].is_not_null().any()
    scores = _scores(group) if tested else {}
    header = ["Optimiser", "Mean rank", "Rating", "± 2 RD", "Wins", "Draws", "Losses"]
    rows = []
    for label, rank in group.ranks.iter_rows():
        r = rated[label]
        games = [str(r[column]) for column in ("wins", "draws", "losses")]
        rows.append(
            [
                label,
                text.cell(rank, "mean_rank"),
                f"{r['rating']:.0f}",
                f"{2 * r['rd']:.0f}",
                *games,
            ]
            + [scores.get(label, "control")] * tested
        )
    caption += " Ratings come from games between single runs."
    if tested:
        header.append("Control + / = / −")
        caption += (
            f" The last column counts the problems on which {group.control} is significantly "
            "better than this optimiser, not significantly different, and significantly worse."
        )
    numeric = [False] + [True] * (len(header) - 1)
    return Table(name, "Standings", caption, header, rows, numeric, bold=bold)


def medians(name: str, group: Tournament, tested: bool) -> Iterator[Table]:
    """The usual table of a paper: problems by optimisers, with + = − against the control."""
    facts = group.runs.select("problem", "sign", "f_star", "draw").unique(
        "problem", maintain_order=True
    )
    as_errors = facts["f_star"].is_not_null().all()
    f = pl.col("sign") * pl.col("value")
    error = pl.col("sign") * (f - pl.col("f_star"))
    shown = pl.when(error.abs() < pl.col("draw")).then(0.0).otherwise(error) if as_errors else f
    cells = {
        (row["optimizer"], row["problem"]): row
        for row in play(median_results(group.runs), ["problem"])
        .join(facts, on="problem")
        .select(*CELL, "tier", "value", shown=shown, best=pl.col("losses") == 0)
        .iter_rows(named=True)
    }
    tests = group.per_problem.filter(pl.col("p").is_not_null()) if tested else pl.DataFrame()
    verdicts = {(row["b"], row["problem"]): row["verdict"] for row in tests.iter_rows(named=True)}
    what = ("error" if as_errors else "value") + (" of the median run" if tested else "")
    caption = f"The {what}, with the best in bold."
    caption += " An error within the draw limit is shown as 0." * as_errors
    if verdicts:
        caption += (
            f" The signs speak of {group.control}, the control: + where it is significantly better "
            "than that column's optimiser, − where it is significantly worse, and = where the "
            "test cannot tell (Mann–Whitney, Holm)."
        )
        if group.short_of_runs:
            caption += (
                " Some are = although no runs overlap: that takes more runs, or --family problem."
            )
    rivals = [label for label in group.ranks["optimizer"] if label != group.control]
    parts = max(1, math.ceil(len(rivals) / RIVALS))
    size, scores = math.ceil(len(rivals) / parts), _scores(group) if verdicts else {}
    for part in range(parts):
        labels = [group.control, *rivals[part * size : (part + 1) * size]]
        suffix, title = (f"-{part + 1}", f", part {part + 1} of {parts}") if parts > 1 else ("", "")
        header, numeric = ["Problem", *labels], [False] + [True] * len(labels)
        table = Table(
            name + suffix, "Results on each problem" + title, caption, header, [], numeric
        )
        table.folded = part > 0
        for i, problem in enumerate(facts["problem"]):
            table.rows.append([problem])
            for j, label in enumerate(labels, 1):
                cell, verdict = cells.get((label, problem)), verdicts.get((label, problem), "")
                words = _median(cell, ".3g" if as_errors else ".6g")
                table.rows[i].append(f"{words} {_SIGNS[verdict]}" if verdict else words)
                table.tones[i, j] = _TONES.get(verdict, "")
                if cell and cell["best"]:
                    table.bold.add((i, j))
        if verdicts:
            key = ["+ / = / −", "better / same / worse"]  # in the control's own column
            table.rows.append([*key, *(scores[label] for label in labels[1:])])
        yield table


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


def checkpoints(name: str, frame: pl.DataFrame, protocol: str) -> Table:
    """With the counts of violated constraints in brackets, as the competitions print them."""
    rows = [
        [
            row["optimizer"],
            row["problem"],
            str(row["evaluations"]),
            *(_with_count(row, run) for run in ("best", "median", "worst")),
            ", ".join(text.cell(row[c]) for c in ("c1", "c2", "c3")),
            text.cell(row["mean_violation"], "std"),
            text.cell(row["mean"]),
            text.cell(row["std"], "std"),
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
    return Table(
        name, "Checkpoints", caption, header, rows, [False] * 2 + [True] * 8, len(rows) > 40
    )


def _with_count(row: dict, run: str) -> str:
    violated = row[f"{run}_violated"]
    return text.cell(row[run]) + ("" if violated is None else f" ({violated})")


def _median(cell: dict | None, digits: str) -> str:
    if cell is None:
        return "not run"
    if cell["tier"] == FEASIBLE:
        return format(cell["shown"] + 0.0, digits)
    return "infeasible" if cell["tier"] == INFEASIBLE else "no result"


def _scores(group: Tournament) -> dict[str, str]:
    return {
        row["b"]: f"{row['better']} / {row['equal']} / {row['worse']}"
        + (f" ({row['untested']} untested)" if row["untested"] else "")
        for row in group.tally.iter_rows(named=True)
    }
