"""εDEag, the winner of the CEC 2010 competition (Takahama and Sakai, 2010)."""

import math
from collections.abc import Iterator

from evoref import limits
from evoref.algorithms.algorithm import Algorithm, Options
from evoref.algorithms.operators import gradient
from evoref.algorithms.operators.epsilon import crossing_length, make_trial, measure, measure_apart
from evoref.algorithms.operators.ordering import Score, Scores, better, new_scores, rank
from evoref.algorithms.operators.population import scatter, sort_members
from evoref.algorithms.operators.threads import one_thread
from evoref.algorithms.parameters import Number, count, probability
from evoref.core.jit import inline, kernel
from evoref.core.state import Matrix, Run, Vector, copy
from evoref.core.stream import below, normal, uniform
from evoref.core.workspace import indices, matrix, vector


def search(run: Run, o: Options) -> None:
    d = run.dim
    size = o.archive or min(100 * d, max(run.budget // 10, 4))  # M: the members, then the archive
    n = o.population or min(4 * d, size)
    size = max(size, n)
    x, scores, u = matrix(run, size, d), new_scores(run, size), vector(run, d)
    newton = gradient.new_newton(run, run.n_ineq + run.n_eq)
    first_level = _start(run, x, scores)
    end = 0.2 * run.budget / n  # T_c: 1,000 generations under the CEC 2010 protocol
    power = 3.0  # cp, chosen so that ε(0.95 T_c) ≤ 1e-5
    if first_level > 0.0:
        power = max(power, (-5 - math.log10(first_level)) / math.log10(0.05))

    for t in range(1, 2**62):
        f = o.f
        if 0.95 * end < t < end:
            power, f = 0.3 * power + 0.7 * 3.0, 0.3 * f + 0.7
        run.level = first_level * (1 - t / end) ** power if t < end else 0.0
        if uniform(run) < 0.05:
            f = min(1.1, 1 + 0.05 * abs(normal(run)))
        repairing = t % d == 0
        for i in range(n):
            for _ in range(2):  # a parent whose first trial loses gets another
                pools = (n, size if uniform(run) < 0.95 else n)
                make_trial(run, u, x, i, pools, f, crossing_length(uniform(run), o.cr))
                score = measure(run, u)
                if repairing and score.violation > 0.0 and uniform(run) < o.gradient_rate:
                    score = _repair(run, o, newton, u, score)
                if _wins(run, score, scores[i]):
                    copy(x[i], u)
                    scores[i] = score
                    break
                if size > n:
                    copy(x[n + below(run, size - n)], u)


@kernel
def _start(run: Run, x: Matrix, scores: Scores) -> float:
    """Draw M points, set ε(0) to the φ at rank 0.9 M, and sort them under that level."""
    size = len(x)
    for i in range(size):
        scatter(run, x[i])
        scores[i] = measure_apart(run, x[i])
    order, spare = indices(run, size), indices(run, size)
    rank(run, scores, order, spare)
    for k in range(9 * size // 10):
        if scores[order[k]].violation < math.inf:
            run.level = scores[order[k]].violation
    sort_members(run, x, scores, order, spare)
    return run.level


@inline
def _wins(run: Run, trial: Score, parent: Score) -> bool:
    tie_broken = (trial.f == parent.f) & (trial.violation < parent.violation)
    return better(run, trial, parent) | tie_broken


@kernel
def _repair(run: Run, o: Options, newton: gradient.Newton, u: Vector, score: Score) -> Score:
    for _ in range(o.gradient_steps):
        if not 0.0 < score.violation < math.inf:
            break
        violated = gradient.aim(run, newton, True)
        if violated == 1 and uniform(run) < 0.5:
            break
        score = gradient.step(run, newton, violated, u, 1e-12, 1e-15)
    return score


def _conflicts(o: Options) -> Iterator[str]:
    if o.archive != "100d" and o.population != "4d" and o.archive < o.population:
        yield "archive includes the members, so it cannot be below population."


ALGORITHM = Algorithm(
    name="edeag",
    title="Epsilon-constrained differential evolution with an archive and gradient-based mutation",
    source="Takahama and Sakai (2010), release eDEa-2010.0430, first of twelve in CEC 2010",
    search=search,
    revision=2,
    parameters={
        "population": count("4d", "the population size N", 4, limits.POPULATION, **{"4d": 0}),
        "archive": count(
            "100d", "the points M kept, members included", 4, limits.POPULATION, **{"100d": 0}
        ),
        "f": Number(0.5, "the scale factor F", 0, 2),
        "cr": probability(0.9, "the rate CR of the exponential crossover"),
        "gradient_rate": probability(0.1, "the chance P_g of a repair, in every d-th generation"),
        "gradient_steps": gradient.GRADIENT_STEPS,
    },
    conflicts=_conflicts,
    context=one_thread,
    departures=(
        "The epsilon level reaches 0 after budget / 5N generations, which is the authors' 1,000 "
        "under the CEC 2010 protocol.",
        "By default the first sample, and so the population, takes at most a tenth of the budget.",
        "A difference is 1e-12 long, as the authors' are, but at least 1e-15 of the coordinate.",
        "A run ends at the budget, even inside a generation.",
    ),
    notes=("A gradient step is charged n + 1 evaluations, as it is in the authors' code.",),
)
