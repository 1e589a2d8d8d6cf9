"""The polynomial functions and the random stream, against NumPy and SciPy."""

import numba
import numpy as np
import pytest
from scipy import stats

from evoref.core import maths, stream
from evoref.core.native import MATRIX, VECTOR
from evoref.core.state import RUN
from tests.support import compiled, idle_referee, numpys_stream, splitmix64


@compiled(VECTOR, MATRIX)
def functions(x, out):
    for i in range(len(x)):
        out[0, i], out[1, i] = maths.cos_2pi(x[i]), maths.log(abs(x[i]))
        out[2, i], out[3, i] = maths.exp(x[i]), maths.arctan(x[i])
        out[4, i] = maths.tan_pi(x[i] - np.rint(x[i]))


def test_the_polynomials_agree_with_numpy():
    random = np.random.default_rng(0)
    x = random.choice([-1, 1], 200_000) * 10 ** random.uniform(-8, 2.8, 200_000)
    out, reduced = np.empty((5, len(x))), x - np.rint(x)
    functions.call(x, out)
    assert np.abs(out[0] - np.cos(2 * np.pi * reduced)).max() < 3e-15
    assert np.allclose(out[1], np.log(abs(x)), rtol=1e-15, atol=1e-16)
    assert np.allclose(out[2], np.exp(x), rtol=1e-13, atol=0)
    assert np.allclose(out[3], np.arctan(x), rtol=1e-15, atol=0)
    assert np.allclose(out[4], np.tan(np.pi * reduced), rtol=1e-9, atol=0)


@compiled(RUN, numba.intp, VECTOR)
def draws(run, block, out):
    if block == 0:
        stream.fill_normal(run, out)
        return
    for start in range(0, len(out), block):
        u = stream.uniforms(run, block)
        for k in range(block):
            out[start + k] = u[k]


@compiled(RUN, VECTOR)
def growing_blocks(run, out):
    start, size = 0, 5
    while start + size <= len(out):
        u = stream.uniforms(run, size)
        for k in range(size):
            out[start + k] = u[k]
        start, size = start + size, 3 * size


def draw(size, block, seed=1):
    referee, out = idle_referee([0], [1], seed), np.empty(size)
    draws.call(referee.state, block, out)
    return out


def test_the_seeding_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]  # seed 1234567
    assert splitmix64(1234567, 3) == published


def test_the_stream_is_numpys_sfc64_in_lanes():
    assert np.array_equal(draw(6400, 1, seed=7), numpys_stream(7, 6400))


def test_no_number_is_lost_when_the_pool_grows():
    referee, out = idle_referee([0], [1], 3), np.empty(sum(5 * 3**k for k in range(8)))
    growing_blocks.call(referee.state, out)
    assert np.array_equal(out, numpys_stream(3, len(out)))


@pytest.mark.parametrize("block", [3, 700, 2100])
def test_blocks_and_single_draws_are_one_sequence(block):
    assert np.array_equal(draw(6300, block), draw(6300, 1))


def test_normals_are_normal_and_independent():
    z = draw(400_001, 0)
    assert stats.kstest(z, "norm").pvalue > 1e-3
    assert abs(np.corrcoef(z[:200_000] ** 2, z[200_000:-1] ** 2)[0, 1]) < 0.01


def test_neighbouring_seeds_give_unrelated_streams():
    first = np.array([draw(1, 1, seed=seed)[0] for seed in range(1, 3001)])
    assert stats.kstest(first, "uniform").pvalue > 1e-3
    assert abs(np.corrcoef(first[:-1], first[1:])[0, 1]) < 0.07
