"""Artificial bee colony (Karaboga, 2005)."""

from collections.abc import Iterator
from typing import NamedTuple

from evoref import limits
from evoref.algorithms.algorithm import Algorithm, Options
from evoref.algorithms.operators.bounds import (
    LATE_NEEDS_REEVALUATION,
    REPAIRS,
    Bounds,
    clip_all,
    repair,
)
from evoref.algorithms.operators.onlookers import (
    OnlookerPick,
    OnlookerWeight,
    fitness,
    pick_sources,
    weigh_sources,
)
from evoref.algorithms.operators.ordering import (
    CONSTRAINTS,
    Score,
    Scores,
    Ties,
    evaluate,
    evaluate_apart,
    handle_constraints,
    new_scores,
    replaces,
)
from evoref.algorithms.operators.population import (
    GENERATIONS,
    Reevaluate,
    Update,
    begin_generation,
    copy_rows,
    evaluate_all,
    population,
    scatter,
    start_uniform,
)
from evoref.algorithms.parameters import Choice, count, option
from evoref.core.jit import inline, kernel
from evoref.core.maths import clip
from evoref.core.state import Indices, Matrix, Run, Vector, box, copy
from evoref.core.stream import uniforms
from evoref.core.workspace import indices, matrix, vector


class FoodSources(Choice):
    half = "there are half as many food sources as bees"
    full = "there are as many food sources as bees"


class Coordinates(Choice):
    one = "a visit moves one coordinate"
    all = "a visit moves every coordinate"


class Partner(Choice):
    other = "the partner is another source"
    any = "the partner may be the source itself"


class Compare(Choice):
    fitness = "points are compared by fitness, which cannot tell apart values below 1e-16"
    objective = "points are compared by f"


class CounterReset(Choice):
    on_success = "a successful visit zeroes the source's counter"
    never = "only a scout zeroes a counter"


class OnlookerRival(Choice):
    source = "an onlooker's candidate competes with the source that it came from"
    slot = "the m-th onlooker's candidate competes with source m, wherever it came from"


class Scouts(Choice):
    one = "at most one exhausted source is replaced in a cycle"
    all = "every exhausted source is replaced"
    immediate = "a source is replaced straight after the employed visit that exhausts it"
    one_early = "one exhausted source skips its visit, and is replaced before the onlookers"


class Colony(NamedTuple):
    x: Matrix
    scores: Scores
    failures: Indices
    seen: Matrix  # what candidates are built from: x itself or, under sync, x as the phase began
    candidate: Vector
    limit: int


class Visit(NamedTuple):
    i: int  # the source
    k: int  # its partner
    j: int  # the coordinate that moves
    phi: float  # uniform on ±1


def search(run: Run, o: Options) -> None:
    d, s = run.dim, o.population // 2 if o.food_sources == FoodSources.half else o.population
    x, scores = matrix(run, s, d), new_scores(run, s)
    seen = matrix(run, s, d) if o.update == Update.sync else x
    limit = o.limit if o.limit >= 0 else d * o.population - 1
    colony = Colony(x, scores, indices(run, s), seen, vector(run, d), limit)
    p, employed, picks = vector(run, s), indices(run, s), indices(run, o.onlookers or s)
    for i in range(s):
        employed[i] = i
    handle_constraints(run, o.constraints, o.penalty)
    start_uniform(run, x, scores)

    for _ in range(o.generations):
        begin_generation(run, scores)
        early = _most_exhausted(colony) if o.scouts == Scouts.one_early else -1
        _phase(run, o, colony, employed, early, False)
        if early >= 0:
            _scout(run, colony, early)

        if o.reevaluate == Reevaluate.yes:
            evaluate_all(run, x, scores)
        weigh_sources(run, o.onlooker_weight, scores, p)
        visits = pick_sources(run, o.onlooker_pick, p, picks)
        _phase(run, o, colony, picks[:visits], -1, True)

        if o.scouts == Scouts.one and _most_exhausted(colony) >= 0:
            _scout(run, colony, _most_exhausted(colony))
        elif o.scouts == Scouts.all:
            for i in range(s):
                if colony.failures[i] > limit:
                    _scout(run, colony, i)
        if o.bounds == Bounds.clip_late:
            clip_all(run, x)


@kernel
def _phase(
    run: Run, o: Options, colony: Colony, sources: Indices, skipped: int, onlooking: bool
) -> None:
    """Visit these sources in turn, and count each one's failures."""
    by_slot = onlooking and o.onlooker_rival == OnlookerRival.slot
    plain, failures = _plain(o) and not by_slot, colony.failures
    if o.update == Update.sync:
        copy_rows(colony.seen, colony.x)
    for m in range(len(sources)):
        i = sources[m]
        if i == skipped:
            continue
        visit, rival = _draw_visit(run, o, len(failures), i), m % len(failures) if by_slot else i
        won = _try_in_place(run, o, colony, visit) if plain else _try(run, o, colony, visit, rival)
        if not won:
            failures[rival] += 1
        elif o.counter_reset == CounterReset.on_success:
            failures[rival] = 0
        if o.scouts == Scouts.immediate and not onlooking and failures[i] > colony.limit:
            _scout(run, colony, i)


