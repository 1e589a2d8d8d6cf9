"""Global-best particle swarm with an inertia weight (Shi and Eberhart, 1998)."""

from collections.abc import Iterator
from typing import NamedTuple

from evoref.algorithms.algorithm import Algorithm, Options
from evoref.algorithms.operators.bounds import REPAIRS, Bounds
from evoref.algorithms.operators.flight import (
    EvaluateAfter,
    Inertia,
    Particle,
    RandomFactors,
    Space,
    VelocityInit,
    VelocityLimit,
    WallVelocity,
    first_velocities,
    fly,
    new_flight,
    to_unit,
)
from evoref.algorithms.operators.ordering import (
    CONSTRAINTS,
    Handling,
    Scores,
    Ties,
    best_of,
    better,
    evaluate,
    handle_constraints,
    new_scores,
    replaces,
    worst_of,
)
from evoref.algorithms.operators.population import (
    GENERATIONS,
    Replacement,
    Update,
    begin_generation,
    copy_rows,
    evaluate_all,
    planned_generations,
    population,
    start_uniform,
    winner,
)
from evoref.algorithms.parameters import Choice, Length, Number, option
from evoref.core.jit import inline, kernel
from evoref.core.state import Indices, Matrix, Run, box, copy, flat
from evoref.core.stream import below, shuffle, uniform
from evoref.core.workspace import indices, matrix, vector


class Topology(Choice):
    global_ = "every particle follows the best of all"
    ring = "a particle follows the best of two neighbours on each side, not itself"
    random = "a particle follows the best of itself and three others, drawn once"


class Init(Choice):
    uniform = "particles start at uniform points"
    lhs = "particles start on a Latin hypercube"


class LeaderInit(Choice):
    best = "the first global best is the best particle"
    worst = "the first global best is the worst particle, until one improves its own best"


class Knowledge(NamedTuple):
    """What the swarm goes by."""

    p: Matrix  # the personal bests
    scores: Scores
    g: int  # the best of them


def search(run: Run, o: Options) -> None:
    n, d = o.population, run.dim
    x, v, p = matrix(run, n, d), matrix(run, n, d), matrix(run, n, d)
    scores, p_scores = new_scores(run, n), new_scores(run, n)
    flight, informants, previous = new_flight(run, o), _informants(run, o), vector(run, d)
    handle_constraints(run, o.constraints, o.penalty)
    _start(run, o, x, scores)
    first_velocities(run, o, x, v)
    copy_rows(p, x)
    copy(p_scores, scores)
    g = best_of(run, scores) if o.leader_init == LeaderInit.best else worst_of(run, scores)
    swarm = Knowledge(p, p_scores, g)
    known, older = _snapshot(run, o, swarm), _snapshot(run, o, swarm)
    parts = 1 if o.evaluate_after == EvaluateAfter.particle else d

    for t in range(o.generations):
        begin_generation(run, p_scores)
        if run.handling == Handling.epsilon:
            g = best_of(run, p_scores)
        if o.update == Update.sync:
            known = _remember(known, p, p_scores, g)
        elif o.update == Update.lagged:
            known, older = older, _remember(known, p, p_scores, g)
        w = o.w
        if o.inertia == Inertia.linear:
            w = 0.9 - 0.7 * t / planned_generations(run, n, o.generations)
        for move in range(n * parts):
            i, part = (move, 0) if parts == 1 else divmod(move, parts)
            leader = g if o.update == Update.async_ else known.g
            if o.topology != Topology.global_:
                leader = _best_informant(run, known.scores, informants[4 * i : 4 * i + 4])
            if o.replacement == Replacement.greedy:
                copy(previous, x[i])
            particle = Particle(x[i], v[i], p[i], known.p[leader])
            score = evaluate(run, fly(run, o, flight, w, particle, part))
            if replaces(run, o.ties, score, p_scores[i]):
                if replaces(run, o.ties, score, p_scores[g]):
                    g = i
                copy(p[i], x[i])
                p_scores[i] = score
            if o.replacement == Replacement.greedy:
                if better(run, score, scores[i]):
                    scores[i] = score
                else:
                    copy(x[i], previous)


