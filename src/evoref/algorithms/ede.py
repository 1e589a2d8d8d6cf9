"""εDE, the winner of the CEC 2006 competition (Takahama and Sakai, 2006)."""

import math
from collections.abc import Iterator

from evoref.algorithms.algorithm import Algorithm, Options
from evoref.algorithms.operators import gradient
from evoref.algorithms.operators.epsilon import crossing_length, make_trial, measure, measure_apart
from evoref.algorithms.operators.ordering import (
    Score,
    Scores,
    better,
    new_scores,
    rank,
    smallest_violation,
    tighten,
)
from evoref.algorithms.operators.population import population, scatter
from evoref.algorithms.operators.threads import one_thread
from evoref.algorithms.parameters import Number, count, probability
from evoref.core.jit import kernel
from evoref.core.state import Matrix, Run, Vector, copy
from evoref.core.stream import uniform, uniforms
from evoref.core.workspace import indices, matrix, vector


def search(run: Run, o: Options) -> None:
    n, d, equalities = o.population, run.dim, run.n_eq > 0
    x, trials = matrix(run, n + o.elites, d), matrix(run, n, d)  # the elites follow the members
    scores, trial_scores, elite_phi = new_scores(run, n), new_scores(run, n), vector(run, o.elites)
    lengths, winners = vector(run, n), indices(run, n)
    newton = gradient.new_newton(run, run.n_ineq + run.n_eq if equalities else 0)
    for i in range(n):
        scatter(run, x[i])
        scores[i] = measure_apart(run, x[i])
    pool = n
    if equalities and smallest_violation(scores, max(n // 5, 1)) > 0.0:  # ε(0)
        pool += _choose_elites(run, x, scores, elite_phi)
        tighten(run, scores)

    while True:
        chances, cr, won = uniforms(run, n), o.cr, 0
        for i in range(n):
            lengths[i] = crossing_length(chances[i], cr)
        batch = n if pool == n else 1  # trials made at once: a new elite is a donor straight away
        for first in range(0, n, batch):
            for i in range(first, first + batch):
                make_trial(run, trials[i], x, i, (pool, pool), o.f, lengths[i])
            for i in range(first, first + batch):
                score = measure(run, trials[i])
                if equalities and (uniform(run) < o.gradient_rate) & (score.violation > run.level):
                    score = _repair(run, o, newton, trials[i], score)
                trial_scores[i] = score
            if pool > n:
                _offer(x[n:], elite_phi, trials[first], trial_scores[first].violation)
        for i in range(n):  # listed without a branch, which could not be predicted
            winners[won] = i
            won += better(run, trial_scores[i], scores[i])
        for k in range(won):
            i = winners[k]
            copy(x[i], trials[i])
            scores[i] = trial_scores[i]
        if run.level > 0.0:
            tighten(run, scores)
        if run.level == 0.0:
            pool = n


@kernel
def _choose_elites(run: Run, x: Matrix, scores: Scores, elite_phi: Vector) -> int:
    """Copy the members of least φ to the rows behind the population."""
    n = len(scores)
    order = indices(run, n)
    rank(run, scores, order, indices(run, n))  # the level is still 0
    for k in range(len(elite_phi)):
        copy(x[n + k], x[order[k]])
        elite_phi[k] = scores[order[k]].violation
    return len(elite_phi)


@kernel
def _offer(elites: Matrix, elite_phi: Vector, u: Vector, phi: float) -> None:
    """The trial replaces the elite of the largest φ, if its own is smaller."""
    worst = 0
    for k in range(1, len(elites)):
        worst = k if elite_phi[k] > elite_phi[worst] else worst
    if phi < elite_phi[worst]:
        copy(elites[worst], u)
        elite_phi[worst] = phi


@kernel
def _repair(run: Run, o: Options, newton: gradient.Newton, u: Vector, score: Score) -> Score:
    for _ in range(o.gradient_steps):
        if not run.level < score.violation < math.inf:
            break
        score = gradient.step(run, newton, gradient.aim(run, newton, False), u, 1.5e-8, 1.5e-8)
    return score


def _conflicts(o: Options) -> Iterator[str]:
    if o.elites > o.population:
        yield "elites cannot exceed population."


ALGORITHM = Algorithm(
    name="ede",
    title="Epsilon-constrained differential evolution with gradient-based mutation and elites",
    source="Takahama and Sakai (2006), first of ten in the CEC 2006 competition",
    search=search,
    revision=2,
    parameters={
        "population": population(40, 4),
        "f": Number(0.7, "the scale factor F", 0, 2),
        "cr": probability(0.9, "the rate CR of the exponential crossover"),
        "gradient_rate": probability(0.01, "the chance P_g that an infeasible trial is repaired"),
        "gradient_steps": gradient.GRADIENT_STEPS,
        "elites": count(3, "the number N_e of feasible elites", 0),
    },
    conflicts=_conflicts,
    context=one_thread,
    departures=(
        "A gradient step is charged n + 1 evaluations. The published counts appear to omit them.",
        "The epsilon level reaches 0 at 20% of the budget, rather than at generation 2,500.",
        "An equality's violation is |h| less the tolerance, as in the authors' code of 2010.",
    ),
    notes=(
        "Without equalities the level is 0 and no gradients are taken, as the paper implies.",
        "The paper names no bound repair: trials are reflected, and gradient steps clipped.",
    ),
)
