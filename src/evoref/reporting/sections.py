"""The sections that the report has for each group."""

import math
from collections.abc import Callable, Iterator

import polars as pl

from evoref.analysis.ordering import INFEASIBLE
from evoref.analysis.tournament import Tournament
from evoref.analysis.words import count, listed
from evoref.reporting import progress, rankings, style, tables
from evoref.reporting.canvas import Figure
from evoref.reporting.computed import Analysis
from evoref.reporting.content import Picture, Piece, Section, Table

PANELS = 12  # in one figure

_CONVERGENCE = {
    "pointwise": "The median error so far, wherever over half of the runs are feasible.",
    "median": "The median run's error, as CEC2006 asks: while infeasible, only where positive.",
    "best": "The error of the best run once it is feasible, as CEC2010 asks.",
}


class GroupPages:
    """`prefix` keeps the ids and file names of groups apart."""

    def __init__(self, analysis: Analysis, name: str, group: Tournament, prefix: str) -> None:
        self.analysis, self.name, self.group, self.prefix = analysis, name, group, prefix
        self.styles = style.styles(group.optimizers)
        self.problems: list[str] = group.runs["problem"].unique(maintain_order=True).to_list()
        self.traced = analysis.curves.traced(self.problems, self.styles)
        constrained = (pl.col("n_constraints") > 0) | (pl.col("tier") == INFEASIBLE)
        self.constrained = set(group.runs.filter(constrained)["problem"].unique())

    def sections(self) -> list[Section]:
        parts = [
            ("ranking", "Ranking", self._ranking(), ""),
            ("problems", "Each problem", self._each_problem(), ""),
            ("profiles", "Runtime profiles", self._profiles(), self._targets()),
            ("convergence", "Convergence", self._convergence(), ""),
            ("final", "Final values", self._final_values(), ""),
            ("protocol", "Competition tables", self._protocol(), self._departure()),
        ]
        sections = [Section(self.prefix + i, t, list(pieces), note) for i, t, pieces, note in parts]
        return [section for section in sections if section.pieces]

    def _rows(self, table: str) -> pl.DataFrame:
        frame = self.analysis.tables.get(table)
        return pl.DataFrame() if frame is None else frame.filter(group=self.name)

    def _table(self, table: str, title: str, caption: str, folded: bool = True) -> Iterator[Table]:
        if len(rows := self._rows(table)):
            yield Table.of(self.prefix + table.replace("_", "-"), title, caption, rows, folded)

    def _ranking(self) -> Iterator[Piece]:
        group, ratings = self.group, self._rows("ratings")
        if len(group.optimizers) < 2:
            return
        yield tables.standings(self.prefix + "standings", group, ratings, self.analysis.single_runs)
        if self.analysis.single_runs:
            yield Picture(
                self.prefix + "ratings",
                "Rating intervals",
                "CRS4EAs: on each problem, each run plays the same run of every rival. Intervals "
                "that do not overlap are that method's sign of a difference, but with few runs "
                "that often happens by chance. The verdict above rests on the rank tests alone.",
                rankings.rating_intervals(ratings, self.styles),
            )
        if group.test in ("friedman", "sign"):
            caption = (
                f"Over {count(len(group.ranked), 'problem')}, best on the left. A bar "
                "joins optimisers that the tests, with Holm's correction, do not tell apart."
            )
            figure = rankings.critical_difference(group, self.styles)
            yield Picture(self.prefix + "critical-difference", "Mean ranks", caption, figure)
        yield from self._table(
            "pairs", "Tests of all pairs", "+: A is significantly better than B."
        )

    def _each_problem(self) -> Iterator[Piece]:
        yield from tables.medians(self.prefix + "medians", self.group, self.analysis.single_runs)
        caption = "The effect is the chance that a run of A beats a run of B, with a draw as half."
        yield from self._table("per_problem", "Tests and effect sizes", caption)

    def _profiles(self) -> Iterator[Piece]:
        curves, overall = self.analysis.curves, self._rows("profiles")
        caption = "The share of all pairs of a run and a target that are reached by then."
        if len(self.traced) > 1 and len(overall):
            yield Picture(
                self.prefix + "profile",
                "Profile over all problems",
                caption + " Each problem weighs the same, if every optimiser has traces on it.",
                progress.overall_profile(overall, self.styles),
            )
        yield from self._paged(
            "profiles",
            "Profile on each problem",
            caption + " Each panel has its own scale." * (len(self.traced) > 1),
            self.traced,
            lambda problems: progress.profiles(curves, problems, self.styles),
        )

    def _convergence(self) -> Iterator[Piece]:
        curves = self.analysis.curves
        caption = _CONVERGENCE[curves.run]
        if curves.run == "pointwise":
            caption = caption if self.constrained else "The median error so far."
            caption += " Bands span the quartiles." * (len(self.styles) <= progress.BANDS)
        yield from self._paged(
            "convergence",
            "Error against evaluations",
            caption + self._errors(),
            self.traced,
            lambda problems: progress.convergence(curves, problems, self.styles),
        )
        whose = "The median" if curves.run == "pointwise" else f"The {curves.run} run's"
        yield from self._paged(
            "violation",
            "Violation against evaluations",
            f"{whose} violation so far. A curve ends where it becomes feasible.",
            [problem for problem in self.traced if problem in self.constrained],
            lambda problems: progress.violation(curves, problems, self.styles),
        )

    def _final_values(self) -> Iterator[Piece]:
        if not self.analysis.single_runs:
            return
        yield from self._paged(
            "boxplots",
            "Box plots",
            "Quartiles and full range of the feasible runs. Where not all are feasible, a fraction "
            "says how many." + self._errors(),
            self.problems,
            lambda problems: progress.boxes(self.analysis.curves.runs, problems, self.styles),
        )
        measures = self._rows("measures")
        values = ["runs", "failed", "best", "median", "mean", "worst", "std"]
        if self.constrained:
            values += ["feasible", "violation", "violated"]
        yield Table.of(
            self.prefix + "values",
            "Table of final values",
            "Values of f over the feasible runs."
            + " Violation and violated are means over the runs with a result."
            * bool(self.constrained),
            measures.select("problem", "optimizer", *values),
            folded=len(measures) > 24,
        )
        rates = ["fr", "afesf", "fp"] * bool(self.constrained) + ["sr", "afeso", "sp", "ert", "rpe"]
        if measures.select(pl.any_horizontal(pl.col(rates).is_not_null()).any()).item():
            yield Table.of(
                self.prefix + "success",
                "Success and running time",
                f"{self.analysis.success} SR is the success rate, AFESO the mean evaluations to "
                "success, SP their ratio, ERT the expected running time and RPE the mean relative "
                "error (absolute where the optimum is 0)."
                + " FR, AFESF and FP are the same for feasibility."
                * bool(self.constrained),
                measures.select("problem", "optimizer", *rates),
                folded=len(measures) > 24,
            )

    def _protocol(self) -> Iterator[Piece]:
        yield from self._table(
            "cec2010_ranking",
            "CEC2010 ranking",
            "On each problem the always feasible come first, by mean value; then the sometimes "
            "feasible, by their rate; then the rest, by mean violation. The score is the mean "
            "rank, and no test of significance.",
            folded=False,
        )
        if self.analysis.protocol and len(rows := self._rows("checkpoints")):
            yield tables.checkpoints(self.prefix + "checkpoints", rows, self.analysis.protocol)
        caption = f"Over the successful runs. {self.analysis.success}"
        yield from self._table("evaluations_to_success", "Evaluations to success", caption)

    def _paged(
        self, name: str, title: str, caption: str, problems: list[str], draw: Callable[..., Figure]
    ) -> Iterator[Picture]:
        pages = math.ceil(len(problems) / PANELS)
        for page in range(pages):
            shown = problems[page * PANELS : (page + 1) * PANELS]
            suffix, span = (
                (f"-{page + 1}", f": {shown[0]} to {shown[-1]}") if pages > 1 else ("", "")
            )
            folded = page > 0 or (bool(self.prefix) and name != "profiles")  # among several groups
            yield Picture(self.prefix + name + suffix, title + span, caption, draw(shown), folded)

    def _errors(self) -> str:
        words = " Errors within the draw limit are shown at that limit."
        if found := [p for p in self.problems if p in self.analysis.curves.found]:
            words += (
                f" On {listed(found, 4)} they are measured from the best feasible value found, "
                "as the optimum is unknown or was beaten."
            )
        return words

    def _targets(self) -> str:
        words = (
            "Each problem has 1,001 targets, log-spaced over 16 decades of error from the median "
            "of a fixed uniform sample down to the optimum. Only a feasible result reaches a "
            "target, and a missed target stays missed up to the budget."
        )
        if first := [p for p in self.traced if p in self.analysis.curves.unsampled]:
            words += (
                f" On {listed(first, 4)} that median is unknown or not above the optimum, so the "
                "targets start at the median of the runs' first feasible values."
            )
        if found := [p for p in self.traced if p in self.analysis.curves.found]:
            words += (
                f" On {listed(found, 4)} the best feasible value found stands in for the optimum, "
                "so the targets depend on who is compared."
            )
        return words + " Runs without a trace are not shown." * self.analysis.curves.incomplete

    def _departure(self) -> str:
        if self.analysis.official or not self.analysis.protocol:
            return ""
        return (
            f"The runs or budgets are not those of {self.analysis.protocol.upper()}, so these "
            "tables cannot be set beside the competition's."
        )