@kernel
def _snapshot(run: Run, o: Options, swarm: Knowledge) -> Knowledge:
    """A copy of the personal bests or, under async, the bests themselves."""
    if o.update == Update.async_:
        return swarm
    room = Knowledge(matrix(run, o.population, run.dim), new_scores(run, o.population), 0)
    return _remember(room, swarm.p, swarm.scores, swarm.g)


@kernel
def _remember(room: Knowledge, p: Matrix, p_scores: Scores, g: int) -> Knowledge:
    copy(flat(room.p), flat(p))
    copy(room.scores, p_scores)
    return Knowledge(room.p, room.scores, g)


@kernel
def _informants(run: Run, o: Options) -> Indices:
    """Four for each particle."""
    n, links = o.population, indices(run, 4 * o.population)
    for i in range(n):
        for k, offset in enumerate((-2, -1, 1, 2)):
            if o.topology == Topology.ring:
                links[4 * i + k] = (i + offset) % n
            elif o.topology == Topology.random:
                links[4 * i + k] = below(run, n) if k else i
    return links


@inline
def _best_informant(run: Run, scores: Scores, links: Indices) -> int:
    first, second = winner(run, scores, links[0], links[1]), winner(run, scores, links[2], links[3])
    return winner(run, scores, first, second)


@kernel
def _start(run: Run, o: Options, x: Matrix, scores: Scores) -> None:
    if o.init == Init.uniform:
        start_uniform(run, x, scores)
    else:
        (lower, upper), strata = box(run), indices(run, len(x))
        for j in range(run.dim):
            shuffle(run, strata)
            for i in range(len(x)):
                share = (strata[i] + uniform(run)) / len(x)
                x[i, j] = min(lower[j] + share * (upper[j] - lower[j]), upper[j])
        evaluate_all(run, x, scores)
    if o.space == Space.arctan:
        to_unit(flat(x), flat(x))


def _conflicts(o: Options) -> Iterator[str]:
    if o.topology == "ring" and o.population < 5:
        yield "topology=ring needs four neighbours, so a population of at least 5."
    if o.evaluate_after == "coordinate" and o.random_factors == "per_particle":
        yield "evaluate_after=coordinate moves one coordinate at a time, so none can share a draw."


ALGORITHM = Algorithm(
    name="pso",
    title="Particle swarm optimisation",
    source="Global best with an inertia weight (Shi and Eberhart, 1998), as in EARS",
    search=search,
    revision=2,
    parameters={
        "population": population(30, 1),
        "w": Number(0.7, "the inertia weight", -10, 10),
        "c1": Number(2.0, "the pull of a particle's own best", 0, 100),
        "c2": Number(2.0, "the pull of the best that it follows", 0, 100),
        "bounds": option(Bounds.clip, "the bound repair", *REPAIRS, Bounds.retry),
        "update": option(Update.async_, "when a new best takes effect"),
        "ties": option(Ties.reject, "whether an equally good point becomes a best"),
        "velocity_init": option(VelocityInit.uniform, "the first velocities"),
        "v_init": Length("0.25R", "the largest first velocity"),
        "velocity_limit": option(VelocityLimit.none, "the limit on velocities"),
        "v_max": Length("0.5R", "the largest velocity"),
        "wall_velocity": option(WallVelocity.keep, "what a wall does to a velocity"),
        "inertia": option(Inertia.constant, "how w acts"),
        "topology": option(Topology.global_, "whom a particle follows"),
        "leader_init": option(LeaderInit.best, "the first global best"),
        "random_factors": option(RandomFactors.per_coordinate, "the random factors of a move"),
        "replacement": option(Replacement.always, "whether a particle takes a worse point"),
        "init": option(Init.uniform, "the first positions"),
        "space": option(Space.box, "the coordinates in which it flies"),
        "evaluate_after": option(EvaluateAfter.particle, "when a particle is evaluated"),
        "generations": GENERATIONS,
        **CONSTRAINTS,
    },
    needs={
        "w": ("inertia", ("constant", "constriction")),
        "leader_init": ("topology", ("global",)),
        "v_init": ("velocity_init", ("uniform", "positive")),
        "v_max": ("velocity_limit", ("clamp", "wrap")),
    },
    conflicts=_conflicts,
    notes=("With w = 0.7 and c1 = c2 = 2 the swarm is unstable, and only the box holds it.",),
)
