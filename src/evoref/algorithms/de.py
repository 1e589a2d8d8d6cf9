"""Differential evolution, DE/rand/1/bin (Storn and Price, 1997)."""

import math
from collections.abc import Iterator

from evoref.algorithms.algorithm import Algorithm, Options
from evoref.algorithms.operators.bounds import (
    LATE_NEEDS_REEVALUATION,
    REPAIRS,
    Bounds,
    clip_all,
    repair,
)
from evoref.algorithms.operators.mutation import MutationForm, mutated
from evoref.algorithms.operators.ordering import (
    CONSTRAINTS,
    WORST,
    Score,
    Scores,
    Ties,
    best_of,
    better,
    evaluate,
    evaluate_apart,
    handle_constraints,
    new_scores,
    replaces,
    worst_of,
)
from evoref.algorithms.operators.population import (
    GENERATIONS,
    Reevaluate,
    Reorder,
    Update,
    begin_generation,
    evaluate_all,
    population,
    sort_members,
    start_uniform,
    winner,
)
from evoref.algorithms.parameters import Choice, Number, option, probability
from evoref.core.jit import disjoint, inline, kernel
from evoref.core.maths import clip
from evoref.core.state import Indices, Matrix, Run, Vector, box, copy
from evoref.core.stream import below, shuffle, uniform, uniforms
from evoref.core.workspace import indices, matrix, vector


class Base(Choice):
    rand = "the base vector is a random member"
    current = "the base vector is the target itself"
    best = "the base vector is the best member"
    current_to_best = "the base vector is the target, moved by F towards the best member"


class BestRule(Choice):
    exact = "the best is the best member"
    sticky = "a point evaluated twice stays the best until another beats it by 100/sqrt(2)"


class Donors(Choice):
    distinct = "donors differ from each other and from the target"
    distinct_any = "donors differ from each other, but may be the target"
    independent = "donors are drawn independently, and may repeat or be the target"
    tournament = "each donor is the better of two independent draws"
    permutation = "donors are dealt from permutations, and a clash is drawn again only once"
    permutation_any = "donors are dealt from permutations; they differ, but may be the target"


class ForcedGene(Choice):
    always = "one random coordinate always comes from the mutant"
    if_empty = "a coordinate is forced only when none crossed"
    never = "no coordinate is forced, so a trial may equal its target"


class InitialValues(Choice):
    kept = "the initial members keep their values"
    forgotten = "all initial values but the last are lost, so those members' first trials win"


class ExtraMutation(Choice):
    none = "trials are not mutated further"
    polynomial = "one trial in ten also gets a polynomial mutation"


_HANDICAP = 100 / math.sqrt(2)  # of a point that was evaluated only once, under best_rule=sticky


def search(run: Run, o: Options) -> None:
    n, d = o.population, run.dim
    x, trials, best, moved = matrix(run, n, d), matrix(run, n, d), vector(run, d), vector(run, d)
    scores, trial_scores = new_scores(run, n), new_scores(run, n)
    decks, order, spare = indices(run, 3 * n), indices(run, n), indices(run, n)
    handle_constraints(run, o.constraints, o.penalty)
    start_uniform(run, x, scores)
    uses_best, best_score = o.base == Base.best or o.base == Base.current_to_best, WORST

    for t in range(o.generations):
        begin_generation(run, scores)
        if uses_best and (t == 0 or o.best_rule == BestRule.exact):
            best_score = _find_best(run, o, x, scores, best)
        if t == 0 and o.initial_values == InitialValues.forgotten:
            for i in range(n - 1):
                scores[i] = WORST
        if o.donors == Donors.permutation or o.donors == Donors.permutation_any:
            for role in range(3):
                shuffle(run, decks[role * n : (role + 1) * n])

        batch = n if o.update == Update.sync else 1  # trials made before any is selected
        for first in range(0, n, batch):
            for i in range(first, first + batch):
                a, b, c = _donors(run, o, i, scores, decks)
                base = x[a] if o.base == Base.rand else _base(o, x[i], best, moved)
                _cross(run, o, trials[i], x[i], base, x[b], x[c])
                repair(run, o.bounds, trials[i], base)
                if o.extra_mutation == ExtraMutation.polynomial and uniform(run) < 0.1:
                    _mutate(run, trials[i])
            for i in range(first, first + batch):
                trial_scores[i] = evaluate(run, trials[i])
            for i in range(first, first + batch):
                if uses_best:
                    best_score = _offer(run, o, trials[i], trial_scores[i], x[i], best, best_score)
                if o.reevaluate == Reevaluate.yes:
                    scores[i] = evaluate_apart(run, x[i])
                if replaces(run, o.ties, trial_scores[i], scores[i]):
                    copy(x[i], trials[i])
                    scores[i] = trial_scores[i]

        if o.bounds == Bounds.clip_late:
            clip_all(run, x)
        if o.reorder == Reorder.sort:
            sort_members(run, x, scores, order, spare)
        if (o.f_tol > 0.0 or o.x_tol > 0.0) and _converged(run, o, x, scores):
            return


