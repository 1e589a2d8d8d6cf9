"""L-SHADE: success-history DE with a shrinking population (Tanabe and Fukunaga, 2014)."""

from evoref import limits
from evoref.algorithms.algorithm import Algorithm, Options
from evoref.algorithms.operators.ordering import (
    CONSTRAINTS,
    Score,
    better,
    evaluate,
    handle_constraints,
    new_scores,
)
from evoref.algorithms.operators.population import (
    another,
    begin_generation,
    sort_members,
    start_uniform,
)
from evoref.algorithms.parameters import Number, count, probability
from evoref.core.jit import disjoint, inline
from evoref.core.maths import clip, tan_pi
from evoref.core.state import Matrix, Run, Vector, box, copy
from evoref.core.stream import below, fill_normal, uniform, uniforms
from evoref.core.workspace import indices, matrix, vector

_SMALLEST = 4  # N_min: current-to-pbest/1 needs four points
_TERMINAL = -1.0  # ⊥ in the memory of CR


def search(run: Run, o: Options) -> None:
    d = run.dim
    n = first = o.population or min(18 * d, max(run.budget, _SMALLEST))
    room = _rounded(o.archive_rate * n)
    x, trials, archive = matrix(run, n, d), matrix(run, n, d), matrix(run, room, d)
    scores, order, spare = new_scores(run, n), indices(run, n), indices(run, n)
    f, cr = vector(run, n), vector(run, n)
    memory_f, memory_cr = vector(run, o.memory), vector(run, o.memory)
    for k in range(o.memory):
        memory_f[k] = memory_cr[k] = 0.5
    handle_constraints(run, o.constraints, o.penalty)
    start_uniform(run, x, scores)
    slot = archived = 0
    planned = n

    while True:
        begin_generation(run, scores[:n])
        sort_members(run, x[:n], scores[:n], order[:n], spare[:n])
        if planned < n:  # the worst members leave
            n, room = planned, int(o.archive_rate * planned)
            archived = min(archived, room)
        leaders = max(_rounded(o.p * n), 2)
        fill_normal(run, cr[:n])
        for i in range(n):
            k = below(run, o.memory)
            cr[i] = 0.0 if memory_cr[k] == _TERMINAL else clip(memory_cr[k] + 0.1 * cr[i], 0.0, 1.0)
            f[i] = _scale_factor(run, memory_f[k])
            leader, (a, b) = x[below(run, leaders)], _donors(run, x[:n], archive[:archived], i)
            _cross(run, trials[i], x[i], leader, a, b, f[i], cr[i])

        sum_f = sum_f2 = sum_cr = sum_cr2 = 0.0
        for i in range(n):
            score = evaluate(run, trials[i])
            if better(run, score, scores[i]):
                w = _gain(run, score, scores[i])
                sum_f, sum_f2 = sum_f + w * f[i], sum_f2 + w * f[i] ** 2
                sum_cr, sum_cr2 = sum_cr + w * cr[i], sum_cr2 + w * cr[i] ** 2
                if room:  # the parent is archived, in a random place if there is no free one
                    copy(archive[archived if archived < room else below(run, room)], x[i])
                    archived = min(archived + 1, room)
            if not better(run, scores[i], score):  # (6): a trial wins a tie
                copy(x[i], trials[i])
                scores[i] = score

        if sum_f > 0.0:  # (7): weighted Lehmer means of the successful F and CR
            memory_f[slot] = sum_f2 / sum_f
            memory_cr[slot] = sum_cr2 / sum_cr if sum_cr > 0.0 else _TERMINAL
            slot = (slot + 1) % o.memory
        spent = min(run.evaluations / run.budget, 1.0)
        planned = _rounded(first + (_SMALLEST - first) * spent)  # (10)


@inline
def _rounded(value: float) -> int:
    return int(value + 0.5)


@inline
def _scale_factor(run: Run, location: float) -> float:
    """(2): F ~ Cauchy(M_F, 0.1), drawn again unless it is positive, and at most 1."""
    while True:
        f = location + 0.1 * tan_pi(uniform(run) - 0.5)
        if f > 0.0:
            return min(f, 1.0)


@inline
def _donors(run: Run, x: Matrix, archive: Matrix, i: int) -> tuple[Vector, Vector]:
    """Another member, and a third point from the members and the archive together."""
    n = len(x)
    a = b = another(run, n, i)
    while b == a:
        b = another(run, n + len(archive), i)
    return x[a], x[b] if b < n else archive[b - n]


@disjoint
def _cross(
    run: Run, trial: Vector, own: Vector, leader: Vector, a: Vector, b: Vector, f: float, cr: float
) -> None:
    """(3) to (5): current-to-pbest/1/bin. What leaves the box goes halfway from x to the bound."""
    lower, upper = box(run)
    forced = below(run, run.dim)
    u = uniforms(run, run.dim)
    for j in range(len(trial)):
        kept = own[j]
        mutant = kept + f * (leader[j] - kept) + f * (a[j] - b[j])
        bound = clip(mutant, lower[j], upper[j])
        mutant = mutant if bound == mutant else 0.5 * bound + 0.5 * kept
        trial[j] = mutant if (u[j] < cr) | (j == forced) else kept


@inline
def _gain(run: Run, winner: Score, parent: Score) -> float:
    """(9): the fall in f, or in the violation where that decided. It is kept safe to sum."""
    by_violation = parent.violation > max(winner.violation, run.level)
    gain = parent.violation - winner.violation if by_violation else parent.f - winner.f
    return clip(gain, 1e-280, 1e280)


ALGORITHM = Algorithm(
    name="lshade",
    title="L-SHADE: success-history differential evolution with linear population size reduction",
    source="Tanabe and Fukunaga (2014), as in the first author's corrected C++ code, 1.0.1",
    search=search,
    revision=2,
    parameters={
        "population": count(
            "18d", "the first population size", _SMALLEST, limits.POPULATION, **{"18d": 0}
        ),
        "memory": count(6, "the number H of remembered means of F and CR", 1, limits.POPULATION),
        "p": probability(0.11, "the share p of the best members that lead"),
        "archive_rate": Number(2.6, "the archive's size, in populations", 0, 100),
        **CONSTRAINTS,
    },
    departures=("A run ends at the budget, even inside a generation.",),
    notes=(
        "The defaults are the paper's. Code 1.0.1 comes with memory=5 and archive_rate=1.4.",
        "As in the C++ code, a later success overwrites the terminal value of CR in a memory cell.",
        "With constraints, a success that lowers the violation is weighted by that fall.",
    ),
)
