"""Sort a GA's first children into pairs of siblings, and find their parents."""

from typing import NamedTuple

import numpy as np

from evoref.auditing.inference import lineage
from evoref.auditing.inference.replay import places
from evoref.core.state import Matrix


class Brood(NamedTuple):
    """The first generation of one run, with the box as 0..1."""

    children: Matrix
    parents: Matrix  # each child's own, whose values it keeps where nothing changes them
    member: np.ndarray  # that parent's place in the population
    ranking: np.ndarray  # of all members, from 0
    sibling: np.ndarray  # −1 for a child that was not crossed, or has none on the tape
    crossed: np.ndarray

    @property
    def rank(self) -> np.ndarray:
        return self.ranking[self.member]

    @property
    def changed(self) -> np.ndarray:
        return ~lineage.same(self.children, self.parents)

    @property
    def exposed(self) -> np.ndarray:
        """Coordinates that did not cross, so that any change is a mutation."""
        still = ~self.changed[self.sibling] & (self.sibling >= 0)[:, None]
        return still | ~self.crossed[:, None]


def own_parents(children: Matrix, candidates: Matrix) -> tuple[np.ndarray, np.ndarray]:
    """The candidate that each child keeps most coordinates of, or else is nearest to; how many."""
    near = np.argsort(-lineage.kinship(children, candidates), axis=1)[:, :4]
    kept = np.count_nonzero(lineage.same(candidates[near], children[:, None]), axis=2)
    rows, best = np.arange(len(children)), kept.argmax(axis=1)
    return near[rows, best], kept[rows, best]


def brood(u: Matrix, values: np.ndarray, size: int, full: bool) -> Brood:
    """Unless a generation is `full`, with `size` children, it ends at the first grandchild."""
    length = size if full else generation_length(u, size) or size
    children = u[size : size + length]
    own = own_parents(children, u[:size])[0]
    moves = children - u[own]
    # SBX keeps the parents' sum, so siblings move away from their own parents in opposite ways.
    # Signs are compared, because a few large mutations would outweigh many small moves.
    signs = np.sign(moves) * ~lineage.same(children, u[own])
    counts = np.count_nonzero(signs, axis=1)
    opposed = -(signs @ signs.T) / np.sqrt(np.maximum(np.outer(counts, counts), 1))
    opposed[own[:, None] == own] = 0
    sibling, rows = opposed.argmax(axis=1), np.arange(len(children))
    strength = opposed[rows, sibling]
    paired = (sibling[sibling] == rows) & (strength > 0.45) & (strength * np.sqrt(counts) > 4)
    crossed = paired.copy()
    if paired.any():
        crossed |= counts > 0.75 * np.median(counts[paired])
    ranking = places(values[:size])
    return Brood(children, u[own], own, ranking, np.where(paired, sibling, -1), crossed)


def generation_length(u: Matrix, size: int) -> int | None:
    """Where children are better than their parents: the calls before the first grandchild."""
    children = u[size:]
    kin = lineage.kinship(children, u)
    kin[np.arange(len(u)) >= size + np.arange(len(children))[:, None]] = -np.inf
    near = np.argsort(-kin, axis=1)[:, :4]
    kept = np.count_nonzero(lineage.same(u[near], children[:, None]), axis=2)
    kept *= np.take_along_axis(kin, near, axis=1) > -np.inf
    late = np.where(near >= size, kept, 0).max(axis=1)
    early = np.maximum(
        np.where(near < size, kept, 0).max(axis=1), own_parents(children, u[:size])[1]
    )
    found = np.flatnonzero(late > early + 1)
    return int(found[0]) if len(found) else None


def initial_parents(x: np.ndarray, n: int, length: int, count: int) -> np.ndarray:
    """The initial members that are surely parents in the second generation, once for each child."""
    second = x[n + length : n + length + count]
    member, kept = own_parents(second, x[:n])
    return member[kept > lineage.shared(second, x[n : n + length]).max(axis=1)]
