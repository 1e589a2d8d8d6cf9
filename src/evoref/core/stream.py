"""The random numbers of compiled optimisers.

They are made in advance, a pool at a time. A run sees one sequence, whether it draws singly or in
blocks.
"""

import math

import numpy as np

from evoref.core import maths
from evoref.core.generators import BLOCK, STATE_WORDS, next_block, seed_lanes
from evoref.core.jit import disjoint, inline, kernel
from evoref.core.native import array_at
from evoref.core.state import Indices, Run, Vector, copy, vector_at
from evoref.core.workspace import padded, reserve

GENERATOR = "SFC64 in 32 lanes, 52-bit uniforms, Box-Muller normals"
_POOL = 1024  # numbers made at a time: they stay in the first-level cache


@kernel
def _refill(run: Run, count: int) -> None:
    """Move the numbers that are left to the front of the pool, and make new ones behind them."""
    if run.generators == 0:
        run.generators = reserve(run, STATE_WORDS)
        seed_lanes(array_at(run.generators, (STATE_WORDS,), np.uint64(0)), run.stream_key)
    state = array_at(run.generators, (STATE_WORDS,), np.uint64(0))
    left = vector_at(run.next_number, (run.pool_end - run.next_number) // 8)
    if 2 * count > run.pool_size:
        run.pool_size = max(_POOL, (2 * count // BLOCK + 1) * BLOCK)
        run.pool = reserve(run, 3 * run.pool_size // 2)  # fewer than `count` are ever left
    start = run.pool + 8 * padded(len(left))
    run.next_number, run.pool_end = start - 8 * len(left), start + 8 * run.pool_size
    copy(vector_at(run.next_number, len(left)), left)
    for address in range(start, run.pool_end, 8 * BLOCK):
        next_block(state, vector_at(address, BLOCK))


@inline
def uniforms(run: Run, count: int) -> Vector:
    """The next numbers on [0, 1). Use them before the next draw, which may overwrite them."""
    if run.next_number + 8 * count > run.pool_end:
        _refill(run, count)
    address = run.next_number
    run.next_number += 8 * count
    return vector_at(address, count)


@inline
def uniform(run: Run) -> float:
    return uniforms(run, 1)[0]


@inline
def below(run: Run, n: int) -> int:
    """A uniform integer in 0..n − 1."""
    return int(uniform(run) * n)


@inline
def failures(u: float, log_miss: float) -> float:
    """A geometric draw: the failures before a success, if a trial fails with chance e^log_miss."""
    return np.floor(min(maths.log(1.0 - u) / log_miss, 1e18))


@kernel
def shuffle(run: Run, items: Indices) -> None:
    """Fill with a uniform permutation of 0..n − 1 (Fisher-Yates, inside out)."""
    for i in range(len(items)):
        k = below(run, i + 1)
        items[i] = items[k]
        items[k] = i


@inline
def normal_pair(u: float, v: float) -> tuple[float, float]:
    """Box-Muller: two independent standard normals from two uniforms."""
    radius = math.sqrt(-2.0 * maths.log(1.0 - u))
    return radius * maths.cos_2pi(v), radius * maths.cos_2pi(v - 0.25)


@disjoint
def _normal_pairs(first: Vector, second: Vector, u: Vector) -> None:
    for k in range(len(first)):
        first[k], second[k] = normal_pair(u[2 * k], u[2 * k + 1])


@kernel
def fill_normal(run: Run, out: Vector) -> None:
    """The first half takes the first of each pair, and the second half the other."""
    half = len(out) // 2
    for start in range(0, half, _POOL // 8):
        count = min(_POOL // 8, half - start)
        _normal_pairs(out[start : start + count], out[half + start :], uniforms(run, 2 * count))
    if len(out) % 2:
        out[len(out) - 1] = normal(run)


@kernel
def normal(run: Run) -> float:
    return normal_pair(uniform(run), uniform(run))[0]