@inline
def _donors(run: Run, o: Options, i: int, scores: Scores, decks: Indices) -> tuple[int, int, int]:
    n = len(scores)
    if o.donors != Donors.distinct:
        return _other_donors(run, o, i, scores, decks)
    u = uniforms(run, 3)  # draw from the members that are left, and step over those that are not
    a, b, c = int(u[0] * (n - 1)), int(u[1] * (n - 2)), int(u[2] * (n - 3))
    c += c >= b
    b, c = b + (b >= a), c + (c >= a)
    return a + (a >= i), b + (b >= i), c + (c >= i)


@kernel
def _other_donors(
    run: Run, o: Options, i: int, scores: Scores, decks: Indices
) -> tuple[int, int, int]:
    n, a, b, c = len(scores), -1, -1, -1
    for role in range(3):
        k = below(run, n)
        if o.donors == Donors.tournament:
            k = winner(run, scores, k, below(run, n))
        elif o.donors == Donors.permutation:
            dealt = decks[role * n + i]
            k = k if dealt in (i, b, c) else dealt
        elif o.donors != Donors.independent:
            k = decks[role * n + i] if o.donors == Donors.permutation_any else k
            while k in (b, c):
                k = below(run, n)
        a, b, c = b, c, k
    return a, b, c


@kernel
def _base(o: Options, target: Vector, best: Vector, moved: Vector) -> Vector:
    if o.base != Base.current_to_best:
        return best if o.base == Base.best else target
    f = o.f
    for j in range(len(target)):
        moved[j] = target[j] + f * (best[j] - target[j])
    return moved


@disjoint
def _cross(
    run: Run, o: Options, trial: Vector, target: Vector, base: Vector, b: Vector, c: Vector
) -> None:
    """uⱼ = baseⱼ + F (bⱼ − cⱼ) where U < CR or j = j*, and the target's xⱼ elsewhere."""
    draws = uniforms(run, run.dim + 1)
    f, cr, forced, u = o.f, o.cr, int(draws[0] * run.dim), draws[1:]
    if o.forced_gene == ForcedGene.never or (
        o.forced_gene == ForcedGene.if_empty and _any_below(u, cr)
    ):
        forced = -1
    for j in range(len(trial)):
        mutant, own = base[j] + f * (b[j] - c[j]), target[j]
        trial[j] = mutant if (u[j] < cr) | (j == forced) else own


@kernel
def _any_below(u: Vector, level: float) -> bool:
    j = 0
    while j < len(u) and u[j] >= level:
        j += 1
    return j < len(u)


