"""Grey wolf optimiser (Mirjalili, Mirjalili and Lewis, 2014)."""

from evoref.algorithms.algorithm import Algorithm, Options
from evoref.algorithms.operators.bounds import REPAIRS, Bounds, repair
from evoref.algorithms.operators.ordering import (
    CONSTRAINTS,
    WORST,
    Score,
    Scores,
    better,
    evaluate,
    handle_constraints,
    new_scores,
    rank,
)
from evoref.algorithms.operators.population import (
    GENERATIONS,
    Reorder,
    Replacement,
    Update,
    begin_generation,
    planned_generations,
    population,
    sort_members,
    start_uniform,
)
from evoref.algorithms.parameters import Choice, option
from evoref.core.jit import disjoint, inline, kernel
from evoref.core.state import Indices, Matrix, Run, Vector, copy
from evoref.core.stream import uniforms
from evoref.core.workspace import indices, matrix


class Leaders(Choice):
    overwrite = "a displaced leader is discarded"
    demote = "a displaced leader moves down one rank"
    current = "the leaders are the three best of the present pack, with no memory"


class LeaderInit(Choice):
    scan = "the first leaders come from the usual rule, applied to the initial wolves in order"
    best = "the first leaders are the three best initial wolves"
    worst = "the first leaders are the three worst initial wolves"


class Schedule(Choice):
    from_zero = "a falls from 2, by (t - 1)/G"
    spent = "a falls with the share of the budget that is spent"
    to_one = "a falls by t/(G - 1), and is 0 at the last move"
    fixed = "a falls over 10,000 generations, whatever the budget"


def search(run: Run, o: Options) -> None:
    n, d = o.population, run.dim
    x, moved, leaders = matrix(run, n, d), matrix(run, n, d), matrix(run, 3, d)
    scores, leader_scores = new_scores(run, n), new_scores(run, 3)
    order, spare = indices(run, n), indices(run, n)
    handle_constraints(run, o.constraints, o.penalty)
    start_uniform(run, x, scores)
    begin_generation(run, scores)
    _first_leaders(run, o, x, scores, leaders, leader_scores, order, spare)

    for t in range(1, o.generations + 1):
        begin_generation(run, scores)
        if o.reorder == Reorder.sort:
            sort_members(run, x, scores, order, spare)
        a = 2.0 * max(1.0 - _progress(run, o, t), 0.0)
        batch = n if o.update == Update.sync else 1  # wolves that move before any is evaluated
        for first in range(0, n, batch):
            if o.leaders == Leaders.current:
                _three_best(run, x, scores, leaders)
            for i in range(first, first + batch):
                _hunt(run, a, leaders, x[i], moved[i])
                repair(run, o.bounds, moved[i], x[i])
            for i in range(first, first + batch):
                score = evaluate(run, moved[i])
                if o.leaders != Leaders.current:
                    _challenge(run, o, moved[i], score, leaders, leader_scores)
                if o.replacement == Replacement.always or better(run, score, scores[i]):
                    copy(x[i], moved[i])
                    scores[i] = score


@inline
def _progress(run: Run, o: Options, t: int) -> float:
    """τ in a = 2 (1 − τ), at move t."""
    planned = planned_generations(run, o.population, o.generations)
    if o.schedule == Schedule.from_zero:
        return (t - 1) / planned
    if o.schedule == Schedule.spent:
        return t * o.population / run.budget
    return t / (max(planned - 1, 1) if o.schedule == Schedule.to_one else 10_000)


@disjoint
def _hunt(run: Run, a: float, leaders: Matrix, x: Vector, out: Vector) -> None:
    """The mean over the leaders P of P − A |C P − x|, with A = a (2U − 1) and C = 2U."""
    d = len(x)
    u = uniforms(run, 6 * d)
    for j in range(d):
        total = 0.0
        for k in range(3):
            p, step, pull = leaders[k, j], u[2 * k * d :][j], u[(2 * k + 1) * d :][j]
            total += p - a * (2.0 * step - 1.0) * abs(2.0 * pull * p - x[j])
        out[j] = total * (1 / 3)


@inline
def _challenge(
    run: Run, o: Options, x: Vector, score: Score, leaders: Matrix, leader_scores: Scores
) -> None:
    """Only the first rule that fits applies: f < α, α < f < β, or β < f < δ. A tie does nothing."""
    for k in range(3):
        if better(run, score, leader_scores[k]) and (
            k == 0 or better(run, leader_scores[k - 1], score)
        ):
            if o.leaders == Leaders.demote:
                for lower in range(2, k, -1):
                    copy(leaders[lower], leaders[lower - 1])
                    leader_scores[lower] = leader_scores[lower - 1]
            copy(leaders[k], x)
            leader_scores[k] = score
            return


@kernel
def _first_leaders(
    run: Run,
    o: Options,
    x: Matrix,
    scores: Scores,
    leaders: Matrix,
    leader_scores: Scores,
    order: Indices,
    spare: Indices,
) -> None:
    if o.leader_init == LeaderInit.scan:  # they start at the origin, with the worst value
        leader_scores[0] = leader_scores[1] = leader_scores[2] = WORST
        for i in range(len(x)):
            _challenge(run, o, x[i], scores[i], leaders, leader_scores)
        return
    rank(run, scores, order, spare)
    for k in range(3):
        i = order[k if o.leader_init == LeaderInit.best else len(x) - 1 - k]
        copy(leaders[k], x[i])
        leader_scores[k] = scores[i]


@kernel
def _three_best(run: Run, x: Matrix, scores: Scores, leaders: Matrix) -> None:
    alpha = beta = delta = -1
    for i in range(len(x)):
        if delta < 0 or better(run, scores[i], scores[delta]):
            delta = i
            if beta < 0 or better(run, scores[i], scores[beta]):
                beta, delta = i, beta
                if alpha < 0 or better(run, scores[i], scores[alpha]):
                    alpha, beta = i, alpha
    for k, i in enumerate((alpha, beta, delta)):
        copy(leaders[k], x[i])


ALGORITHM = Algorithm(
    name="gwo",
    title="Grey wolf optimiser",
    source="The authors' Matlab code (Mirjalili, Mirjalili and Lewis, 2014)",
    search=search,
    revision=2,
    parameters={
        "population": population(30, 3),
        "bounds": option(Bounds.clip, "the bound repair", *REPAIRS),
        "update": option(Update.sync, "when new leaders take effect", Update.async_),
        "leaders": option(Leaders.overwrite, "how the leaders change"),
        "leader_init": option(LeaderInit.scan, "the first leaders"),
        "schedule": option(Schedule.from_zero, "how the step size a falls"),
        "replacement": option(Replacement.always, "whether a wolf takes a worse point"),
        "reorder": option(Reorder.none, "the wolves' order"),
        "generations": GENERATIONS,
        **CONSTRAINTS,
    },
    needs={"leader_init": ("leaders", ("overwrite", "demote"))},
    departures=("A run ends at the budget, even inside a generation.",),
    notes=("Its step scales with the leaders' distance from the origin, so a shift changes it.",),
)
