"""Draw an ablation: each option's effect on the rating, with its interval."""

from typing import TYPE_CHECKING

from matplotlib.lines import Line2D

from evoref.reporting.canvas import WIDTH, Figure, label_rows, text_width
from evoref.reporting.style import INK, look, plain, styles

if TYPE_CHECKING:
    from evoref.auditing.ablation import Ablation

_OFFSETS = {"all": 0.0, "alone": -0.17, "left out": 0.17}


@look()
def ablation(result: "Ablation") -> Figure:
    """What `evoref.ablate` found. A hollow marker's interval includes no effect."""
    options = result.table.unique("option", maintain_order=True).select("option", "a", "b").rows()
    labels = [plain(f"{option}: {a} → {b}", 60) if option else "all" for option, a, b in options]
    place = {option: y for y, (option, _, _) in enumerate(options)}
    left, height = text_width(labels) + 0.2, 0.34 * len(labels) + 0.1
    figure = Figure(figsize=(WIDTH, height + 0.95))
    axes = figure.place(left, 0.42, WIDTH - left - 0.2, height)
    looks = {key: (s.color, s.marker) for key, s in styles(["alone", "left out"]).items()}
    for row in result.table.iter_rows(named=True):
        colour, marker = looks.get(row["switched"], (INK, "D"))
        y = place[row["option"]] + _OFFSETS[row["switched"]]
        face = "white" if row["verdict"] == "none found" else colour
        axes.plot([row["lower"], row["upper"]], [y, y], color=colour, linewidth=1.6)
        axes.plot(row["effect"], y, marker, color=colour, markersize=5, markerfacecolor=face)
    axes.axvline(0, color=INK, linewidth=0.6, zorder=1)
    label_rows(axes, labels)
    axes.set(ylim=(len(labels) - 0.4, -0.6), yticks=[], xlabel="Effect on the rating")
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    title = f"From {plain(result.a)} to {plain(result.b)}"
    figure.text(0.5, 1 - 0.08 / (height + 0.95), title, ha="center", va="top", fontsize=9)
    axes.legend(
        [Line2D([], [], color=colour, marker=marker) for colour, marker in looks.values()],
        ["switched alone", "lost if left out"],
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=2,
        borderaxespad=0,
    )
    return figure
