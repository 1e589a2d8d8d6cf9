"""Draw the standings of one group: rating intervals and the critical-difference diagram."""

import math

import polars as pl

from evoref.analysis.tournament import Tournament
from evoref.reporting.canvas import WIDTH, Figure, label_rows, text_width
from evoref.reporting.style import INK, MUTED, Styles, look, plain


@look()
def rating_intervals(ratings: pl.DataFrame, styles: Styles) -> Figure:
    labels = [plain(label) for label in ratings["optimizer"]]
    left, height = text_width(labels) + 0.2, 0.2 * len(labels) + 0.1
    figure = Figure(figsize=(WIDTH, height + 0.48))
    axes = figure.place(left, 0.42, max(WIDTH - left - 0.55, 1), height)
    for y, row in enumerate(ratings.iter_rows(named=True)):
        colour, _, marker = styles[row["optimizer"]]
        axes.plot([row["lower"], row["upper"]], [y, y], color=colour, linewidth=2.2)
        axes.plot(row["rating"], y, marker, color=colour, markersize=6.5, mec="white", mew=0.7)
        where = axes.get_yaxis_transform()
        axes.text(1.015, y, f"{row['rating']:.0f}", transform=where, va="center", color=MUTED)
    label_rows(axes, labels)
    axes.set(ylim=(len(labels) - 0.4, -0.6), yticks=[], xlabel="Rating ± 2 RD")
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    return figure


@look()
def critical_difference(group: Tournament, styles: Styles) -> Figure:
    """Demšar's diagram. Its bars join those that `pairs` does not tell apart."""
    names, ranks = group.ranks["optimizer"].to_list(), group.ranks["mean_rank"].to_list()
    k, half, bars = len(names), math.ceil(len(names) / 2), alike(group)
    labels = [f"{plain(name, 32)} ({rank:.2f})" for name, rank in zip(names, ranks, strict=True)]
    left, right = text_width(labels[:half]) + 0.3, text_width(labels[half:]) + 0.3
    width = max(WIDTH - left - right, 1)
    first, pitch = 0.2 + 0.075 * len(bars), 0.17  # the y axis is in inches below the scale
    above = 0.55 if group.critical_difference else 0.28
    depth = first + (half - 1) * pitch + 0.15
    figure = Figure(figsize=(WIDTH, above + depth))
    axes = figure.place(left, 0, width, depth)
    axes.set(xlim=(1, max(k, 2)), ylim=(depth, 0), yticks=[])
    axes.set_xticks(range(1, k + 1, math.ceil(k / (4.5 * width))))
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    inch = (max(k, 2) - 1) / width
    for i, (name, label, rank) in enumerate(zip(names, labels, ranks, strict=True)):
        side, end, row = (-1, 1, i) if i < half else (1, k, k - 1 - i)
        x, y = end + side * 0.12 * inch, first + row * pitch
        style = styles[name]._asdict()
        axes.plot([rank, rank, x], [0, y, y], **style, markevery=[2], linewidth=1, clip_on=False)
        axes.text(x + side * 0.09 * inch, y, label, ha="right" if side < 0 else "left", va="center")
    for row, (i, j) in enumerate(bars):
        ends, y = [ranks[i] - 0.03 * inch, ranks[j] + 0.03 * inch], 0.11 + 0.075 * row
        axes.plot(ends, [y, y], color=INK, linewidth=2.6, solid_capstyle="butt", clip_on=False)
    if gap := group.critical_difference:
        ruler = [1, min(1 + gap, k)]
        axes.plot(ruler, [-0.3] * 2, "|-" if gap <= k - 1 else "-", color=MUTED, clip_on=False)
        axes.text(1, -0.38, f"Nemenyi's critical difference: {gap:.2f}", color=MUTED, fontsize=7.5)
    return figure


def alike(group: Tournament) -> list[tuple[int, int]]:
    """The longest stretches of the ranking, as first and last place, in which no two differ."""
    place = {name: i for i, name in enumerate(group.ranks["optimizer"])}
    reach = [len(place) - 1] * len(place)
    for a, b in group.pairs.filter(pl.col("verdict") != "=").select("a", "b").iter_rows():
        reach[place[a]] = min(reach[place[a]], place[b] - 1)
    for i in reversed(range(len(place) - 1)):
        reach[i] = min(reach[i], reach[i + 1])
    return [(i, j) for i, j in enumerate(reach) if j > i and (i == 0 or j > reach[i - 1])]
