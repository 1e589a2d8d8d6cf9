"""CRS4EAs (Veček, Mernik and Črepinšek, 2014): Glicko-2 ratings from a tournament of runs."""

import math
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from evoref.analysis.arguments import need_single_runs, number
from evoref.analysis.ordering import CELL, ORDER, in_given_order, ordered, play
from evoref.results.tables import Results

START, START_RD, VOLATILITY = 1500.0, 350.0, 0.06  # of a new player
SCALE = 173.7178  # rating points to a unit of Glicko-2's own scale
MIN_RD = 30.0  # as in Ravber et al. (2025)


def rate(
    results: Results, *, min_rd: float = MIN_RD, infeasible: str = "violation"
) -> pl.DataFrame:
    """Each optimiser's rating and its interval of ±2 RD, best first within each group.

    On each problem, an optimiser's n-th run plays the n-th run of every other in its group.
    `min_rd` is a floor under the rating deviation. Of two infeasible results the one with the
    lower violation wins; `infeasible="draw"` is EARS's rule instead.
    """
    runs = ordered(results, infeasible, slim=True)
    need_single_runs(results, "Ratings")
    return ratings(runs, min_rd)


def ratings(runs: pl.DataFrame, min_rd: float = MIN_RD) -> pl.DataFrame:
    """`rate`, for runs that are already ordered."""
    min_rd = number("min_rd", min_rd, 0, START_RD)
    rounds = runs.select(
        "group", *CELL, *ORDER, "limit", round=pl.col("run").rank("ordinal").over(CELL)
    )
    scores = (
        play(rounds, ["group", "problem", "round"])
        .group_by("optimizer", "group")
        .agg(pl.col("wins", "losses", "games").sum())
    )
    rating, rd = glicko(scores["wins"], scores["losses"], scores["games"])
    rd = np.clip(rd, min_rd, START_RD)
    table = scores.select(
        "optimizer",
        "group",
        rating=pl.Series(rating),
        rd=pl.Series(rd),
        lower=pl.Series(rating - 2 * rd),
        upper=pl.Series(rating + 2 * rd),
        wins="wins",
        draws=pl.col("games") - pl.col("wins") - pl.col("losses"),
        losses="losses",
    ).sort(-pl.col("rating"), "optimizer")
    return in_given_order(table, runs, "group")


def glicko(
    wins: ArrayLike, losses: ArrayLike, games: ArrayLike
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The rating and its deviation, with no floor, after one Glicko-2 period among new players.

    Every expected score is ½, so Glickman's steps 3 to 8 reduce to these lines. Step 5 is left
    out: it moves the volatility too little to change a rating by 0.001.
    """
    phi = START_RD / SCALE
    g = (1 + 3 * phi**2 / math.pi**2) ** -0.5
    information = np.asarray(games, float) * g**2 / 4  # 1/v
    surplus = g * (np.asarray(wins, float) - np.asarray(losses, float)) / 2  # Σ g (s − E)
    variance = 1 / (1 / (phi**2 + VOLATILITY**2) + information)  # φ'²
    return START + SCALE * variance * surplus, SCALE * np.sqrt(variance)
