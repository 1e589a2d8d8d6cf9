"""The random numbers of compiled optimisers: SplitMix64 (Steele, Lea and Flood, 2014).

Number k of a stream is a hash of key + kγ, so blocks vectorise, and a run sees one sequence
whether it draws singly or in blocks.
"""

import math

import numpy as np

from evoref.core import maths
from evoref.core.jit import inline, kernel
from evoref.core.state import Indices, Run, Vector, vector_at
from evoref.core.workspace import reserve

GENERATOR = "SplitMix64, 53-bit uniforms, Box-Muller normals"
_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_POOL = 1024  # numbers made at a time: they stay in the first-level cache


@inline
def mix(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def uniform_number(key: np.uint64, k: int) -> float:
    """Number k of the stream with this key, counted from 0, on [0, 1)."""
    return np.int64(mix(key + np.uint64(k + 1) * _GAMMA) >> np.uint64(11)) * 2.0**-53


@kernel
def _refill(run: Run, count: int) -> None:
    if count > run.pool_size or run.pool == 0:
        run.pool_size = max(_POOL, 2 * count)
        run.pool, run.spare_pool = reserve(run, run.pool_size), reserve(run, run.pool_size)
    run.pool, run.spare_pool = run.spare_pool, run.pool
    size = run.pool_size // count * count
    key, first, pool = run.stream_key, run.drawn, vector_at(run.pool, size)
    for k in range(size):
        pool[k] = uniform_number(key, first + k)
    run.pool_first, run.pool_end = first, first + size


@inline
def uniforms(run: Run, count: int) -> Vector:
    """The next numbers on [0, 1). Use them before drawing as many again, twice over."""
    if run.drawn + count > run.pool_end:
        _refill(run, count)
    address = run.pool + 8 * (run.drawn - run.pool_first)
    run.drawn += count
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


@kernel
def fill_normal(run: Run, out: Vector) -> None:
    half, key, first = len(out) // 2, run.stream_key, run.drawn
    front, back = out[:half], out[half:]
    for k in range(half):
        u, v = uniform_number(key, first + 2 * k), uniform_number(key, first + 2 * k + 1)
        front[k], back[k] = normal_pair(u, v)
    run.drawn += 2 * half
    if len(out) % 2:
        out[len(out) - 1] = normal(run)


@kernel
def normal(run: Run) -> float:
    return normal_pair(uniform(run), uniform(run))[0]
