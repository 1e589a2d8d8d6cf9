"""An audit as one offline page, with pictures."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from evoref.auditing.result import Audit
from evoref.reporting import audit_text, style

_OWN, _REFERENCE = (s.color for s in style.styles(["own", "reference"]).values())


def as_html(audit: Audit) -> str:
    drawings = {"fits": _fits, "equivalence": _equivalence, "footprint": _footprint}
    with style.look():
        pictures = {
            k: style.inline(draw(audit)) for k, draw in drawings.items() if getattr(audit, k)
        }
    return style.render(
        "audit.html",
        audit=audit,
        headline=audit_text.headline(audit),
        summary=audit_text.summary(audit),
        parameters=audit_text.parameters(audit),
        equivalence=audit_text.EQUIVALENCE,
        pictures=pictures,
    )


def _fits(audit: Audit) -> Figure:
    figure = Figure(figsize=(7.5, 1.9), layout="constrained")
    panels = figure.subplots(1, max(len(audit.fits), 3), squeeze=False)[0]
    for axes in panels[len(audit.fits) :]:
        axes.set_visible(False)
    for axes, fit in zip(panels, audit.fits, strict=False):
        counts, edges = np.array(fit.counts), np.linspace(0, 1, len(fit.counts) + 1)
        slack = 3 / np.sqrt(counts.mean())
        axes.axhspan(1 - slack, 1 + slack, color=style.RULE, linewidth=0)
        axes.stairs(counts / counts.mean(), edges, baseline=None, color=_OWN, linewidth=1.4)
        reach = max(2 * slack, 1.15 * np.abs(counts / counts.mean() - 1).max())
        axes.set(
            xlim=(0, 1), ylim=(max(1 - reach, 0), 1 + reach), xlabel="quantile under the model"
        )
        axes.set_title(f"{fit.title.partition(':')[0]}: {counts.sum():,} values")
    panels[0].set_ylabel("seen / expected")
    return figure


def _equivalence(audit: Audit) -> Figure:
    figure = Figure(figsize=(7.5, 2.1), layout="constrained")
    panels = figure.subplots(1, len(audit.equivalence), sharey=True, squeeze=False)[0]
    for axes, c in zip(panels, audit.equivalence, strict=True):
        axes.ecdf(
            c.reference_errors, color=_REFERENCE, linestyle="--", label="the claimed reference"
        )
        axes.ecdf(c.errors, color=_OWN, label=style.plain(audit.optimizer, 36))
        axes.set(xscale="log", xlabel="error", title=f"{c.problem}: {c.outcome}")
        axes.tick_params(axis="x", which="minor", labelbottom=False)
        low, high = np.log10(axes.get_xlim())
        axes.set_xlim(10 ** np.floor(low), 10 ** np.ceil(high))
    panels[0].set_ylabel("share of runs")
    figure.legend(
        panels[0].lines,
        [str(line.get_label()) for line in panels[0].lines],
        loc="outside upper center",
        ncols=2,
    )
    return figure


def _footprint(audit: Audit) -> Figure:
    figure = Figure(figsize=(7.5, 2.6), layout="constrained")
    plane, course = figure.subplots(1, 2, width_ratios=(1, 2))
    points = np.array(audit.footprint)
    calls = np.arange(1, len(points) + 1)
    plane.add_patch(Rectangle((0, 0), 1, 1, fill=False, color=style.MUTED, linewidth=0.8))
    plane.scatter(*points.T, c=calls, s=3, linewidths=0, cmap="viridis")
    plane.set(aspect="equal", xlabel="first coordinate", ylabel="second coordinate")
    for bound in (0, 1):
        course.axhline(bound, color=style.MUTED, linewidth=0.8)
    course.scatter(calls, points[:, 0], c=calls, s=3, linewidths=0, cmap="viridis")
    course.set(xlabel="call", ylabel="first coordinate")
    return figure