@inline
def _draw_visit(run: Run, o: Options, sources: int, i: int) -> Visit:
    u, other = uniforms(run, 3), o.partner == Partner.other
    k = int(u[0] * (sources - other))
    return Visit(i, k + (other & (k >= i)), int(u[1] * run.dim), 2.0 * u[2] - 1.0)


@inline
def _moved(own: float, partner: float, phi: float) -> float:
    """vⱼ = xᵢⱼ + φ (xᵢⱼ − xₖⱼ)"""
    return own + phi * (own - partner)


@inline
def _try(run: Run, o: Options, colony: Colony, visit: Visit, rival: int) -> bool:
    """Build the visit's candidate, which takes the rival's place if it wins."""
    (x, scores, _, seen, candidate, _), (i, k, j, phi) = colony, visit
    own, partner = seen[i], seen[k]
    if o.coordinates == Coordinates.one:
        copy(candidate, own)
        candidate[j] = _moved(own[j], partner[j], phi)
    else:
        u = uniforms(run, len(own))
        for j in range(len(own)):
            candidate[j] = _moved(own[j], partner[j], 2.0 * u[j] - 1.0)
    repair(run, o.bounds, candidate, own)
    score = evaluate_apart(run, candidate)
    if o.reevaluate == Reevaluate.yes:
        scores[rival] = evaluate_apart(run, x[rival])
    won = _wins(run, o, score, scores[rival])
    if won:
        copy(x[rival], candidate)
        scores[rival] = score
    return won


@inline
def _plain(o: Options) -> bool:
    """Whether a visit is that of the authors' code, which `_try_in_place` can make."""
    one_clipped = o.coordinates == Coordinates.one and o.bounds == Bounds.clip
    return one_clipped and o.update == Update.async_ and o.reevaluate == Reevaluate.no


@inline
def _try_in_place(run: Run, o: Options, colony: Colony, visit: Visit) -> bool:
    """`_try` without its copies: move the source itself, and undo that if it loses."""
    (i, k, j, phi), (lower, upper) = visit, box(run)
    own, kept = colony.x[i], colony.x[i, j]
    own[j] = clip(_moved(kept, colony.x[k, j], phi), lower[j], upper[j])
    score = evaluate(run, own)
    won = _wins(run, o, score, colony.scores[i])
    if won:
        colony.scores[i] = score
    else:
        own[j] = kept
    return won


@inline
def _wins(run: Run, o: Options, candidate: Score, rival: Score) -> bool:
    """Fitness orders points as f does, but can turn a small difference into a tie."""
    won = replaces(run, o.ties, candidate, rival)
    if o.compare == Compare.fitness and won == (o.ties == Ties.reject):
        tied = fitness(candidate.f) == fitness(rival.f) and candidate.violation == rival.violation
        return o.ties == Ties.accept if tied else won
    return won


@kernel
def _most_exhausted(colony: Colony) -> int:
    """The last source with the most failures, if they exceed the limit; else −1."""
    index, most = -1, colony.limit + 1
    for i in range(len(colony.failures)):
        if colony.failures[i] >= most:
            index, most = i, colony.failures[i]
    return index


@kernel
def _scout(run: Run, colony: Colony, i: int) -> None:
    scatter(run, colony.x[i])
    colony.scores[i], colony.failures[i] = evaluate_apart(run, colony.x[i]), 0


def _conflicts(o: Options) -> Iterator[str]:
    if o.bounds == "clip_late" and o.reevaluate == "no":
        yield LATE_NEEDS_REEVALUATION
    if o.food_sources == "half" and o.population < 4:
        yield "A visit needs a partner, so two food sources: population must be at least 4."


ALGORITHM = Algorithm(
    name="abc",
    title="Artificial bee colony",
    source="The authors' Matlab code (Karaboga, 2005)",
    search=search,
    revision=2,
    parameters={
        "population": population(125, 2, "the number of bees N"),
        "limit": count(100, "the number of failures L that a source survives", 0, **{"dN-1": -1}),
        "bounds": option(Bounds.clip, "the bound repair", *REPAIRS, Bounds.clip_late),
        "update": option(Update.async_, "when a successful visit takes effect", Update.sync),
        "ties": option(Ties.reject, "whether an equally good candidate wins"),
        "food_sources": option(FoodSources.half, "the number of food sources S"),
        "onlookers": count("S", "the number of onlookers", 1, limits.POPULATION, S=0),
        "coordinates": option(Coordinates.one, "the coordinates that a visit moves"),
        "partner": option(Partner.other, "the partner of a visit"),
        "compare": option(Compare.fitness, "what the greedy choice compares"),
        "counter_reset": option(CounterReset.on_success, "when a failure counter is zeroed"),
        "onlooker_weight": option(OnlookerWeight.max_scaled, "how onlookers weigh a source"),
        "onlooker_pick": option(OnlookerPick.sweep, "how onlookers pick a source"),
        "onlooker_rival": option(OnlookerRival.source, "what an onlooker's candidate replaces"),
        "scouts": option(Scouts.one, "which exhausted sources are replaced"),
        "reevaluate": option(Reevaluate.no, "whether sources are evaluated again"),
        "generations": GENERATIONS,
        **CONSTRAINTS,
    },
    conflicts=_conflicts,
    notes=(
        "With constraints, onlookers weigh an infeasible source as if its f were the worst "
        "feasible f plus its violation.",
    ),
)
