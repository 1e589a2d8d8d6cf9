"""How ABC's onlookers choose the sources that they visit."""

import math

from evoref.algorithms.operators.ordering import Scores, as_numbers
from evoref.algorithms.parameters import Choice
from evoref.core import maths
from evoref.core.jit import inline, kernel
from evoref.core.state import Indices, Run, Vector
from evoref.core.stream import failures, uniform, uniforms


class OnlookerWeight(Choice):
    max_scaled = "a source's chance is 0.1 + 0.9 of its fitness over the best fitness"
    fitness = "a source's chance is in proportion to its fitness"
    inverse = "a source's chance is in proportion to 1/(f + 0.01)"
    gap = "a source's chance is in proportion to its lead over the worst"
    exp = "a source's chance is in proportion to exp(-f)"
    exp_scaled = "a source's chance is in proportion to exp(-f / mean |f|)"
    objective = "a source's chance is in proportion to f, which favours bad sources"


class OnlookerPick(Choice):
    sweep = "onlookers go round the sources, and visit each with its chance"
    roulette = "each onlooker draws a source independently"
    single_pass = "onlookers go round the sources only once, however few visits that makes"


@inline
def fitness(f: float) -> float:
    """q = 1/(1 + f) for f ≥ 0, else 1 + |f|"""
    return 1.0 / (1.0 + f) if f >= 0.0 else 1.0 - f


@kernel
def weigh_sources(run: Run, rule: int, scores: Scores, p: Vector) -> None:
    """Each source's chance p. Where the weights sum to 0 or overflow, all are equally likely."""
    as_numbers(run, scores, p)
    if rule == OnlookerWeight.max_scaled:  # pᵢ = 0.1 + 0.9 qᵢ / max q
        best = math.inf
        for i in range(len(p)):
            best = p[i] if p[i] < best else best
        scale = 0.9 / fitness(best) if best < 1e300 else 0.0
        for i in range(len(p)):
            p[i] = 0.1 + scale * fitness(p[i])
        return
    worst, size, total = -math.inf, 0.0, 0.0
    for i in range(len(p)):
        if p[i] < math.inf:
            worst, size = max(worst, p[i]), size + abs(p[i]) / len(p)
    for i in range(len(p)):
        p[i] = _weight(rule, p[i], worst, size) if p[i] < math.inf else 0.0
        total += p[i]
    for i in range(len(p)):
        p[i] = max(p[i] / total, 0.0) if 0.0 < abs(total) < math.inf else 1.0 / len(p)


@inline
def _weight(rule: int, f: float, worst: float, mean_size: float) -> float:
    if rule == OnlookerWeight.fitness:
        return fitness(f)
    if rule == OnlookerWeight.inverse:
        return 1.0 / (f + 0.01)
    if rule == OnlookerWeight.gap:
        return worst - f
    if rule == OnlookerWeight.objective:
        return f
    return math.exp(-f if rule == OnlookerWeight.exp else -f / mean_size)


@kernel
def pick_sources(run: Run, rule: int, p: Vector, picks: Indices) -> int:
    """Fill `picks` with the sources to visit, in order, and give their number. It spoils p."""
    if rule == OnlookerPick.roulette:
        return _roulette(run, p, picks)
    largest = 0.0
    for i in range(len(p)):
        largest = p[i] if p[i] > largest else largest
    if largest < 0.2:
        return _sparse_sweep(run, rule == OnlookerPick.single_pass, p, largest, picks)
    m = 0
    while True:  # visit source i if U < pᵢ
        u = uniforms(run, len(p))
        for i in range(len(p)):
            picks[m] = i
            m += u[i] < p[i]
            if m == len(picks):
                return m
        if rule == OnlookerPick.single_pass:
            return m


@inline
def _sparse_sweep(run: Run, once: bool, p: Vector, largest: float, picks: Indices) -> int:
    """The same sweep by thinning: jump to where U < max p, and visit with chance pᵢ / max p."""
    m, i, log_miss = 0, -1, maths.log(1.0 - largest)
    while m < len(picks):
        i += 1 + int(failures(uniform(run), log_miss))
        if once and i >= len(p):
            break
        while i >= len(p):
            i -= len(p)
        picks[m] = i
        m += uniform(run) * largest < p[i]
    return m


@inline
def _roulette(run: Run, p: Vector, picks: Indices) -> int:
    for i in range(1, len(p)):
        p[i] += p[i - 1]
    for m in range(len(picks)):
        spin, first, size = uniform(run) * p[len(p) - 1], 0, len(p)
        while size > 1:  # bisect for the first sum above the spin
            half = size // 2
            first += half * (p[first + half - 1] <= spin)
            size -= half
        picks[m] = first
    return len(picks)
