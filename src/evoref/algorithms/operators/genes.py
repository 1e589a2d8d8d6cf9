"""Genes gathered from many children, so that their costly powers run in long vector loops."""

from typing import NamedTuple

from evoref.core.jit import inline, kernel
from evoref.core.state import Indices, Run, Vector, box
from evoref.core.workspace import indices, matrix, padded

BLOCK = 256  # genes worked on at a time


class Genes(NamedTuple):
    place: Indices  # in the flattened children
    coordinate: Indices
    value: Vector
    other: Vector  # the sibling's
    low: Vector
    high: Vector
    first: Vector  # room for intermediate results
    second: Vector


@kernel
def new_genes(run: Run) -> Genes:
    size = padded(BLOCK + run.dim)
    v = matrix(run, 6, size)
    return Genes(indices(run, size), indices(run, size), v[0], v[1], v[2], v[3], v[4], v[5])


@inline
def gather(run: Run, genes: Genes, children: Vector, count: int) -> None:
    """Fetch the values and bounds of the first `count` places."""
    (lower, upper), (place, coordinate, value, _, low, high, _, _) = box(run), genes
    for k in range(count):
        value[k], low[k], high[k] = children[place[k]], lower[coordinate[k]], upper[coordinate[k]]
