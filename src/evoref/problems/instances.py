"""Seeded shifts and rotations. `RandomState` is used because NumPy keeps its stream for ever."""

import zlib

import numpy as np

from evoref.catalogue.facts import Facts
from evoref.core.state import Matrix, Vector


def generator(facts: Facts, purpose: str) -> np.random.RandomState:
    key = zlib.crc32(f"{facts.member} {purpose}".encode())
    return np.random.RandomState(np.array([key, facts.parameters["instance"]]))


def central_point(random: np.random.RandomState, lower: Vector, upper: Vector) -> Vector:
    """Uniform in the middle 80% of the box, as the shifts of Ravber et al. are."""
    return lower + (upper - lower) * random.uniform(0.1, 0.9, len(lower))


def rotation(random: np.random.RandomState, dim: int) -> Matrix:
    """A uniformly distributed orthogonal matrix: Q of a normal matrix, with R's signs."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):  # the same bits in every process
        q, r = np.linalg.qr(random.standard_normal((dim, dim)))
    return q * np.sign(np.diag(r))