@kernel
def _mutate(run: Run, trial: Vector) -> None:
    """The GA's mutation with η = 20, at the rate min(½, 1/d) but on at least one coordinate."""
    lower, upper = box(run)
    d, rate = len(trial), min(0.5, 1 / len(trial))
    forced = below(run, d)
    u = uniforms(run, 2 * d)
    if _any_below(u[:d], rate):
        forced = -1
    for j in range(d):
        trial[j] = clip(trial[j], lower[j], upper[j])
        if u[j] < rate or j == forced:
            trial[j] = mutated(trial[j], lower[j], upper[j], u[d + j], 20.0, MutationForm.range)


@kernel
def _find_best(run: Run, o: Options, x: Matrix, scores: Scores, best: Vector) -> Score:
    if o.reevaluate == Reevaluate.yes:
        evaluate_all(run, x, scores)
    i = best_of(run, scores)
    copy(best, x[i])
    handicap = _HANDICAP if o.best_rule == BestRule.sticky else 0.0
    return Score(scores[i].f + handicap, scores[i].violation)


@kernel
def _offer(
    run: Run, o: Options, trial: Vector, score: Score, target: Vector, best: Vector, record: Score
) -> Score:
    """Let the trial become the best if it beats the record, and give the record."""
    if o.best_rule == BestRule.sticky and not (_same(trial, target) or _same(trial, best)):
        score = Score(score.f + _HANDICAP, score.violation)
    if not better(run, score, record):
        return record
    copy(best, trial)
    return score


@inline
def _same(a: Vector, b: Vector) -> bool:
    j = 0
    while j < len(a) and a[j] == b[j]:
        j += 1
    return j == len(a)


@kernel
def _converged(run: Run, o: Options, x: Matrix, scores: Scores) -> bool:
    """pagmo's stops: the best and the worst member are close in f, or in the 1-norm."""
    first, last = best_of(run, scores), worst_of(run, scores)
    best, worst, distance = scores[first], scores[last], 0.0
    for j in range(run.dim):
        distance += abs(x[last, j] - x[first, j])
    return distance < o.x_tol or (best.violation == worst.violation and worst.f - best.f < o.f_tol)


def _conflicts(o: Options) -> Iterator[str]:
    if o.bounds == "clip_late" and o.reevaluate == "no":
        yield LATE_NEEDS_REEVALUATION


ALGORITHM = Algorithm(
    name="de",
    title="Differential evolution",
    source="DE/rand/1/bin as in the authors' Java code (Storn and Price, 1997)",
    search=search,
    revision=2,
    parameters={
        "population": population(50, 4),
        "f": Number(0.5, "the scale factor F", 0, 2),
        "cr": probability(0.9, "the crossover rate CR"),
        "bounds": option(Bounds.clip, "the bound repair", *REPAIRS, Bounds.clip_late),
        "update": option(Update.sync, "when a winning trial takes effect", Update.async_),
        "ties": option(Ties.accept, "whether an equally good trial wins"),
        "base": option(Base.rand, "the base vector"),
        "best_rule": option(BestRule.exact, "which point counts as the best"),
        "donors": option(Donors.distinct, "how donors are drawn"),
        "forced_gene": option(ForcedGene.always, "the forced coordinate"),
        "initial_values": option(InitialValues.kept, "the initial members' values"),
        "extra_mutation": option(ExtraMutation.none, "a mutation after crossover"),
        "reorder": option(Reorder.none, "the members' order"),
        "reevaluate": option(Reevaluate.no, "whether members are evaluated again"),
        "f_tol": Number("off", "the gap in f from best to worst that stops it", words={"off": 0}),
        "x_tol": Number("off", "the 1-norm from best to worst that stops it", words={"off": 0}),
        "generations": GENERATIONS,
        **CONSTRAINTS,
    },
    needs={
        "best_rule": ("base", ("best", "current_to_best")),
        "initial_values": ("reevaluate", ("no",)),
    },
    conflicts=_conflicts,
    departures=(
        "bounds=clip is the default, whereas the authors' code ignores the box: de-like-author.",
        "A run ends at the budget, even inside a generation.",
    ),
)
