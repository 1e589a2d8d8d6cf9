"""`compare`: who is better, and how sure that is."""

from functools import cached_property
from html import escape
from typing import Any

import polars as pl

from evoref.analysis.arguments import has_single_runs, need_single_runs, number
from evoref.analysis.copies import with_copies
from evoref.analysis.curves import Curves
from evoref.analysis.measures import TOLERANCE, Success, Target, successes, summarise
from evoref.analysis.ordering import CELL, distinct, groups, ordered
from evoref.analysis.tournament import Tournament
from evoref.analysis.verdict import evidence, headline
from evoref.errors import unknown
from evoref.results.tables import Results, html_table


def compare(
    results: Results,
    *,
    control: str | None = None,
    alpha: float = 0.05,
    family: str = "all",
    infeasible: str = "violation",
    tolerance: float = TOLERANCE,
    relative: bool = False,
    target: Target = None,
) -> "Comparison":
    """Rank the optimisers of each group by their median runs, and test the differences.

    `control` is tested against each other optimiser on each problem. By default it is the user's
    own optimiser if the group has exactly one, and otherwise the best ranked. Those tests are
    corrected as one `family`, or with "problem" within each problem. `infeasible` is as in `rate`.
    `tolerance`, `relative` and `target` define success, as in `measures`.
    """
    runs = with_copies(results, ordered(results, infeasible))
    alpha = number("alpha", alpha, 1e-9, 0.5)
    if family not in ("all", "problem"):
        raise unknown("family of tests", family, ["all", "problem"])
    labels = distinct(runs, "optimizer")
    if control is not None and control not in labels:
        raise unknown("control", control, labels)
    kinds = {name: d.get("kind") for name, d in results.manifest.get("optimizers", {}).items()}
    tournaments = {}
    for name, members in groups(runs):
        players = set(members["optimizer"].unique())
        own = [label for label in players if kinds.get(label) in ("function", "command")]
        default = own[0] if len(own) == 1 else None
        chosen = control if control in players else default
        tournaments[name] = Tournament(members, alpha, chosen, family)
    return Comparison(results, runs, tournaments, Success(tolerance, relative, target))


class Comparison:
    """The tables of all groups, each with a `group` column.

    `friedman_p`, `critical_difference`, `control` and `winner` are one value for one group, and a
    dict by group for several. `groups` holds each group's own comparison.
    """

    def __init__(
        self, results: Results, runs: pl.DataFrame, groups: dict[str, Tournament], success: Success
    ) -> None:
        self.results, self.runs, self.groups, self.success = results, runs, groups, success
        self.single_runs = has_single_runs(results)

    @property
    def friedman_p(self) -> Any:
        """The p-value of "all are equal" over the problems; the sign test's for two optimisers."""
        return self._each("friedman_p")

    @property
    def critical_difference(self) -> Any:
        """The smallest gap between mean ranks that Nemenyi's test calls significant."""
        return self._each("critical_difference")

    @property
    def control(self) -> Any:
        """The optimiser that `per_problem` tests against each other."""
        return self._each("control")

    @property
    def winner(self) -> Any:
        """The optimiser that is significantly better than every other, or None."""
        return self._each("winner")

    @cached_property
    def ranks(self) -> pl.DataFrame:
        """Each optimiser's mean rank over the problems that all of its group ran, best first."""
        return self._joined("ranks")

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """Every pair over all problems, with Holm's correction, and Nemenyi's p-value beside it."""
        return self._joined("pairs")

    @cached_property
    def per_problem(self) -> pl.DataFrame:
        """The control `a` against each rival `b`. The verdict is + where `a` is better."""
        need_single_runs(self.results, "Tests on each problem")
        return self._joined("per_problem")

    @cached_property
    def tally(self) -> pl.DataFrame:
        """The counts of +, = and − in `per_problem`, for each rival."""
        need_single_runs(self.results, "Tests on each problem")
        return self._joined("tally")

    @cached_property
    def successes(self) -> pl.DataFrame:
        """Each run, with whether and when it succeeded."""
        need_single_runs(self.results, "Running times")
        return successes(self.results, self.runs, self.success)

    @cached_property
    def ert(self) -> pl.DataFrame:
        """The expected running time: all evaluations up to success or the end, per success."""
        return summarise(self.successes).select(*CELL, "runs", "sr", "ert", "group")

    @cached_property
    def profiles(self) -> pl.DataFrame:
        """The share of targets reached against evaluations, over all problems."""
        return Curves(self.results, self.runs).overall()

    @cached_property
    def verdicts(self) -> dict[str, tuple[str, str]]:
        """For each group, a headline and the evidence for it."""
        return {
            name: (headline(g), evidence(g, self.single_runs)) for name, g in self.groups.items()
        }

    def __str__(self) -> str:
        return "\n".join(
            " ".join([f"{name}:", *words] if name else words)
            for name, words in self.verdicts.items()
        )

    def __repr__(self) -> str:
        return f"{self}\n{self.ranks}"

    def _repr_html_(self) -> str:
        return "".join(
            f"<p><b>{escape(f'{name}: {title}' if name else title)}</b> {escape(words)}</p>"
            + html_table(self.groups[name].ranks)
            for name, (title, words) in self.verdicts.items()
        )

    def _each(self, name: str) -> Any:
        values = {group: getattr(tournament, name) for group, tournament in self.groups.items()}
        return values if len(values) > 1 else next(iter(values.values()))

    def _joined(self, name: str) -> pl.DataFrame:
        return pl.concat(
            getattr(tournament, name).with_columns(group=pl.lit(group, pl.String))
            for group, tournament in self.groups.items()
        )
