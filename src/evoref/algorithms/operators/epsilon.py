"""What εDE and εDEag share: their measure of violation, and DE/rand/1/exp with reflection."""

import math

import numpy as np

from evoref.algorithms.operators.ordering import WORST, Score
from evoref.algorithms.operators.population import another
from evoref.core import maths
from evoref.core.jit import disjoint, inline, kernel
from evoref.core.rules import submit
from evoref.core.state import Matrix, Run, Vector, box, constraint_values
from evoref.core.stream import below, failures


@inline
def measure(run: Run, x: Vector) -> Score:
    """One evaluation, with φ = Σ max(0, g) + Σ max(0, |h| − δ) as the violation.

    Unlike the referee's violation, φ falls to 0 continuously.
    """
    f = submit(run, x)
    if run.violation == math.inf:
        return WORST
    if run.n_eq == 0 or run.violation == 0.0:
        return Score(f, run.violation)
    values, phi = constraint_values(run), 0.0
    for k in range(len(values)):
        phi += max(values[k] if k < run.n_ineq else abs(values[k]) - run.tolerance, 0.0)
    return Score(f, phi)


@kernel
def measure_apart(run: Run, x: Vector) -> Score:
    """`measure` as a call, for places where its speed is not worth its compile time."""
    return measure(run, x)


@inline
def crossing_length(u: float, cr: float) -> float:
    """From a uniform number: one coordinate crosses, and each further one with chance CR."""
    return 1.0 + failures(u, min(maths.log(cr), -1e-300))


@inline
def make_trial(
    run: Run, trial: Vector, x: Matrix, i: int, pools: tuple[int, int], f: float, length: float
) -> None:
    """A trial for row i. Donors a and b come from the first pools[0] rows, c from pools[1]."""
    a = b = c = another(run, pools[0], i)
    while b == a:
        b = another(run, pools[0], i)
    while c == a or c == b:  # noqa: SIM109
        c = another(run, pools[1], i)
    if _cross(run, trial, x[i], x[a], x[b], x[c], f, int(length)):
        _reflect(run, trial)


@disjoint
def _cross(
    run: Run, trial: Vector, own: Vector, a: Vector, b: Vector, c: Vector, f: float, length: int
) -> bool:
    """uⱼ = aⱼ + F (bⱼ − cⱼ) for `length` coordinates from a random one on, cyclically.

    It mirrors at the bounds. True means that a mirror image would have left the box too.
    """
    lower, upper = box(run)
    d, start, too_far = len(trial), below(run, len(trial)), False
    for j in range(d):
        mutant, kept, place = a[j] + f * (b[j] - c[j]), own[j], j - start
        value = mutant if (place + d if place < 0 else place) < length else kept
        bound = maths.clip(value, lower[j], upper[j])
        image = bound + (bound - value)
        inside = (lower[j] <= image) & (image <= upper[j])
        trial[j] = image if inside else value
        too_far |= not inside
    return too_far


@kernel
def _reflect(run: Run, x: Vector) -> None:
    """An overshoot e lands e mod (the box's width) inside the bound."""
    lower, upper = box(run)
    for j in range(len(x)):
        bound, width = maths.clip(x[j], lower[j], upper[j]), upper[j] - lower[j]
        overshoot = np.fmod(x[j] - bound, width) if width > 0.0 else 0.0
        x[j] = maths.clip(bound - overshoot, lower[j], upper[j])
