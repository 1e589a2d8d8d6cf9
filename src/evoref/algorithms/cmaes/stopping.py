"""When a CMA-ES run counts as converged: to stop, or to restart."""

import math

from evoref.algorithms.algorithm import Options
from evoref.algorithms.cmaes.options import Restarts, StopRule
from evoref.algorithms.operators.ordering import Score, Scores, best_of, better, worst_of
from evoref.core.jit import inline, kernel
from evoref.core.maths import dot
from evoref.core.state import Matrix, Run, Vector, box


@inline
def history_length(d: int, size: int) -> int:
    return 10 + 30 * d // size


@inline
def patience(d: int, size: int) -> float:
    """Generations without a new best that make a restart."""
    return 100 + 100 * d**1.5 / size


@kernel
def values_agree(run: Run, o: Options, best: Score, worst: Score, history: Scores) -> bool:
    """The generation, and the recent generations' bests, span less than the tolerance.

    For restarts it is at least 1e-13 of the values' size, so their scale does not matter.
    """
    if o.stop_rule == StopRule.history:
        first, last = history[best_of(run, history)], history[worst_of(run, history)]
        if not _close(o, first, last):
            return False
    return _close(o, best, worst) and not better(run, worst, best)


@inline
def _close(o: Options, a: Score, b: Score) -> bool:
    if o.restarts == Restarts.ipop and a.violation == b.violation and a.f == b.f:
        return a.violation < math.inf
    relative = 1e-13 * abs(a.f) if o.restarts == Restarts.ipop else 0.0
    return a.violation == b.violation and abs(b.f - a.f) < max(o.f_tol, relative)


@kernel
def steps_vanish(
    run: Run, o: Options, scale: Vector, c: Matrix, path: Vector, last: Vector
) -> bool:
    """Every σs√Cⱼⱼ and σs|p_c| is below x_tol; for restarts, below 1e-13 of the box at least."""
    if o.stop_rule == StopRule.generation and o.x_tol > 0.0:
        return math.sqrt(dot(last, last)) < o.x_tol
    (lower, upper), relative = box(run), 1e-13 if o.restarts == Restarts.ipop else 0.0
    for j in range(run.dim):
        tolerance = max(o.x_tol, relative * (upper[j] - lower[j]))
        if scale[j] * max(math.sqrt(c[j, j]), abs(path[j])) >= tolerance and upper[j] > lower[j]:
            return False
    return True
