"""A problem's properties, found by evaluating it: no formula is read.

Every probe is seeded, and evaluates only points of the box.
"""

import time
from collections.abc import Iterator

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

from evoref.core.problem import Problem
from evoref.core.state import Matrix, Vector

_NODES, _LARGEST_DEGREE = 24, 16
_SWAPS = 48  # each separates a given pair of variables with chance ½
_CHUNK = 2**20  # numbers in the points and values of one chunk
_KINDS = {0: "constant", 1: "linear", 2: "quadratic", 3: "cubic"}


def feasible_share(problem: Problem, samples: int, seconds: float) -> tuple[float, int]:
    """ρ among uniform points, and their number: fewer than `samples` if the time ran out."""
    random, deadline = np.random.default_rng(0), time.perf_counter() + seconds
    largest = max(_CHUNK // (problem.dim + problem.n_ineq + problem.n_eq), 1)
    drawn = feasible = 0
    while drawn < samples and (not drawn or time.perf_counter() < deadline):
        size = min(16 + drawn // 4, largest, samples - drawn)
        unit = random.random((size, problem.dim))
        x = _in_box(problem, unit)
        for j, values in problem.discrete.items():  # snapping alone would favour inner values
            x[:, j] = values[(unit[:, j] * len(values)).astype(int)]
        feasible += int(problem.evaluate(x).feasible.sum())
        drawn += size
    return feasible / drawn, drawn


def kinds(problem: Problem) -> list[str] | None:
    """Of f, each g and each h: constant, linear, quadratic, cubic, polynomial or nonlinear.

    Along a chord of the box, the Chebyshev coefficients of a polynomial drop to rounding error
    after its degree, while those of any other function fade gradually. Discrete variables are
    taken as continuous; it is None if the functions refuse that.
    """
    relaxed = variant(problem, discrete={}) if problem.discrete else problem
    random, nodes = np.random.default_rng(1), chebyshev.chebpts1(_NODES)
    transform = np.linalg.inv(chebyshev.chebvander(nodes, _NODES - 1))
    sizes, scale = np.zeros((_NODES, 1)), np.zeros(1)
    for start, end in [*_long_chords(random, problem.dim, 6), *_pairs(random, problem, 4)]:
        try:
            values = _values(relaxed, start + (end - start) * (nodes[:, None] + 1) / 2)
        except Exception:
            if relaxed is problem:
                raise
            return None
        with np.errstate(all="ignore"):  # a value that is not finite makes all of them NaN
            sizes = np.maximum(sizes, abs(transform @ values))
        scale = np.maximum(scale, abs(values).max(axis=0))
    return [_kind(column, top) for column, top in zip(sizes.T, scale, strict=True)]


def _kind(sizes: Vector, scale: float) -> str:
    if not np.isfinite(scale):
        return "nonlinear"
    for degree in range(_LARGEST_DEGREE + 1):
        rest = sizes[degree + 1 :].max()
        if rest <= min((1e-11 if degree else 1e-15) * scale, 1e-3 * sizes[degree]):
            return _KINDS.get(degree, "polynomial")
    return "nonlinear"


def separable(problem: Problem) -> NDArray[np.bool_]:
    """Whether f, each g and each h is a sum, or the largest or least, of one-variable terms.

    If so, swapping coordinates between two points keeps the sum, or the larger or the smaller, of
    their values.
    """
    random, quadruples = np.random.default_rng(2), []
    for a, b in _pairs(random, problem, _SWAPS):
        swap = random.random(problem.dim) < 0.5
        points = np.array([a, b, np.where(swap, b, a), np.where(swap, a, b)])
        quadruples.append(_values(problem, points))
    values = np.stack(quadruples, axis=1)
    values = np.where(np.isfinite(values).all(axis=0), values, 0.0)
    rounding = 1e-12 * np.median(abs(values[:, :_SWAPS]), axis=(0, 1)) + 1e-12 * abs(values).max(0)
    kept = [
        (abs(join(values[0], values[1]) - join(values[2], values[3])) <= rounding).all(axis=0)
        for join in (np.add, np.maximum, np.minimum)
    ]
    return np.any(kept, axis=0)


def active(problem: Problem, x: Vector) -> int | None:
    """The equalities, and the inequalities that a millionth of the box's width can bring to 0.

    It is None if x is infeasible by more than that.
    """
    width = problem.upper - problem.lower
    steps = 1e-6 * width * np.random.default_rng(3).choice([-1, 1], (32, problem.dim))
    at = problem.evaluate(x)
    around = problem.evaluate(np.clip(x + steps, problem.lower, problem.upper))
    reach_g, reach_h = (
        np.fmax.reduce(abs(near - here), initial=0.0) + 1e-12
        for near, here in ((around.g, at.g), (around.h, at.h))
    )
    if not ((at.g <= reach_g).all() and (abs(at.h) <= problem.tolerance + reach_h).all()):
        return None
    return int((at.g >= -reach_g).sum()) + problem.n_eq


def variant(problem: Problem, **changes: object) -> Problem:
    """A copy with other attributes. `copy.copy` would give a built-in problem back as it is."""
    other = Problem.__new__(Problem)
    vars(other).update(problem.__getstate__(), **changes)
    return other


def _pairs(random: np.random.Generator, problem: Problem, count: int) -> Iterator[Matrix]:
    """Pairs of points in the unit cube: anywhere, then ever closer to x* or the middle.

    Close up, a large bowl hides no ripples.
    """
    centre, width = np.full(problem.dim, 0.5), problem.upper - problem.lower
    if problem.x_star is not None:
        centre = (problem.x_star - problem.lower) / np.where(width > 0, width, 1)
    for spread in np.repeat([1.0, 1e-1, 1e-3], count):
        yield centre + spread * (random.random((2, problem.dim)) - centre)


def _long_chords(random: np.random.Generator, dim: int, count: int) -> Iterator[Matrix]:
    """From near one corner to near the opposite one, so that high powers show."""
    for _ in range(count):
        corner = random.random(dim) < 0.5
        yield abs(np.array([corner, ~corner]) - random.random((2, dim)) / 4)


def _in_box(problem: Problem, unit: Matrix) -> Matrix:
    x = problem.lower + unit * (problem.upper - problem.lower)
    return np.clip(x, problem.lower, problem.upper, out=x)


def _values(problem: Problem, unit: Matrix) -> Matrix:
    """A row of f, g and h for each point of the unit cube."""
    at = problem.evaluate(_in_box(problem, unit))
    return np.column_stack([at.f, at.g, at.h])
