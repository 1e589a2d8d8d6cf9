"""Twins: the same seed with other answers. The first point that differs depends on the change."""

import numpy as np
from numpy.typing import ArrayLike

from evoref.auditing.bench import Bench, Box
from evoref.auditing.tape import Tape


def first_difference(a: Tape, b: Tape) -> int | None:
    """The index of the first point that differs, among those that both tapes have."""
    n = min(len(a), len(b))
    same = (a.x[:n] == b.x[:n]) | (np.isnan(a.x[:n]) & np.isnan(b.x[:n]))
    differing = np.flatnonzero(~same.all(axis=1))
    return int(differing[0]) if len(differing) else None


def parting(bench: Bench, box: Box, answers: ArrayLike, others: ArrayLike) -> int | None:
    """Where twins with these two lists of answers part."""
    seed = bench.seed()
    return first_difference(*(bench.tape(box, a, seed, at_least=1) for a in (answers, others)))
