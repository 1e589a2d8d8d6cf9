"""The pieces of a report: tables and pictures, in sections.

A piece has the `path` and `content` of its file beside the page. A `folded` one starts closed.
"""

import io
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from evoref.reporting import formatting, latex, style

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HEADINGS = {
    **{name: name.upper() for name in ("fr", "sr", "afeso", "afesf", "sp", "fp", "rpe", "ert")},
    "optimizer": "Optimiser",
    "p": "p",
    "p_adjusted": "p (Holm)",
    "p_nemenyi": "p (Nemenyi)",
}


@dataclass
class Table:
    """Cells as text. `tones` gives some (row, column) a class on the page."""

    name: str
    title: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]
    folded: bool = False
    bold: set[tuple[int, int]] = field(default_factory=set)
    tones: dict[tuple[int, int], str] = field(default_factory=dict)
    kind = "table"

    @classmethod
    def of(cls, name: str, title: str, caption: str, frame: pl.DataFrame, folded: bool) -> "Table":
        """A frame's columns, less `group` and those that are undefined throughout."""
        frame = formatting.without_undefined(frame.drop("group", strict=False))
        header = [_HEADINGS.get(c, c[0].upper() + c[1:].replace("_", " ")) for c in frame.columns]
        rows, numeric = formatting.rows(frame), formatting.numeric(frame)
        return cls(name, title, caption, header, rows, numeric, folded)

    @property
    def path(self) -> str:
        return f"tables/{self.name}.tex"

    @property
    def content(self) -> bytes:
        return latex.tabular(self.header, self.rows, self.numeric, self.bold).encode()


class Picture:
    """A figure, rendered at once so that it need not be kept."""

    kind = "picture"

    def __init__(
        self, name: str, title: str, caption: str, figure: "Figure", folded: bool = False
    ) -> None:
        self.name, self.title, self.caption = name, title, caption
        self.folded, self.src = folded, style.inline(figure)
        self.size = [round(72 * inches) for inches in figure.get_size_inches()]
        file = io.BytesIO()
        style.save_pdf(figure, file)
        self.content = file.getvalue()

    @property
    def path(self) -> str:
        return f"figures/{self.name}.pdf"


Piece: TypeAlias = Table | Picture


@dataclass
class Section:
    id: str
    title: str
    pieces: list[Piece]
    note: str = ""
