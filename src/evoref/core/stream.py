"""The random numbers of compiled optimisers: SplitMix64 (Steele, Lea and Flood, 2014).

Number k of a stream is a hash of key + kγ, so blocks vectorise, and a run sees one sequence
whether it draws singly or in blocks.
"""

import math

import numpy as np

from evoref.core import maths
from evoref.core.jit import AVX512, inline, kernel
from evoref.core.native import float_of
from evoref.core.state import Indices, Run, Vector, vector_at
from evoref.core.workspace import reserve

GENERATOR = "SplitMix64, 53-bit uniforms, Box-Muller normals"
_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_ONE = 0x3FF << 52  # the bits of 1.0
_POOL = 1024  # numbers made at a time: they stay in the first-level cache


@inline
def mix(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inline
def _counter(key: np.uint64, k: int) -> np.uint64:
    return key + np.uint64(k + 1) * _GAMMA


@inline
def _uniform(counter: np.uint64) -> float:
    """The hash's top 53 bits over 2⁵³. Without AVX-512, only the longer way to it vectorises."""
    bits = np.int64(mix(counter) >> np.uint64(11))
    if AVX512:
        return bits * 2.0**-53
    return float_of(bits >> 1 | _ONE) - (1.0 - 2.0**-53 if bits & 1 else 1.0)


@inline
def uniform_number(key: np.uint64, k: int) -> float:
    """Number k of the stream with this key, counted from 0, on [0, 1)."""
    return _uniform(_counter(key, k))


@kernel
def _refill(run: Run, count: int) -> None:
    if count > run.pool_size or run.pool == 0:
        run.pool_size = max(_POOL, 2 * count)
        run.pool, run.spare_pool = reserve(run, run.pool_size), reserve(run, run.pool_size)
    run.pool, run.spare_pool = run.spare_pool, run.pool
    size = run.pool_size // count * count
    counter, pool = _counter(run.stream_key, run.drawn), vector_at(run.pool, size)
    for k in range(size):
        pool[k] = _uniform(counter)
        counter += _GAMMA
    run.pool_first, run.pool_end = run.drawn, run.drawn + size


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
    half, counter = len(out) // 2, _counter(run.stream_key, run.drawn)
    front, back = out[:half], out[half:]
    for k in range(half):
        front[k], back[k] = normal_pair(_uniform(counter), _uniform(counter + _GAMMA))
        counter += _GAMMA + _GAMMA
    run.drawn += 2 * half
    if len(out) % 2:
        out[len(out) - 1] = normal(run)


@kernel
def normal(run: Run) -> float:
    return normal_pair(uniform(run), uniform(run))[0]
