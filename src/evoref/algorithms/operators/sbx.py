"""Simulated binary crossover (Deb and Agrawal, 1995), on a whole generation at once."""

from evoref.algorithms.operators.genes import BLOCK, Genes, gather
from evoref.algorithms.parameters import Choice
from evoref.core.jit import inline, kernel
from evoref.core.maths import clip, exp, log
from evoref.core.state import Indices, Run, Vector
from evoref.core.stream import uniform, uniforms


class Sbx(Choice):
    bounded = "SBX's spread is drawn so that children stay in the box"
    unbounded = "SBX's spread ignores the box, and children are clipped"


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
        if count >= BLOCK or (count > 0 and i + 2 == len(touched)):
            _cross_genes(run, children, genes, count, eta, form)
            count = 0


@inline
def _cross_genes(
    run: Run, children: Vector, genes: Genes, count: int, eta: float, form: int
) -> None:
    place, _, value, other, low, high, down, up = genes
    siblings = children[run.dim :]
    gather(run, genes, children, count)
    for k in range(count):
        other[k] = siblings[place[k]]
    for k in range(count):  # β for each child, with y₁ < y₂
        y1, y2 = min(value[k], other[k]), max(value[k], other[k])
        scale = 2.0 / (y2 - y1)
        down[k], up[k] = 1.0 + scale * (y1 - low[k]), 1.0 + scale * (high[k] - y2)
    u = uniforms(run, 2 * count)
    for beta in (down, up):
        _spread(beta[:count], u, eta, form == Sbx.bounded)
    swap = u[count:]
    for k in range(count):
        middle, half = 0.5 * (value[k] + other[k]), 0.5 * abs(value[k] - other[k])
        c1 = clip(middle - half * down[k], low[k], high[k])
        c2 = clip(middle + half * up[k], low[k], high[k])
        c1, c2 = (c2, c1) if swap[k] < 0.5 else (c1, c2)
        down[k], up[k] = (c1, c2) if half > 0.5e-14 else (value[k], other[k])
    for k in range(count):
        children[place[k]], siblings[place[k]] = down[k], up[k]


@inline
def _spread(q: Vector, u: Vector, eta: float, bounded: bool) -> None:
    """Turn β into Q = (uA)^s if uA ≤ 1, else (2 − uA)^−s; A = 2 − β^−(η+1) and s = 1/(η + 1).

    Each log and exp has a loop of its own, which keeps the processor's pipelines full.
    """
    s = 1.0 / (eta + 1.0)
    for k in range(len(q)):
        q[k] = -(eta + 1.0) * log(q[k])
    for k in range(len(q)):
        q[k] = u[k] * (2.0 - exp(q[k]) if bounded else 2.0)
    for k in range(len(q)):
        q[k] = (s if q[k] <= 1.0 else -s) * log(min(q[k], 2.0 - q[k]))
    for k in range(len(q)):
        q[k] = exp(q[k])
