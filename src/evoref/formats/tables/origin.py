"""What the names of a table's sheet, file and folder say of its runs."""

import re
from dataclasses import dataclass
from pathlib import Path

# 30D, D30, dim=30 or 30 dimensions, as a word of its own: not the end of SphereD30.
_DIMENSION = re.compile(
    r"(?i)[(\[]?(?<![^\W_])(?<![0-9][.,])"
    r"(?:(?:d|dim|dimension)[ =_-]*([0-9]{1,6})|([0-9]{1,6})[ -]?(?:d|dims?|dimension(?:s|al)?))"
    r"(?![^\W_]|[.,][0-9])[)\]]?"
)


@dataclass(frozen=True)
class Origin:
    """Where a table comes from."""

    name: str  # for messages
    titles: tuple[str, ...] = ()  # the names of its sheet, file and folder, the nearest first
    merged_cells: bool = False  # an empty name may repeat the one above it

    @classmethod
    def of(cls, path: Path) -> "Origin":
        return cls(str(path), (path.stem, path.absolute().parent.name))

    @property
    def problem(self) -> str:
        """The problem of a table that names none."""
        return next(iter(self.titles), self.name)

    @property
    def optimizer(self) -> str:
        """The optimiser of a table that names none. A bare 30D is no name."""
        return next(filter(without_dimension, self.titles), self.name)

    @property
    def dim(self) -> int | None:
        return next(filter(None, map(_dimension, self.titles)), None)


def without_dimension(title: str) -> str:
    return _DIMENSION.sub("", title).strip(" ,_-") if _dimension(title) else title


def _dimension(title: str) -> int | None:
    """From 2 up, since d1 is more likely a first day or data set."""
    found = _DIMENSION.search(title)
    return size if found and (size := int(found[1] or found[2])) > 1 else None
