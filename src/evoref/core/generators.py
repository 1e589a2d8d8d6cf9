"""The two sources of random bits, and how bits become uniform numbers.

An optimiser draws from 32 SFC64 generators (Doty-Humphrey's, as in NumPy) in turn. They need no
multiplication, so they run side by side in any processor's vector registers. SplitMix64 (Steele,
Lea and Flood, 2014) seeds them. It also makes the noise, because it can jump to any number.
"""

from typing import Any

import numpy as np

from evoref.core.jit import disjoint, inline
from evoref.core.native import float_of
from evoref.core.state import Vector

LANES = 32
_STEPS = 8  # of a generator, while its state is in registers
BLOCK = LANES * _STEPS
STATE_WORDS = 3 * LANES + 1  # each generator's a, then each b, each c, and their common counter
_ONE = 0x3FF << 52  # the bits of 1.0
_U = np.uint64


def stream_key(seed: int, stream: int) -> np.uint64:
    """Keys of different seeds and streams lie far apart: a 64-bit multiplicative hash."""
    return _U((2 * seed + stream) * 0xD1342543DE82EF95 % 2**64)


@inline
def splitmix(key: np.uint64, k: int) -> np.uint64:
    """Word k of SplitMix64 from this key, counted from 0."""
    z = key + _U(k + 1) * _U(0x9E3779B97F4A7C15)
    z = (z ^ (z >> _U(30))) * _U(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> _U(27))) * _U(0x94D049BB133111EB)
    return z ^ (z >> _U(31))


@inline
def as_uniform(word: np.uint64) -> float:
    """The top 52 bits over 2⁵², on [0, 1)."""
    return float_of(np.int64(word >> _U(12)) | _ONE) - 1.0


@inline
def seed_lanes(state: Any, key: np.uint64) -> None:
    for k in range(3 * LANES):
        state[k] = splitmix(key, k)
    state[3 * LANES] = 1


@disjoint
def next_block(state: Any, out: Vector) -> None:
    """The next `BLOCK` uniform numbers."""
    counter = state[3 * LANES]
    for lane in range(LANES):
        a, b, c = state[lane], state[LANES + lane], state[2 * LANES + lane]
        for step in range(_STEPS):
            word = a + b + (counter + _U(step))
            a, b, c = b ^ (b >> _U(11)), c + (c << _U(3)), (c << _U(24) | c >> _U(40)) + word
            out[step * LANES + lane] = as_uniform(word)
        state[lane], state[LANES + lane], state[2 * LANES + lane] = a, b, c
    state[3 * LANES] = counter + _U(_STEPS)
