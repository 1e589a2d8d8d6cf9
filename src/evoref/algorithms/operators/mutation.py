"""Polynomial mutation (Deb and Goyal, 1996)."""

import math

from evoref.algorithms.operators.genes import BLOCK, Genes, gather
from evoref.algorithms.parameters import Choice
from evoref.core.jit import inline, kernel
from evoref.core.maths import clip, power
from evoref.core.state import Indices, Run, Vector
from evoref.core.stream import failures, uniforms
from evoref.core.workspace import padded


class MutationForm(Choice):
    range = "a mutation's step is a share of the box's width"
    distance = "a mutation's step is a share of the distance to the bound that it moves towards"


@inline
def mutated(x: float, low: float, high: float, u: float, eta: float, form: int) -> float:
    """The two halves of the formula mirror each other, so both are written for a step down."""
    down = u < 0.5
    v = 2.0 * u if down else 2.0 - 2.0 * u
    room = x - low if down else high - x
    width = high - low
    if form == MutationForm.range:  # R ((2u + (1 − 2u)(1 − (x − l)/R)^(η+1))^s − 1)
        v, room = v + (1.0 - v) * power(1.0 - room / width, eta + 1.0), width
    step = room * (power(v, 1.0 / (eta + 1.0)) - 1.0)  # or ((2u)^s − 1)(x − l); s = 1/(η + 1)
    return clip(x + step if down else x - step, low, high)


@kernel
def mutate_children(
    run: Run, children: Vector, chosen: Indices, genes: Genes, rate: float, eta: float, form: int
) -> None:
    """Mutate each coordinate of the chosen children, flattened, with chance `rate`.

    Rather than draw for every coordinate, it jumps to the next one that mutates.
    """
    place, coordinate, value, _, low, high, jumps, _ = genes
    d, total, log_miss, at = run.dim, len(chosen) * run.dim, math.log1p(-rate), -1
    while at < total and rate > 0.0:
        u = uniforms(run, min(BLOCK, padded(int(rate * (total - at)) + 9)))  # a few to spare
        for k in range(len(u)):
            jumps[k] = failures(u[k], log_miss)
        count = 0
        for k in range(len(u)):
            at += 1 + int(jumps[k])
            if at >= total:
                break
            coordinate[count] = j = at % d
            place[count] = chosen[at // d] * d + j
            count += 1
        if count:
            gather(run, genes, children, count)
            u = uniforms(run, count)
            for k in range(count):
                jumps[k] = mutated(value[k], low[k], high[k], u[k], eta, form)
            for k in range(count):
                children[place[k]] = jumps[k]
