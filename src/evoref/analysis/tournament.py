"""The tests among the optimisers of one group, and the verdict that follows from them."""

from functools import cached_property

import numpy as np
import polars as pl

from evoref import limits
from evoref.analysis import significance
from evoref.analysis.ordering import (
    ORDER,
    common_problems,
    distinct,
    in_given_order,
    median_results,
    play,
)
from evoref.errors import EvorefError

_TESTS = {"p": pl.Float64, "p_adjusted": pl.Float64}
_PAIRS = {"a": pl.String, "b": pl.String, **_TESTS, "p_nemenyi": pl.Float64, "verdict": pl.String}


class Tournament:
    """One group's comparison. `runs` are ordered, with their copies marked.

    `medians` has each cell's median run with its rank on that problem. The mean `ranks` are over
    the `ranked` problems, which every optimiser ran; the other `problems` are `left_out`.

    `test` is how optimisers are told apart over all problems: "friedman", "sign" for two
    optimisers, "rank_sum" on a single problem, and None where nothing can be tested.
    """

    def __init__(self, runs: pl.DataFrame, alpha: float, control: str | None, family: str) -> None:
        self.runs, self.alpha, self.family = runs, alpha, family
        self.optimizers = distinct(runs, "optimizer")
        k = len(self.optimizers)
        if k > limits.TOURNAMENT:
            raise EvorefError(
                f"A comparison tests every pair, so it takes at most {limits.TOURNAMENT} "
                f"optimisers in a group, not {k:,}. Split them into groups, or use `evoref rate`."
            )
        self.problems = distinct(runs, "problem")
        medians = play(median_results(runs), ["problem"])
        self.medians = in_given_order(medians, runs, "problem", "optimizer")
        self.problem_ranks = common_problems(self.medians)
        self.ranked = distinct(self.problem_ranks, "problem")
        self.left_out = distinct(runs.remove(pl.col("problem").is_in(self.ranked)), "problem")
        n = len(self.ranked)
        self._ranks = self.problem_ranks["rank"].to_numpy().reshape(n, k)
        means = pl.Series(self._ranks.mean(axis=0) if n else [None] * k, dtype=pl.Float64)
        self.ranks = pl.DataFrame({"optimizer": self.optimizers, "mean_rank": means}).sort(
            "mean_rank", "optimizer"
        )
        self.leader: str = self.ranks["optimizer"][0]
        self.control, self.control_given = control or self.leader, control is not None
        self.test = _test_for(k, n)

    @cached_property
    def friedman_p(self) -> float | None:
        """The p-value of "all are equal" over the problems; the sign test's for two optimisers."""
        if self.test == "sign":
            first = self._ranks[:, 0]
            return significance.sign_test(int(np.sum(first < 1.5)), int(np.sum(first > 1.5)))
        return significance.friedman(self._ranks) if self.test == "friedman" else None

    @property
    def differ(self) -> bool:
        """Whether the test over the problems rejects "all are equal"."""
        return self.friedman_p is not None and self.friedman_p < self.alpha

    @property
    def critical_difference(self) -> float | None:
        if self.test != "friedman":
            return None
        return significance.critical_difference(len(self.optimizers), len(self.ranked), self.alpha)

    @cached_property
    def pairs(self) -> pl.DataFrame:
        """Every pair, with `a` the better ranked. The verdict is + where it is surely better."""
        if self.test is None:
            return pl.DataFrame(schema=_PAIRS)
        names, means = self.ranks["optimizer"], self.ranks["mean_rank"].to_numpy()
        a, b = np.triu_indices(len(names), 1)
        nemenyi, effect = np.full(len(a), np.nan), np.ones(len(a))
        if self.test == "friedman":
            p, nemenyi = significance.post_hoc(means[a] - means[b], len(names), len(self.ranked))
        elif self.test == "sign":
            p = np.array([self.friedman_p])
        else:
            tests = pl.concat(
                self._rank_sums(names[i], names[i + 1 :].to_list(), self.ranked)
                for i in range(len(names) - 1)
            )
            p, effect = tests["p"].to_numpy(), tests["effect"].to_numpy()
        may_differ = self.test == "rank_sum" or self.differ  # the test of all comes first
        return (
            pl.DataFrame({"a": names[a], "b": names[b], "p": p, "p_adjusted": significance.holm(p)})
            .fill_nan(None)
            .with_columns(
                p_nemenyi=pl.Series(nemenyi).fill_nan(None),
                verdict=self._verdict(pl.lit(pl.Series(effect))) if may_differ else pl.lit("="),
            )
        )

    @cached_property
    def per_problem(self) -> pl.DataFrame:
        """The control `a` against each rival `b` on each problem."""
        rivals = [name for name in self.ranks["optimizer"] if name != self.control]
        tests = self._rank_sums(self.control, rivals, self.problems)
        # A control that is picked for being best was picked from among all pairs.
        pairs_a_rival = 1 if self.control_given else len(self.optimizers) / 2
        p, adjusted = tests["p"].to_numpy(), np.empty(len(tests))
        families = len(self.problems) if self.family == "problem" else 1
        for family in np.split(np.arange(len(p)), families):
            size = round(np.count_nonzero(~np.isnan(p[family])) * pairs_a_rival)
            adjusted[family] = significance.holm(p[family], size)
        effect = pl.col("effect")
        return (
            tests.select("problem", "a", "b", "p", p_adjusted=pl.Series(adjusted), effect=effect)
            .fill_nan(None)
            .with_columns(verdict=pl.when(effect.is_not_null()).then(self._verdict(effect)))
        )

    @cached_property
    def tally(self) -> pl.DataFrame:
        """On how many problems the control is better than, level with and worse than each rival."""
        verdict, tested = pl.col("verdict"), pl.col("p").is_not_null()
        return self.per_problem.group_by("a", "b", maintain_order=True).agg(
            better=(verdict == "+").sum(),
            equal=((verdict == "=") & tested).sum(),
            worse=(verdict == "-").sum(),
            untested=(~tested).sum(),
        )

    @property
    def short_of_runs(self) -> bool:
        """Whether a test on some problem falls short although the runs do not overlap at all."""
        tests = self.per_problem.drop_nulls("p").filter(verdict="=")
        return tests["effect"].is_in([0.0, 1.0]).any()

    @cached_property
    def beaten(self) -> list[str]:
        """Those that the best ranked is significantly better than."""
        return self.pairs.filter(a=self.leader, verdict="+")["b"].to_list()

    @property
    def winner(self) -> str | None:
        """The optimiser that is significantly better than every other, if there is one."""
        return self.leader if self.test and len(self.beaten) == len(self.optimizers) - 1 else None

    def _verdict(self, effect: pl.Expr) -> pl.Expr:
        sign = pl.when(effect > 0.5).then(pl.lit("+")).otherwise(pl.lit("-"))
        return pl.when(pl.col("p_adjusted") < self.alpha).then(sign).otherwise(pl.lit("="))

    def _rank_sums(self, a: str, rivals: list[str], problems: list[str]) -> pl.DataFrame:
        """`a` against each rival on each problem, in that order. Copies count once."""
        others = pl.DataFrame({"b": rivals}, schema={"b": pl.String})
        wanted = pl.DataFrame({"problem": problems}).join(
            others, how="cross", maintain_order="left_right"
        )
        runs = self.runs.select("problem", *ORDER, "limit", "copy", b="optimizer").filter(
            ~pl.col("copy")
        )
        ours = runs.filter(b=a).drop("b").join(wanted, on="problem").with_columns(first=True)
        theirs = runs.join(wanted, on=["problem", "b"], how="semi").with_columns(first=False)
        tests = significance.rank_sums(pl.concat([ours, theirs]), ["problem", "b"])
        return wanted.join(
            tests, on=["problem", "b"], how="left", maintain_order="left"
        ).with_columns(a=pl.lit(a))


def _test_for(optimizers: int, problems: int) -> str | None:
    if optimizers < 2 or problems == 0:
        return None
    if problems == 1:
        return "rank_sum"
    return "sign" if optimizers == 2 else "friedman"
