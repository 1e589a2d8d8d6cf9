"""Simulated binary crossover (Deb and Agrawal, 1995), on a whole generation at once."""

from typing import NamedTuple

from evoref.algorithms.parameters import Choice
from evoref.core.jit import inline, kernel
from evoref.core.maths import clip, power
from evoref.core.state import Indices, Run, Vector, box
from evoref.core.stream import uniform, uniforms
from evoref.core.workspace import indices, vector

_BLOCK = 256  # genes worked on at a time


class Sbx(Choice):
    bounded = "SBX's spread is drawn so that children stay in the box"
    unbounded = "SBX's spread ignores the box, and children are clipped"


class Genes(NamedTuple):
    """Genes gathered from many children, so that their costly powers run in one vector loop."""

    place: Indices  # in the flattened children
    coordinate: Indices
    first: Vector
    second: Vector
    low: Vector
    high: Vector


@inline
def new_genes(run: Run) -> Genes:
    size = _BLOCK + run.dim
    return Genes(
        indices(run, size),
        indices(run, size),
        vector(run, size),
        vector(run, size),
        vector(run, size),
        vector(run, size),
    )


@kernel
def cross_pairs(
    run: Run,
    children: Vector,
    touched: Indices,
    genes: Genes,
    pc: float,
    gene_rate: float,
    eta: float,
    form: int,
) -> None:
    """Cross consecutive children, flattened, in place; mark those whose pair crossed."""
    d, count = run.dim, 0
    place, coordinate = genes.place, genes.coordinate
    for i in range(0, len(touched), 2):
        touched[i] = touched[i + 1] = uniform(run) < pc
        if touched[i]:
            u = uniforms(run, d)
            for j in range(d):
                place[count], coordinate[count] = i * d + j, j
                count += u[j] < gene_rate
        if count >= _BLOCK or (count > 0 and i + 2 == len(touched)):
            _cross_genes(run, children, genes, count, eta, form)
            count = 0


@inline
def _cross_genes(
    run: Run, children: Vector, genes: Genes, count: int, eta: float, form: int
) -> None:
    place, coordinate, first, second, low, high = genes
    (lower, upper), siblings = box(run), children[run.dim :]
    for k in range(count):
        first[k], second[k] = children[place[k]], siblings[place[k]]
        low[k], high[k] = lower[coordinate[k]], upper[coordinate[k]]
    u = uniforms(run, 2 * count)
    swap, bounded = u[count:], form == Sbx.bounded
    for k in range(count):
        y1, y2 = min(first[k], second[k]), max(first[k], second[k])
        gap = y2 - y1
        down = _spread(u[k], 1.0 + 2.0 * (y1 - low[k]) / gap, eta, bounded)
        up = _spread(u[k], 1.0 + 2.0 * (high[k] - y2) / gap, eta, bounded)
        c1 = clip(0.5 * (y1 + y2 - gap * down), low[k], high[k])
        c2 = clip(0.5 * (y1 + y2 + gap * up), low[k], high[k])
        c1, c2 = (c2, c1) if swap[k] < 0.5 else (c1, c2)
        first[k], second[k] = (c1, c2) if gap > 1e-14 else (first[k], second[k])
    for k in range(count):
        children[place[k]], siblings[place[k]] = first[k], second[k]


@inline
def _spread(u: float, beta: float, eta: float, bounded: bool) -> float:
    """Q = (uA)^s if uA ≤ 1, else (2 − uA)^−s, with A = 2 − β^−(η+1) and s = 1/(η + 1)."""
    scaled = u * (2.0 - power(beta, -(eta + 1.0)) * bounded)
    s = 1.0 / (eta + 1.0)
    return power(scaled if scaled <= 1.0 else 2.0 - scaled, s if scaled <= 1.0 else -s)
