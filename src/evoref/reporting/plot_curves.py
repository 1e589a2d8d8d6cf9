"""Draw against evaluations: runtime profiles, error and violation."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib.axes import Axes

from evoref.analysis.curves import Curves
from evoref.reporting.canvas import Figure, floored, log_axis, panels, say, value_axis
from evoref.reporting.style import Styles, look

BANDS = 4  # quartile bands are drawn for at most this many optimisers


@look()
def overall_profile(table: pl.DataFrame, styles: Styles) -> Figure:
    styles = _present(table, styles)
    figure, (axes,) = panels([""], "Evaluations", "Targets reached (%)", styles)
    _profile(axes, table, styles, ticks=5)
    return figure


@look()
def profiles(curves: Curves, problems: Sequence[str], styles: Styles) -> Figure:
    figure, cells = _grid(curves, problems, styles, "Targets reached (%)")
    for axes, _, table in cells:
        _profile(axes, table, styles)
    return figure


@look()
def convergence(curves: Curves, problems: Sequence[str], styles: Styles) -> Figure:
    figure, cells = _grid(curves, problems, styles, "Error")
    columns = ["error", "lower", "upper"] if len(styles) <= BANDS else ["error"]
    for axes, problem, table in cells:
        if table["error"].is_null().all():
            say(axes, "No feasible result")
            continue
        draw = curves.facts[problem]["draw"]
        table = table.with_columns(floored(pl.col(columns), draw))
        values = table.select(columns).to_numpy()
        value_axis(axes.yaxis, values[np.isfinite(values)], draw)
        _lines(axes, table, pl.when(violation=0).then("error"), styles)
        for (label,), curve in table.group_by("optimizer", maintain_order=True):
            x, error, *band = curve.select("evaluation", *columns).to_numpy().T
            colour = styles[label].color
            if curves.run == "median":  # it has an error before it is feasible, too
                axes.plot(x, error, color=colour, alpha=0.3, linewidth=0.7, zorder=1)
            elif band:
                axes.fill_between(x, *band, color=colour, alpha=0.15, linewidth=0)
    return figure


@look()
def violation(curves: Curves, problems: Sequence[str], styles: Styles) -> Figure:
    """The mean violation, or the sum if the number of constraints is unknown."""
    known = all(curves.facts[problem]["n_constraints"] for problem in problems)
    figure, cells = _grid(curves, problems, styles, "Mean violation" if known else "Violation")
    total = pl.col("violation")
    for axes, problem, table in cells:
        m = curves.facts[problem]["n_constraints"] if known else 1
        shown = pl.when(total > 0).then(floored(total / m))
        if len(values := table.select(shown).drop_nulls()):
            value_axis(axes.yaxis, values.to_numpy())
            _lines(axes, table, shown, styles)
        else:
            say(axes, "No result" if table["error"].is_null().all() else "Feasible from the start")
    return figure


def _grid(
    curves: Curves, problems: Sequence[str], styles: Styles, y_label: str
) -> tuple[Figure, list[tuple[Axes, str, pl.DataFrame]]]:
    """A figure, and for each problem its panel, its name and its curves."""
    table = curves.table.filter(
        pl.col("problem").is_in(problems), pl.col("optimizer").is_in(list(styles))
    )
    figure, axes = panels(problems, "Evaluations", y_label, _present(table, styles))
    return figure, [(a, p, table.filter(problem=p)) for a, p in zip(axes, problems, strict=True)]


def _present(table: pl.DataFrame, styles: Styles) -> Styles:
    labels = set(table["optimizer"].unique())
    return {label: style for label, style in styles.items() if label in labels}


def _profile(axes: Axes, table: pl.DataFrame, styles: Styles, ticks: int = 3) -> None:
    highest = 100 * table["share"].to_numpy().max()
    top = next((top for top in (2, 4, 10, 20, 40, 60, 80) if highest <= top), 100)
    axes.set(ylim=(-0.02 * top, 1.04 * top), yticks=np.linspace(0, top, ticks))
    _lines(axes, table, 100 * pl.col("share"), styles)


def _lines(axes: Axes, table: pl.DataFrame, height: pl.Expr, styles: Styles) -> None:
    """A line for each optimiser, with gaps where `height` is null."""
    end = max(table["evaluation"].to_numpy().max(), 2)
    log_axis(axes.xaxis, 1, end * 1.15)
    axes.grid(axis="y")
    points = table.select("optimizer", x="evaluation", y=height)
    curves = points.partition_by("optimizer", as_dict=True)
    for i, (label, style) in enumerate(styles.items()):
        if (label,) not in curves:
            continue
        x, y = (curves[label,][name].to_numpy() for name in "xy")
        # Markers are staggered, so that curves which coincide can all be seen.
        shown = np.flatnonzero(np.isfinite(y))
        places = np.searchsorted(x[shown], end ** (0.4 + (np.arange(3) + i / len(styles)) / 5))
        marks = shown[places.clip(max=len(shown) - 1)].tolist() if len(shown) else []
        weight = 1.2 if len(styles) <= 8 else 0.9
        axes.plot(x, y, **style._asdict(), markevery=marks, ms=3 * weight, mew=0, linewidth=weight)
