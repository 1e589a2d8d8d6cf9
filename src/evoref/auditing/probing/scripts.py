"""The boxes and the answers that probes are made of."""

import numpy as np
from numpy.typing import ArrayLike

from evoref.auditing.probing.tape import WORSE, Bowl
from evoref.core.state import Vector

Box = tuple[Vector, Vector]


def cube(dim: int, half: float = 100.0, centre: float = 0.0) -> Box:
    return np.full(dim, centre - half), np.full(dim, centre + half)


def uneven(dim: int) -> Box:
    """Sides from 20 to 200 long, none centred on the origin, and some without it."""
    width = np.roll(np.geomspace(20, 200, dim), dim // 2).round()
    lower = (width * np.resize([-0.3, 0.25, -0.8, -1.4], dim)).round()
    return lower, lower + width


def bowl(box: Box, place: ArrayLike | None = None, shape: str = "sphere") -> Bowl:
    """A bowl with its lowest point at `place` in 0..1, by default well off the centre."""
    lower, width = box[0], box[1] - box[0]
    at = off_centre(len(lower)) if place is None else np.asarray(place)
    return Bowl(lower + width * at, width, shape)


def off_centre(dim: int) -> Vector:
    return np.resize([0.22, 0.71, 0.8, 0.31, 0.26], dim)


def freeze(calls: int, first: ArrayLike = ()) -> Vector:
    """The first answers as given, and then ever worse ones, with a wide relative spread."""
    first = np.asarray(first, float)
    return np.concatenate([first, np.linspace(WORSE, 3 * WORSE, calls - len(first))])


def drift(rng: np.random.Generator, size: int, generations: int) -> Vector:
    """Random answers in 1..50 that fall by half a standard deviation in each generation."""
    z = rng.standard_normal((generations, size)) - 0.5 * np.arange(generations)[:, None]
    return 1 + 49 * ((z - z.min()) / np.ptp(z)).ravel()
