"""Lineage: in many dimensions, a point gives away the points that it was made from."""

import numpy as np

from evoref.core.state import Matrix

RELATED = 5.6  # standard errors of a correlation; one unrelated pair in 1e8 exceeds it


def same(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Code that scales coordinates, or mixes parents with a weight of 1, adds rounding."""
    return np.abs(a - b) <= 1e-12


def kinship(children: Matrix, parents: Matrix) -> Matrix:
    """The correlation of each child with each parent over the coordinates, in standard errors."""
    return _standard(children) @ _standard(parents).T * np.sqrt(children.shape[1])


def shared(children: Matrix, parents: Matrix) -> np.ndarray:
    """How many coordinates each child has in common with each parent."""
    return np.array([np.count_nonzero(same(parents, child), axis=1) for child in children])


def nearest(children: Matrix, parents: Matrix) -> np.ndarray:
    """The index of each child's nearest parent."""
    return np.argmin((parents**2).sum(axis=1) - 2 * children @ parents.T, axis=1)


def inherited(x: Matrix) -> np.ndarray:
    """Whether an earlier point has the same value, for each coordinate of each point."""
    order, found = np.argsort(x, axis=0, kind="stable"), np.zeros(x.shape, bool)
    again = np.diff(np.take_along_axis(x, order, axis=0), axis=0) == 0
    np.put_along_axis(found, order[1:], again, axis=0)
    return found


def first_child(x: Matrix) -> int | None:
    """The first point that is related to an earlier one, or has some of its coordinates."""
    correlated = (np.abs(np.tril(kinship(x, x), -1)) > RELATED).any(axis=1)
    children = np.flatnonzero(correlated | (inherited(x).sum(axis=1) >= 2))
    return int(children[0]) if len(children) else None


def repeats(x: Matrix) -> np.ndarray:
    """Whether each point was evaluated before."""
    first: dict[bytes, int] = {}
    return np.array([first.setdefault(p.tobytes(), i) != i for i, p in enumerate(x + 0.0)], bool)


def _standard(x: Matrix) -> Matrix:
    centred = x - x.mean(axis=1, keepdims=True)
    return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-300)
