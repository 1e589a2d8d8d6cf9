"""Draw a panel for each problem: runtime profiles, convergence and box plots."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from evoref.analysis.curves import Curves
from evoref.analysis.ordering import FEASIBLE
from evoref.reporting.canvas import (
    Figure,
    label_rows,
    log_axis,
    panels,
    say,
    text_width,
    value_axis,
)
from evoref.reporting.style import MUTED, Style, look, plain

Styles = Mapping[str, Style]
BANDS = 4  # quartile bands are drawn for at most this many optimisers
_SMALLEST, _LARGEST = 1e-300, 1e300


@look()
def overall_profile(table: pl.DataFrame, styles: Styles) -> Figure:
    styles = _present(table, styles)
    figure, (axes,) = panels([""], "Evaluations", "Targets reached (%)", styles)
    _profile(axes, table, styles, ticks=5)
    return figure


@look()
def profiles(curves: Curves, problems: Sequence[str], styles: Styles) -> Figure:
    figure, cells = _grid(curves, problems, styles, "Targets reached (%)")
    for axes, table in cells:
        _profile(axes, table, styles)
    return figure


@look()
def convergence(curves: Curves, problems: Sequence[str], styles: Styles) -> Figure:
    figure, cells = _grid(curves, problems, styles, "Error")
    for axes, table in cells:
        floor = curves.facts[table["problem"][0]]["draw"]
        table = table.with_columns(_floored(pl.col("error", "lower", "upper"), floor))
        _lines(axes, table, "error", styles, floor, "No feasible result")
    return figure


@look()
def violation(curves: Curves, problems: Sequence[str], styles: Styles) -> Figure:
    """The mean violation, or the sum if the number of constraints is unknown."""
    known = all(curves.facts[problem]["n_constraints"] for problem in problems)
    figure, cells = _grid(curves, problems, styles, "Mean violation" if known else "Violation")
    for axes, table in cells:
        m = curves.facts[table["problem"][0]]["n_constraints"] if known else 1
        shown = pl.when(pl.col("violation") > 0).then(pl.col("violation") / m)
        table = table.with_columns(violation=shown.clip(_SMALLEST, _LARGEST))
        empty = "Feasible from the start" if table["error"].is_not_null().any() else "No result"
        _lines(axes, table, "violation", styles, _SMALLEST, empty)
    return figure


@look()
def boxes(runs: pl.DataFrame, problems: Sequence[str], styles: Styles) -> Figure:
    """Final errors of feasible runs. `runs` are ordered, with their optima."""
    error = pl.col("sign") * (pl.col("f") - pl.col("optimum"))
    error = _floored(error, pl.col("draw")).filter(pl.col("tier") == FEASIBLE)
    table = (
        runs.filter(pl.col("problem").is_in(problems), pl.col("optimizer").is_in(list(styles)))
        .group_by("problem", "optimizer")
        .agg(
            pl.col("draw").first(),
            runs=pl.len(),
            feasible=error.len(),
            **{f"q{i}": error.quantile(i / 4, "linear") for i in range(5)},
        )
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
        _boxes(axes, table.filter(problem=problem), styles)
        if axes.get_position().x0 == all_axes[0].get_position().x0:
            label_rows(axes, labels, 7)
    return figure


def _boxes(axes: Axes, table: pl.DataFrame, styles: Styles) -> None:
    place = {label: i for i, label in enumerate(styles)}
    axes.set(ylim=(len(styles) - 0.4, -0.6), yticks=[])
    drawn = table.filter(pl.col("feasible") > 0).sort("optimizer")
    if drawn.is_empty():
        say(axes, "No feasible result")
        return
    quartiles = drawn.select(f"q{i}" for i in range(5)).to_numpy()
    value_axis(axes.xaxis, quartiles, drawn["draw"][0] or _SMALLEST, ticks=3)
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


def _grid(
    curves: Curves, problems: Sequence[str], styles: Styles, y_label: str
) -> tuple[Figure, list[tuple[Axes, pl.DataFrame]]]:
    table = curves.table.filter(
        pl.col("problem").is_in(problems), pl.col("optimizer").is_in(list(styles))
    )
    figure, all_axes = panels(problems, "Evaluations", y_label, _present(table, styles))
    return figure, [(a, table.filter(problem=p)) for a, p in zip(all_axes, problems, strict=True)]


def _present(table: pl.DataFrame, styles: Styles) -> Styles:
    labels = set(table["optimizer"].unique())
    return {label: style for label, style in styles.items() if label in labels}


def _floored(error: pl.Expr, floor: float | pl.Expr) -> pl.Expr:
    """An error too small to decide a game is shown at the draw limit. A negative one stays."""
    least = pl.max_horizontal(floor, _SMALLEST)
    return (
        pl.when(error.abs() < least)
        .then(least)
        .otherwise(error)
        .clip(-_LARGEST, _LARGEST)
        .name.keep()
    )


def _profile(axes: Axes, table: pl.DataFrame, styles: Styles, ticks: int = 3) -> None:
    table = table.with_columns(pl.col("share") * 100)
    highest = table["share"].to_numpy().max()
    top = next((top for top in (2, 4, 10, 20, 40, 60, 80) if highest <= top), 100)
    axes.set(ylim=(-0.02 * top, 1.04 * top), yticks=np.linspace(0, top, ticks))
    _draw(axes, table, "share", styles)


def _lines(
    axes: Axes, table: pl.DataFrame, column: str, styles: Styles, floor: float, empty: str
) -> None:
    bands = ["lower", "upper"] if column == "error" and len(styles) <= BANDS else []
    values = table.select(column, *bands).to_numpy()
    if table[column].is_null().all():
        say(axes, empty)
        return
    value_axis(axes.yaxis, values[np.isfinite(values)], floor or _SMALLEST)
    _draw(axes, table, column, styles)
    for (label,), curve in table.group_by("optimizer", maintain_order=True) if bands else ():
        x, lower, upper = curve.select("evaluation", *bands).to_numpy().T
        axes.fill_between(x, lower, upper, color=styles[label].color, alpha=0.15, linewidth=0)


def _draw(axes: Axes, table: pl.DataFrame, column: str, styles: Styles) -> None:
    end = max(table["evaluation"].to_numpy().max(), 2)
    log_axis(axes.xaxis, 1, end * 1.15)
    axes.grid(axis="y")
    curves = table.partition_by("optimizer", as_dict=True)
    for i, (label, style) in enumerate(styles.items()):
        if (label,) not in curves:
            continue
        x, y = (curves[label,][name].to_numpy() for name in ("evaluation", column))
        # Markers are staggered, so that curves which coincide can all be seen.
        shown = np.flatnonzero(np.isfinite(y))
        places = np.searchsorted(x[shown], end ** (0.4 + (np.arange(3) + i / len(styles)) / 5))
        marks = shown[places.clip(max=len(shown) - 1)].tolist() if len(shown) else []
        thin = 1.2 if len(styles) <= 8 else 0.9
        axes.plot(x, y, **style._asdict(), markevery=marks, ms=3 * thin, mew=0, linewidth=thin)
