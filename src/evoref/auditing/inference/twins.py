"""Twins: the same seed with other answers. The first point that differs depends on the change."""

import numpy as np
from numpy.typing import ArrayLike

from evoref.auditing.probing.bench import Bench
from evoref.auditing.probing.scripts import Box
from evoref.auditing.probing.tape import Tape


def first_difference(a: Tape, b: Tape) -> int | None:
    """The index of the first point that differs, among those that both tapes have."""
    n = min(len(a), len(b))
    same = (a.x[:n] == b.x[:n]) | (np.isnan(a.x[:n]) & np.isnan(b.x[:n]))
    differing = np.flatnonzero(~same.all(axis=1))
    return int(differing[0]) if len(differing) else None


def twins(bench: Bench, box: Box, *scripts: ArrayLike, at_least: int | None = None) -> list[Tape]:
    """A tape for each list of answers, all from one fresh seed."""
    seed = bench.seed()
    return [bench.tape(box, answers, seed, at_least=at_least) for answers in scripts]


def parting(bench: Bench, box: Box, answers: ArrayLike, others: ArrayLike) -> int | None:
    """Where twins with these two lists of answers part."""
    return first_difference(*twins(bench, box, answers, others, at_least=1))
