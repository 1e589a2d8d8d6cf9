"""Rank tests, written for ranks that come from the one ordering of results.

SciPy's functions would rank the values again and so undo the draws. The statistics are therefore
formed here and referred to SciPy's distributions; they equal SciPy's wherever draws are transitive.
The normal and χ² tails come from `scipy.special`, which loads far faster than `scipy.stats`.
"""

import math
from functools import cache

import numpy as np
import polars as pl
import scipy  # its subpackages load on first use
from numpy.typing import NDArray

from evoref.analysis.ordering import play

Floats = NDArray[np.float64]


def holm(p: Floats, tests: int = 0) -> Floats:
    """Holm's adjusted p-values, in a family of at least `tests`. NaN stands for no test.

    SciPy has only the corrections of the false discovery rate.
    """
    done = int(np.count_nonzero(~np.isnan(p)))
    order = np.argsort(p)[:done]
    adjusted = np.full(len(p), np.nan)
    steps = p[order] * (max(tests, done) - np.arange(done))
    adjusted[order] = np.minimum(np.maximum.accumulate(steps), 1)
    return adjusted


def friedman(ranks: Floats) -> float:
    """The p-value, corrected for ties, from a row of ranks for each problem."""
    k = ranks.shape[1]
    centred = ranks - (k + 1) / 2
    spread = np.sum(centred**2)
    if spread == 0:
        return 1.0
    statistic = (k - 1) * np.sum(centred.sum(axis=0) ** 2) / spread
    return float(scipy.special.chdtrc(k - 1, statistic))  # the upper tail of χ²


def sign_test(wins: int, losses: int) -> float:
    """Two-sided. Draws carry no sign and are left out."""
    return float(scipy.stats.binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0


def post_hoc(gaps: Floats, k: int, n: int) -> tuple[Floats, Floats]:
    """The z test's p-values and Nemenyi's, for gaps between the mean ranks of k optimisers on n
    problems (Demšar, 2006)."""
    z = np.abs(gaps) / _standard_error(k, n)
    distinct, where = np.unique(z.round(12), return_inverse=True)  # the range is slow to integrate
    nemenyi = scipy.stats.studentized_range.sf(distinct * math.sqrt(2), k, np.inf)[where]
    return 2 * scipy.special.ndtr(-z), nemenyi


def critical_difference(k: int, n: int, alpha: float) -> float:
    """The smallest gap between mean ranks that Nemenyi's test calls significant."""
    return _range_quantile(k, alpha) / math.sqrt(2) * _standard_error(k, n)


@cache
def _range_quantile(k: int, alpha: float) -> float:
    return float(scipy.stats.studentized_range.isf(alpha, k, np.inf))


def _standard_error(k: int, n: int) -> float:
    return math.sqrt(k * (k + 1) / (6 * n))


def rank_sums(samples: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    """The two-sided Mann-Whitney `p` and Vargha and Delaney's `effect`, for each value of `by`.

    Rows where `first` is true are one sample and the rest the other. The effect is the chance that
    a run of the first beats a run of the other, with a draw as half. `p` is NaN unless both have
    two runs. As in SciPy, it is exact for a small sample without draws, and otherwise normal, with
    a continuity correction.
    """
    score, first = (pl.col("wins") - pl.col("losses")).cast(pl.Float64), pl.col("first")
    tests = (
        play(samples, by)
        .group_by(by)
        .agg(
            n=first.sum().cast(pl.Float64),
            m=(~first).sum().cast(pl.Float64),
            surplus=score.filter(first).sum(),  # 2U − nm
            squares=(score**2).sum(),
            no_draws=(pl.col("wins") + pl.col("losses") == pl.col("games")).all(),
        )
    )
    n, m, surplus, squares = (tests[c].to_numpy() for c in ("n", "m", "surplus", "squares"))
    with np.errstate(divide="ignore", invalid="ignore"):
        deviation = np.sqrt(n * m * squares / ((n + m) * (n + m - 1)))  # under permutation
        p = np.minimum(2 * scipy.special.ndtr((1 - np.abs(surplus)) / deviation), 1)
        effect = 0.5 + surplus / (2 * n * m)
    fewer, more = np.minimum(n, m), np.maximum(n, m)
    small = (fewer >= 2) & (fewer <= 8) & (more <= 1000)
    for i in np.flatnonzero(small & tests["no_draws"].to_numpy()):
        p[i] = _exact(int(fewer[i]), int(more[i]), int(n[i] * m[i] - abs(surplus[i])) // 2)
    p[fewer < 2] = np.nan
    return tests.select(*by, p=pl.Series(p), effect=pl.Series(effect))


@cache
def _exact(n: int, m: int, u: int) -> float:
    """SciPy's exact p-value, from two samples that are made to have this U."""
    beaten = (u + np.arange(n)) // n  # how many of 0..m − 1 each value is above; they sum to u
    sample = beaten - 1 + np.arange(1, n + 1) / (n + 1)
    return float(scipy.stats.mannwhitneyu(sample, np.arange(m), method="exact").pvalue)
