"""Which of the options in which two configurations differ cause the gap between them."""

import contextlib
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist
from typing import Any, NamedTuple

import polars as pl

from evoref import algorithms, limits, names
from evoref.algorithms.algorithm import Algorithm
from evoref.algorithms.configuration import Configuration
from evoref.analysis.ordering import CELL, distinct, ordered, play
from evoref.analysis.rating import START, glicko
from evoref.errors import EvorefError
from evoref.names import Value
from evoref.results.tables import Results
from evoref.studies import optimizers
from evoref.studies.problems import Spec
from evoref.studies.run import run

CONFIDENCE = 0.99  # that all the intervals of one ablation hold together


@dataclass(frozen=True)
class Ablation:
    """`table` has the effect of moving from `a`'s value to `b`'s, in rating points.

    The first row switches all options. Each option then has a row in which it is switched `alone`
    in a, and one for what b loses when it is `left out`. `with` names any options
    that had to be switched first, on both sides, for that to make sense. `results` has the runs.
    """

    a: str
    b: str
    table: pl.DataFrame
    results: Results

    @property
    def causes(self) -> list[str]:
        """The options with an effect in either row, the largest first."""
        found = self.table.filter(pl.col("switched") != "all", pl.col("verdict") != "none found")
        ranked = found.sort(pl.col("effect").abs(), descending=True)
        return distinct(ranked, "option")

    def __repr__(self) -> str:
        with pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_hide_dataframe_shape=True, float_precision=0):
            return f"From {self.a} to {self.b}\n{self.table}"


class _Switch(NamedTuple):
    option: str
    switched: str
    companions: tuple[str, ...]  # options that had to be switched first, on both sides
    before: str
    after: str


def ablate(
    a: str,
    b: str,
    problems: Spec | Sequence[Spec] = "ravber2025",
    *,
    runs: int = 50,
    budget: int = 15_000,
    **study: Any,
) -> Ablation:
    """Switch each option in which two references or presets differ, alone and left out.

    An effect is the gap in rating between the two configurations of a row, in a tournament of
    the two. Further keywords, such as `seed`, `outside` and `jobs`, go to `evoref.run`.
    """
    first, second = _configuration(a), _configuration(b)
    algorithm = first.algorithm
    if second.algorithm is not algorithm:
        raise EvorefError(
            f"{first.name} is a {algorithm.name} and {second.name} a {second.algorithm.name}, so "
            "they have no options in common. Compare them with `evoref run` instead."
        )
    limits.whole_number("runs, for an interval,", runs, 2, limits.RUNS)
    switches = list(_switches(algorithm, first.values, second.values))
    players = dict.fromkeys(name for s in switches for name in (s.before, s.after))
    results = run(list(players), problems, runs=runs, budget=budget, **study)

    played = ordered(results)
    duels = {(s.before, s.after) for s in switches}
    z = NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / 2 / len(duels))  # Bonferroni
    rows = []
    for switch in switches:
        effect, error = _gap(played, switch.before, switch.after)
        lower, upper = effect - z * error, effect + z * error
        a_value, b_value = (c.values.get(switch.option, "") for c in (first, second))
        rows.append(
            {
                "option": switch.option,
                "a": names.spell_value(a_value) if switch.option else "",
                "b": names.spell_value(b_value) if switch.option else "",
                "switched": switch.switched,
                "with": ", ".join(switch.companions),
                "effect": effect,
                "lower": lower,
                "upper": upper,
                "verdict": "helps" if lower > 0 else "harms" if upper < 0 else "none found",
            }
        )
    return Ablation(first.name, second.name, pl.DataFrame(rows), results)


def _configuration(spec: str) -> Configuration:
    optimizer = optimizers.resolve(spec)
    if not isinstance(optimizer, Configuration):
        raise EvorefError(
            f"The options of {optimizer.name} cannot be switched: ablate takes references and "
            "presets. `evoref audit` finds the options that imitate it."
        )
    return optimizer


def _switches(
    algorithm: Algorithm, a: Mapping[str, Value], b: Mapping[str, Value]
) -> Iterator[_Switch]:
    start, end = algorithm.spelt(a), algorithm.spelt(b)
    if start == end:
        raise EvorefError(f"Both are {start}, so there is no option to switch.")
    yield _Switch("", "all", (), start, end)
    for option in (key for key in a if a[key] != b[key]):
        companions, without, changed = _moved(algorithm, a, b, option)
        yield _Switch(option, "alone", companions, without, changed)
        companions, without, changed = _moved(algorithm, b, a, option)
        yield _Switch(option, "left out", companions, changed, without)


def _moved(
    algorithm: Algorithm, source: Mapping[str, Value], target: Mapping[str, Value], option: str
) -> tuple[tuple[str, ...], str, str]:
    """`source` before and after it takes the target's value of `option`.

    Where that alone makes no sense, both first take as few other values as are needed.
    """
    others = [key for key in source if source[key] != target[key] and key != option]
    for companions in (c for size in range(len(others) + 1) for c in combinations(others, size)):
        before = {**source, **{key: target[key] for key in companions}}
        after = before | {option: target[option]}
        if option in algorithm.idle(after) and option not in algorithm.idle(target):
            continue
        with contextlib.suppress(EvorefError):
            first, second = (algorithms.optimizer(algorithm.spelt(v)) for v in (before, after))
            return companions, first.name, second.name
    return tuple(others), algorithm.spelt(source), algorithm.spelt(target)


def _gap(played: pl.DataFrame, before: str, after: str) -> tuple[float, float]:
    """How far `after` rates above `before` in a tournament of the two, and the standard error.

    A run meets all of the other's runs on its problem, but not the one with its own seed: twins
    that differ by a hair would always end in the same order. The gap is in proportion to the mean
    score, a U-statistic, whose variance comes from each seed's part in it. One imagined win and
    loss keep the error above 0 when every game ends alike.
    """
    if before == after:
        return 0.0, 0.0
    runs = played.filter(pl.col("optimizer").is_in([before, after]))
    for name, sharing in {"all": [], "own": ["optimizer"], "twin": ["run"]}.items():
        runs = play(runs, ["problem", *sharing]).with_columns(
            (pl.col("wins") - pl.col("losses")).alias(name)
        )
    score = (pl.col("all") - pl.col("own") - pl.col("twin")) / (pl.len().over(CELL) - 1)
    part = pl.col("part")
    totals = (
        runs.with_columns(part=pl.when(optimizer=after).then(score).otherwise(-score))
        .group_by("problem", "run")
        .agg(part.sum())
        .group_by("problem")
        .agg(surplus=part.sum() / 2, variance=part.var() * pl.len(), games=pl.len())
        .sum()
        .row(0, named=True)
    )
    per_win = 2 * (float(glicko(1, 0, totals["games"])[0]) - START)
    return per_win * totals["surplus"], per_win * math.sqrt(totals["variance"] + 2)
