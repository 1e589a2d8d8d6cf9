"""Draw box plots of the final errors, a panel for each problem."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from evoref.analysis.ordering import FEASIBLE
from evoref.reporting.canvas import Figure, floored, label_rows, panels, say, text_width, value_axis
from evoref.reporting.style import MUTED, Styles, look, plain

_QUARTILES = {"low": 0, "q1": 0.25, "median": 0.5, "q3": 0.75, "high": 1}


@look()
def boxplots(runs: pl.DataFrame, problems: Sequence[str], styles: Styles) -> Figure:
    """Of the feasible runs. `runs` are ordered, with their optima."""
    error = pl.col("sign") * (pl.col("f") - pl.col("optimum"))
    error = floored(error, pl.col("draw")).filter(pl.col("tier") == FEASIBLE)
    table = (
        runs.filter(pl.col("problem").is_in(problems), pl.col("optimizer").is_in(list(styles)))
        .group_by("problem", "optimizer")
        .agg(
            pl.col("draw").first(),
            runs=pl.len(),
            feasible=error.len(),
            **{name: error.quantile(q, "linear") for name, q in _QUARTILES.items()},
        )
        .sort("optimizer")  # so that the same data give the same file
    )
    labels = [plain(label, 28) for label in styles]
    figure, all_axes = panels(
        problems,
        "Final error",
        left=text_width(labels, 7) + 0.15,
        gap=0.3,
        height=(0.125 if len(problems) > 2 else 0.2) * len(labels) + 0.1,
    )
    for axes, problem in zip(all_axes, problems, strict=True):
        _panel(axes, table.filter(problem=problem), styles)
        if axes.get_position().x0 == all_axes[0].get_position().x0:  # the first column
            label_rows(axes, labels, 7)
    return figure


def _panel(axes: Axes, table: pl.DataFrame, styles: Styles) -> None:
    """Two collections hold all boxes. `Axes.bxp` would make six artists for each."""
    place = {label: i for i, label in enumerate(styles)}
    axes.set(ylim=(len(styles) - 0.4, -0.6), yticks=[])
    drawn = table.filter(pl.col("feasible") > 0)
    if drawn.is_empty():
        say(axes, "No feasible result")
        return
    quartiles = drawn.select(*_QUARTILES).to_numpy()
    value_axis(axes.xaxis, quartiles, drawn["draw"][0], ticks=3)
    strokes: list[list[tuple[float, float]]] = []
    outlines, colours = [], []
    for label, (low, q1, median, q3, high) in zip(drawn["optimizer"], quartiles, strict=True):
        y = place[label]
        top, bottom = y - 0.32, y + 0.32
        outlines.append([(q1, top), (q3, top), (q3, bottom), (q1, bottom)])
        strokes += [[(low, y), (q1, y)], [(q3, y), (high, y)], [(median, top), (median, bottom)]]
        colours.append(styles[label].color)
    faces = [colour + "55" for colour in colours]
    lines = LineCollection(strokes, colors=np.repeat(colours, 3).tolist(), linewidths=[0.8, 0.8, 2])
    axes.add_collection(PolyCollection(outlines, fc=faces, ec=colours, lw=0.6), autolim=False)
    axes.add_collection(lines, autolim=False)
    axes.grid(axis="x")
    for row in table.filter(pl.col("feasible") < pl.col("runs")).iter_rows(named=True):
        where, words = axes.get_yaxis_transform(), f"{row['feasible']}/{row['runs']}"
        y = place[row["optimizer"]]
        axes.text(1.0, y, words, transform=where, va="center", fontsize=5.5, color=MUTED)
