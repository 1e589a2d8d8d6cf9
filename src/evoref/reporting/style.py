"""One look for every figure and page: a style for each optimiser, safe text and inline images."""

import base64
import io
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, TypeAlias

from evoref._version import __version__
from evoref.names import printable

if TYPE_CHECKING:
    from jinja2 import Environment
    from matplotlib.figure import Figure

CREATOR = "evoref"
INK, MUTED, RULE = "#1c2430", "#5b6675", "#e3e7ec"

# Okabe and Ito's colours, with a wine red for their yellow, which is faint on white.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#882255")
_DASHES = ((), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2))
_MARKERS = "os^DvPX"  # seven, so that two optimisers of one colour differ in marker too
_SETTINGS: Any = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titley": 1.0,  # a fixed place saves a layout pass
    "axes.titlepad": 4,
    "axes.linewidth": 0.6,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "text.color": INK,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "svg.fonttype": "none",
    "svg.hashsalt": "evoref",
    **{f"{axis}tick.color": MUTED for axis in "xy"},
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
    **{f"{axis}tick.labelsize": 7 for axis in "xy"},
    **{f"{axis}tick.major.size": 2.5 for axis in "xy"},
    **{f"{axis}tick.major.pad": 2 for axis in "xy"},
}


class Style(NamedTuple):
    """Keywords for Matplotlib's `plot`, as `**style._asdict()`."""

    color: str
    linestyle: Any
    marker: str


Styles: TypeAlias = Mapping[str, Style]  # by label


def styles(labels: Iterable[str]) -> dict[str, Style]:
    """A colour-blind-safe style for each label, by position. The first 224 are all different."""
    result = {}
    for i, label in enumerate(dict.fromkeys(labels)):
        dashes = _DASHES[i // len(_COLOURS) % len(_DASHES)]
        result[label] = Style(
            _COLOURS[i % len(_COLOURS)], (0, dashes) if dashes else "-", _MARKERS[i % len(_MARKERS)]
        )
    return result


def plain(text: str, length: int = 48) -> str:
    """A user's text for Matplotlib: never mathtext, on one line, its middle left out if long."""
    text = printable(text)
    if len(text) > length:
        text = f"{text[: length // 2]}…{text[-((length - 1) // 2) :]}"
    return text.replace("$", r"\$")


@contextmanager
def look() -> Iterator[None]:
    """Build and save figures inside this. It ignores the user's settings and restores them."""
    import matplotlib.style

    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # a browser has other fonts
        yield


def save_pdf(figure: "Figure", file: BinaryIO) -> None:
    with look():
        figure.savefig(file, format="pdf", metadata={"Creator": CREATOR, "CreationDate": None})


def inline(figure: "Figure") -> str:
    """The figure as the `src` of an `<img>`: vector, and part of the page."""
    file = io.BytesIO()
    with look():
        figure.savefig(file, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()


def render(template: str, **values: object) -> str:
    """A page of `reporting/templates`, with all values escaped. Pages extend `base.html`."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("evoref.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(creator=CREATOR, version=__version__)
    return environment
