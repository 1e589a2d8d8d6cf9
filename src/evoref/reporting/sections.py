"""Which figures and tables the report has for each group, and their captions."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import polars as pl

from evoref.analysis.ordering import FEASIBLE, INFEASIBLE
from evoref.analysis.tournament import Tournament
from evoref.reporting import plot_boxes, plot_curves, plot_rankings, style, tables
from evoref.reporting.canvas import Figure
from evoref.reporting.formatting import span
from evoref.reporting.pieces import Picture, Piece, Section, Table
from evoref.reporting.report_data import ReportData
from evoref.words import count, listed

PANELS = 12  # in one figure
OPEN_ROWS = 24  # a longer table of measures starts folded

_CONVERGENCE = {
    "pointwise": "The median error so far, wherever over half of the runs are feasible.",
    "median": "The error of the median run, as CEC2006 asks. While that run is infeasible, its "
    "error can rise, and is drawn faintly and only where it is positive.",
    "best": "The error of the best run once it is feasible, as CEC2010 asks.",
}


class GroupSections:
    """A method for each section, which yields the pieces that the data allow."""

    def __init__(self, data: ReportData, name: str, group: Tournament) -> None:
        self.data, self.curves, self.name, self.group = data, data.curves, name, group
        self.styles = style.styles(group.optimizers)
        self.traced = self.curves.traced(group.problems, self.styles)
        constrained = (pl.col("n_constraints") > 0) | (pl.col("tier") == INFEASIBLE)
        self.constrained = set(group.runs.filter(constrained)["problem"].unique())

    def build(self, prefix: str) -> list[Section]:
        """Among several groups, `prefix` keeps their ids and file names apart."""
        sections = [
            Section("ranking", "Ranking", [*self._ranking()]),
            Section("problems", "Each problem", [*self._each_problem()]),
            Section("profiles", "Runtime profiles", [*self._profiles()], self._targets_note()),
            Section("convergence", "Convergence", [*self._convergence()]),
            Section("final", "Final values", [*self._final_values()]),
            Section("protocol", "Competition tables", [*self._protocol()], self._protocol_note()),
        ]
        for section in sections:
            for piece in section.pieces:
                piece.name = prefix + piece.name
                if prefix and isinstance(piece, Picture) and section.id in ("convergence", "final"):
                    piece.folded = True
            section.id = prefix + section.id
        return [section for section in sections if section.pieces]

    def _ranking(self) -> Iterator[Piece]:
        group = self.group
        if len(group.optimizers) < 2:
            return
        ratings = self._rows("ratings") if self.data.single_runs else None
        yield tables.standings(group, ratings)
        if ratings is not None:
            yield Picture(
                "ratings",
                "Rating intervals",
                "CRS4EAs: on each problem, each run plays the same run of every rival. Intervals "
                "that do not overlap are that method's sign of a difference, but with few runs "
                "that often happens by chance. The verdict rests on the rank tests alone.",
                plot_rankings.rating_intervals(ratings, self.styles),
            )
        if group.test in ("friedman", "sign"):
            caption = (
                f"Over {count(len(group.ranked), 'problem')}, best on the left. A bar joins "
                "optimisers that the tests do not tell apart "
                f"at a level of {group.alpha:g}, with Holm's correction."
            )
            if group.test == "friedman":
                caption += " Nemenyi's critical difference is shown only for reference."
            figure = plot_rankings.critical_difference(group, self.styles)
            yield Picture("critical-difference", "Mean ranks", caption, figure)
        caption = (
            "The verdict is + where A is significantly better than B, after Holm's correction."
        )
        yield from self._table("pairs", "Tests of all pairs", caption)

    def _each_problem(self) -> Iterator[Piece]:
        yield from tables.medians(self.group, self.data.single_runs)
        yield from self._table(
            "per_problem",
            "Tests and effect sizes",
            "Mann–Whitney tests. The effect is the chance that a run of A beats a run of B, with a "
            "draw as half. The verdict is + where A is significantly better, and - where B is.",
        )

    def _profiles(self) -> Iterator[Piece]:
        caption = "The share of targets that a run has reached, averaged over the runs"
        if len(self.traced) > 1 and len(overall := self._rows("profiles")):
            yield Picture(
                "profile",
                "Profile over all problems",
                f"{caption} and over the problems on which every optimiser has traces.",
                plot_curves.overall_profile(overall, self.styles),
            )
        caption += ". Each panel has its own scale." if len(self.traced) > 1 else "."
        draw = partial(plot_curves.profiles, self.curves)
        yield from self._paged("profiles", "Profile on each problem", caption, self.traced, draw)

    def _convergence(self) -> Iterator[Piece]:
        pointwise = self.curves.run == "pointwise"
        caption = _CONVERGENCE[self.curves.run]
        if pointwise and not self.constrained:
            caption = "The median error so far."
        if pointwise and len(self.styles) <= plot_curves.BANDS:
            caption += " Bands span the quartiles."
        yield from self._paged(
            "convergence",
            "Error against evaluations",
            caption + self._errors_note(),
            self.traced,
            partial(plot_curves.convergence, self.curves),
        )
        whose = "The median" if pointwise else f"The {self.curves.run} run's"
        yield from self._paged(
            "violation",
            "Violation against evaluations",
            f"{whose} violation so far. A curve ends where it becomes feasible.",
            [problem for problem in self.traced if problem in self.constrained],
            partial(plot_curves.violation, self.curves),
        )

    def _final_values(self) -> Iterator[Piece]:
        if not self.data.single_runs:
            return
        caption = "Quartiles and full range of the runs."
        if (self.group.runs["tier"] != FEASIBLE).any():
            caption += " Only feasible runs count; where some are not, a fraction says how many do."
        yield from self._paged(
            "boxplots",
            "Box plots",
            caption + self._errors_note(),
            self.group.problems,
            partial(plot_boxes.boxplots, self.curves.runs),
        )

        columns = ["runs", "failed", "best", "median", "mean", "worst", "std"]
        caption = "Values of f over the feasible runs."
        if self.constrained:
            columns += ["feasible", "violation", "violated"]
            caption += (
                " Violation is the sum of a result's violations and Violated their number, both "
                "as means over the runs with a result."
            )
        yield from self._measures("values", "Table of final values", caption, columns)

        columns = ["sr", "afeso", "sp", "ert", "rpe"]
        caption = (
            f"{self.data.success} SR is the success rate, AFESO the mean evaluations to success, "
            "SP = AFESO / SR, ERT the expected running time and RPE the mean relative error, as a "
            "ratio (absolute where the optimum is 0)."
        )
        if self.constrained:
            columns = ["fr", "afesf", "fp", *columns]
            caption += " FR, AFESF and FP are SR, AFESO and SP for feasibility."
        yield from self._measures("success", "Success and running time", caption, columns)

    def _protocol(self) -> Iterator[Piece]:
        yield from self._table(
            "cec2010_ranking",
            "CEC2010 ranking",
            "On each problem the always feasible come first, by mean value; then the sometimes "
            "feasible, by their rate; then the rest, by mean violation. The score is the mean "
            "rank, and no test of significance.",
            folded=False,
        )
        if self.data.protocol and len(rows := self._rows("checkpoints")):
            yield tables.checkpoints(rows, self.data.protocol)
        caption = f"Over the successful runs. {self.data.success}"
        yield from self._table("evaluations_to_success", "Evaluations to success", caption)

    def _rows(self, table: str) -> pl.DataFrame:
        """The group's part of a computed table, if there is one."""
        frame = self.data.tables.get(table)
        return pl.DataFrame() if frame is None else frame.filter(group=self.name)

    def _table(self, table: str, title: str, caption: str, folded: bool = True) -> Iterator[Table]:
        if len(rows := self._rows(table)):
            yield Table.of(table.replace("_", "-"), title, caption, rows, folded)

    def _measures(self, name: str, title: str, caption: str, columns: list[str]) -> Iterator[Table]:
        rows = self._rows("measures").select("problem", "optimizer", *columns)
        if any(rows[column].is_not_null().any() for column in columns):
            yield Table.of(name, title, caption, rows, folded=len(rows) > OPEN_ROWS)

    def _paged(
        self, name: str, title: str, caption: str, problems: list[str], draw: Callable[..., Figure]
    ) -> Iterator[Picture]:
        """As many figures as the problems need. `draw` takes some of them, and the styles."""
        pages = math.ceil(len(problems) / PANELS)
        for page in range(pages):
            shown = problems[page * PANELS : (page + 1) * PANELS]
            yield Picture(
                name if pages == 1 else f"{name}-{page + 1}",
                title if pages == 1 else f"{title}: {shown[0]} to {shown[-1]}",
                caption,
                draw(shown, self.styles),
                folded=page > 0,
            )

    def _errors_note(self) -> str:
        limit = span(self.group.runs["draw"])
        words = f" Errors within the draw limit, {limit}, are shown at that limit."
        if found := [p for p in self.group.problems if p in self.curves.found]:
            words += (
                f" On {listed(found, 4)} they are measured from the best feasible value found, "
                "as the optimum is unknown or was beaten."
            )
        return words

    def _targets_note(self) -> str:
        words = (
            "Each problem has 1,001 targets, log-spaced over 16 decades of error from the median "
            "of a fixed uniform sample down to the optimum. Only a feasible result reaches a "
            "target, and a missed target stays missed up to the budget."
        )
        if first := [p for p in self.traced if p in self.curves.unsampled]:
            words += (
                f" On {listed(first, 4)} that median is unknown or not above the optimum, so the "
                "targets start at the median of the runs' first feasible values."
            )
        if found := [p for p in self.traced if p in self.curves.found]:
            words += (
                f" On {listed(found, 4)} the best feasible value found stands in for the optimum, "
                "so the targets depend on who is compared."
            )
        if (self.group.runs["f_star_status"] == "official").any():
            words += " Official optima are rounded, which can put the last targets out of reach."
        if self.curves.incomplete:
            words += " Runs without a trace are not shown."
        return words

    def _protocol_note(self) -> str:
        if self.data.official or not self.data.protocol:
            return ""
        return (
            f"The runs or budgets are not those of {self.data.protocol.upper()}, so these "
            "tables cannot be set beside the competition's."
        )
