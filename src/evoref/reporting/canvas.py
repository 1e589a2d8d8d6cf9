"""Figures and axes placed by arithmetic: Matplotlib's layout passes cost more than a plot."""

import io
import math
from collections.abc import Sequence
from typing import Any

import matplotlib.figure
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from evoref.reporting.style import Styles, look, plain

WIDTH = 7.0  # inches, like all lengths here: the text width of a two-column page
_SMALLEST, _LARGEST = 1e-300, 1e300  # beyond them, the arithmetic of a scale overflows
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Figure(matplotlib.figure.Figure):
    """A figure that keeps its look when saved, and shows in a notebook without pyplot."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        with look():
            super().savefig(*args, **kwargs)

    def _repr_png_(self) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=130)
        return file.getvalue()

    def place(self, left: float, bottom: float, width: float, height: float) -> Axes:
        """New axes, in inches from the figure's lower left corner."""
        across, up = self.get_size_inches()
        axes = self.add_axes((left / across, bottom / up, width / across, height / up))
        axes.xaxis.set_label_coords(0.5, -0.24 / height)
        axes.yaxis.set_label_coords(-0.4 / width, 0.5)
        return axes


def text_width(labels: Sequence[str], size: float = 8) -> float:
    """Of the widest of these labels, which `plain` has made safe."""
    font = FontProperties(size=size)
    measure = text_to_path.get_text_width_height_descent
    return max((measure(label, font, ismath=False)[0] for label in labels), default=0) / 72 * 1.05


def panels(
    titles: Sequence[str],
    x_label: str,
    y_label: str = "",
    legend: Styles | None = None,
    *,
    left: float = 0.68,
    gap: float = 0.48,
    height: float | None = None,
) -> tuple[Figure, list[Axes]]:
    """A grid with a panel for each title, a legend above it, and one label for each direction."""
    columns = 2 if len(titles) == 4 else min(len(titles), 3)
    rows = math.ceil(len(titles) / columns)
    width = (WIDTH - left - 0.18 - gap * (columns - 1)) / columns
    height = height or (2.7, 1.9, 1.3)[columns - 1]
    labels = [plain(label) for label in legend or ()]
    across = max(1, min(len(labels), int((WIDTH - 0.2) / (text_width(labels) + 0.55))))
    top = 0.16 * math.ceil(len(labels) / across) + 0.08 * bool(labels)
    pitch = height + 0.46
    total = top + rows * pitch + 0.22
    figure = Figure(figsize=(WIDTH, total))
    result = []
    for i, title in enumerate(titles):
        row, column = divmod(i, columns)
        bottom = total - top - (row + 1) * pitch + 0.22
        axes = figure.place(left + column * (width + gap), bottom, width, height)
        title = plain(title, 60)
        size = 8.5 * min(1, (width + 0.8 * min(gap, 0.3)) / max(text_width([title], 8.5), 0.1))
        axes.set_title(title, fontsize=size)
        result.append(axes)
    figure.text((left + WIDTH) / 2 / WIDTH, 0.06 / total, x_label, ha="center")
    middle = (total - top) / 2 / total
    figure.text(0.06 / WIDTH, middle, y_label, rotation=90, ha="left", va="center")
    if legend:
        figure.legend(
            [Line2D([], [], **style._asdict()) for style in legend.values()],
            labels,
            loc="upper center",
            ncols=across,
            borderaxespad=0.1,
            labelspacing=0.4,
            columnspacing=1.4,
            handlelength=2.6,
            handletextpad=0.5,
        )
    return figure, result


def label_rows(axes: Axes, labels: Sequence[str], size: float = 8) -> None:
    """Names to the left of rows 0, 1, ... Plain text is far cheaper than ticks."""
    for row, label in enumerate(labels):
        axes.annotate(
            label,
            (0, row),
            xycoords=axes.get_yaxis_transform(),
            xytext=(-4, 0),
            textcoords="offset points",
            ha="right",
            va="center",
            fontsize=size,
        )


def say(axes: Axes, words: str) -> None:
    """In place of a plot that has nothing to show."""
    axes.text(0.5, 0.5, words, transform=axes.transAxes, ha="center", va="center", style="italic")
    axes.set(xticks=[], yticks=[])


def log_axis(axis: Axis, low: float, high: float, ticks: int = 5) -> None:
    """A log scale from low to high, with a few ticks at powers of ten."""
    first, last = math.ceil(math.log10(low) - 1e-9), math.floor(math.log10(high) + 1e-9)
    step = max(1, math.ceil((last - first + 1) / ticks))
    powers = range(math.ceil(first / step) * step, last + 1, step)
    _set_scale(axis, low, high, "log", [10.0**power for power in powers])
    axis.set_major_formatter(FuncFormatter(_power_label))


def floored(value: pl.Expr, floor: float | pl.Expr = 0.0) -> pl.Expr:
    """What `value_axis` can show: a value smaller in size than `floor` is raised to it."""
    least = pl.max_horizontal(floor, _SMALLEST)
    raised = pl.when(value.abs() < least).then(least).otherwise(value)
    return raised.clip(-_LARGEST, _LARGEST).name.keep()


def value_axis(axis: Axis, values: np.ndarray, floor: float = 0.0, ticks: int = 4) -> None:
    """A scale for errors or violations: logarithmic where they span decades, and signed where some
    are negative. `floor` is the size below which a value counts as zero."""
    low, high = float(values.min()), float(values.max())
    if low > 0 and high > 30 * low:
        margin = min((high / low) ** 0.04, 1e3)
        log_axis(axis, low / margin, min(high * margin, 1e305), ticks + 1)
    elif low < 0 and high > -30 * low:
        ends = [-(10.0 ** math.floor(math.log10(-low))), 0, 10.0 ** math.floor(math.log10(high))]
        _set_scale(axis, 3 * low, 3 * high, "symlog", ends, linthresh=floor or _SMALLEST)
        axis.set_major_formatter(FuncFormatter(_power_label))
    else:
        margin = 0.05 * (high - low) if high - low > 1e-9 * abs(high) else abs(high) / 2 or 1
        low, high = low - margin, high + margin
        places = np.asarray(MaxNLocator(ticks, min_n_ticks=2).tick_values(low, high))
        digits = 3 + max(0, int(math.log10(max(abs(low), abs(high)) / (high - low))))
        _set_scale(axis, low, high, "linear", [p for p in places if low <= p <= high])
        axis.set_major_formatter(FuncFormatter(lambda value, _: _label(value, digits)))


def _set_scale(
    axis: Axis, low: float, high: float, scale: str, ticks: list[Any], **how: Any
) -> None:
    name = "x" if axis is axis.axes.xaxis else "y"
    getattr(axis.axes, f"set_{name}lim")(low, high)
    if scale != "linear":
        getattr(axis.axes, f"set_{name}scale")(scale, **how)
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_minor_locator(NullLocator())


def _power_label(value: float, _: object = None) -> str:
    power = round(math.log10(abs(value))) if value else 0
    if power in (0, 1):
        return _label(value, 2)
    return "−" * int(value < 0) + "10" + str(power).translate(_RAISED)


def _label(value: float, digits: int) -> str:
    digits = max(digits, 5) if 1 <= abs(value) < 1e5 else digits  # 1200, not 1.2e3
    mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    return (f"{mantissa}e{int(power)}" if power else mantissa).replace("-", "−")
