"""What several test modules need."""

from pathlib import Path

import numpy as np
import pytest

import evoref

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared(relative):
    """A file of reference data, which is not part of the repository. Skips where it is absent."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"the reference data {relative} is not beside the checkout")
    return path


def tape(optimizer, objective, lower, upper, budget, seed=1, **problem):
    """The points that an optimiser, or the reference with this name, evaluates, in order."""
    from evoref import algorithms
    from evoref.core.play import play

    points = []

    def recording(x):
        points.append(x.copy())
        return objective(x)

    if isinstance(optimizer, str):
        optimizer = algorithms.optimizer(optimizer)
    outcome = play(
        optimizer, evoref.Problem("tape", recording, lower, upper, **problem), budget, seed
    )
    assert outcome.status == "ok", outcome.message
    return np.array(points)


def compiled(*argument_types):
    """Compile a test's function, which may then call evoref's compiled helpers, as `.call`."""
    import numba

    from evoref.core.jit import Entry

    return lambda function: Entry(function, numba.void(*argument_types))


def idle_referee(lower, upper, seed=1):
    """Its `.state` gives an operator a box, a stream and a workspace. Keep it alive meanwhile."""
    from evoref.core.referee import Referee

    return Referee(evoref.Problem("box", sum, lower, upper).layout, 1000, seed)


def splitmix64(key, count):
    words = []
    for k in range(1, count + 1):
        z = (key + k * 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        words.append(z ^ z >> 31)
    return words


def numpys_stream(seed, count):
    """The uniform numbers that a compiled optimiser draws with this seed, from NumPy's SFC64."""
    from evoref.core.generators import LANES, stream_key

    words, lanes = splitmix64(int(stream_key(seed, 0)), 3 * LANES), []
    for lane in range(LANES):
        generator = np.random.SFC64()
        state = np.array([*words[lane::LANES], 1], np.uint64)
        generator.state = generator.state | {"state": {"state": state}}
        lanes.append(generator.random_raw(count // LANES + 1))
    return (np.column_stack(lanes).ravel()[:count] >> np.uint64(12)) / 2**52
