"""How a search scores and compares points. Constraint handling for every algorithm is here."""

import math
from typing import Any, NamedTuple, TypeAlias

from evoref.algorithms.parameters import Choice, Number, Parameter, option
from evoref.core.jit import inline, kernel
from evoref.core.maths import sortable
from evoref.core.rules import submit
from evoref.core.state import Indices, Run, Vector
from evoref.core.workspace import tuples


class Handling(Choice):
    feasibility = "feasible beats infeasible, then the lower f or violation wins (Deb, 2000)"
    epsilon = "a violation up to a shrinking level counts as none (Takahama and Sakai, 2006)"
    penalty = "the search minimises f + penalty x violation"


class Ties(Choice):
    accept = "a candidate replaces an equally good incumbent"
    reject = "a candidate must be strictly better"


CONSTRAINTS: dict[str, Parameter] = {
    "constraints": option(Handling.feasibility, "how constraints are handled"),
    "penalty": Number(1e6, "the weight of the violation"),
}


class Score(NamedTuple):
    f: float
    violation: float


Scores: TypeAlias = Any  # an array of Score
WORST = Score(math.inf, math.inf)


@inline
def new_scores(run: Run, size: int) -> Scores:
    return tuples(run, size, WORST)


@inline
def handle_constraints(run: Run, handling: int, penalty: float) -> None:
    run.handling, run.penalty = handling, penalty


@inline
def evaluate(run: Run, x: Vector) -> Score:
    """One evaluation. A point with a value that is not finite scores `WORST`."""
    f = submit(run, x)
    if run.violation == 0.0:
        return Score(f, 0.0)
    if run.violation == math.inf:
        return WORST
    if run.handling == Handling.penalty:
        return Score(f + run.penalty * run.violation, 0.0)
    return Score(f, run.violation)


@kernel
def evaluate_apart(run: Run, x: Vector) -> Score:
    """`evaluate` as a call, for places where its speed is not worth its compile time."""
    return evaluate(run, x)


@inline
def better(run: Run, a: Score, b: Score) -> bool:
    """The ε comparison: by f if both violations are within the level or equal, else by violation.

    At level 0 this is the feasibility rule.
    """
    left, right = _counted(run, a), _counted(run, b)
    return (left < right) | ((left == right) & (a.f < b.f))


@inline
def _counted(run: Run, score: Score) -> float:
    return score.violation if score.violation > run.level else 0.0


@inline
def replaces(run: Run, ties: int, candidate: Score, incumbent: Score) -> bool:
    if ties == Ties.accept:
        return not better(run, incumbent, candidate)
    return better(run, candidate, incumbent)


@kernel
def tighten(run: Run, scores: Scores) -> None:
    """Set the ε level for this generation, by εDE's schedule spread over the budget.

    ε(0) is the 0.2N-th smallest first violation; ε = ε(0) (1 − t/T)⁵, T at 20% of the budget.
    """
    if run.first_level == 0.0:  # not yet set
        run.first_level = max(smallest_violation(scores, max(len(scores) // 5, 1)), 1e-300)
    run.level = run.first_level * max(1.0 - run.evaluations / (0.2 * run.budget), 0.0) ** 5


@kernel
def smallest_violation(scores: Scores, k: int) -> float:
    """The k-th smallest violation, counted from 1; the largest finite one if that is infinite."""
    level = 0.0
    while True:
        within, following = 0, math.inf
        for i in range(len(scores)):
            within += scores[i].violation <= level
            if scores[i].violation > level:
                following = min(following, scores[i].violation)
        if within >= k or following == math.inf:
            return level
        level = following


@inline
def _may_beat(a: Score, b: Score) -> bool:
    """A quick test that is seldom passed in a scan, so the processor can run ahead."""
    return a.f < b.f or a.violation != b.violation


@kernel
def best_of(run: Run, scores: Scores) -> int:
    """The first of the best."""
    index, best = 0, scores[0]
    for i in range(1, len(scores)):
        if _may_beat(scores[i], best) and better(run, scores[i], best):
            index, best = i, scores[i]
    return index


@kernel
def worst_of(run: Run, scores: Scores) -> int:
    """The first of the worst."""
    index, worst = 0, scores[0]
    for i in range(1, len(scores)):
        if _may_beat(worst, scores[i]) and better(run, worst, scores[i]):
            index, worst = i, scores[i]
    return index


@kernel
def as_numbers(run: Run, scores: Scores, out: Vector) -> None:
    """One number a point, for rules that need a scalar (Deb, 2000).

    It is f for a feasible point, and the worst feasible f (or 0) plus the violation for another.
    """
    worst = -math.inf
    for i in range(len(scores)):
        if _counted(run, scores[i]) == 0.0:
            worst = max(worst, scores[i].f)
    worst = worst if worst > -math.inf else 0.0
    for i in range(len(scores)):
        violation = _counted(run, scores[i])
        out[i] = scores[i].f if violation == 0.0 else worst + violation


@kernel
def rank(run: Run, scores: Scores, order: Indices, spare: Indices) -> None:
    """Fill `order` with the indices from best to worst; equals keep their order."""
    n, alike = len(scores), True
    for i in range(n):
        alike &= _counted(run, scores[i]) == _counted(run, scores[0])
    if alike and n <= 256:
        _rank_by_counting(scores, order, spare)
    else:
        _merge_sort(run, scores, order, spare)


@inline
def _rank_by_counting(scores: Scores, order: Indices, keys: Indices) -> None:
    """Quadratic, but without branches it vectorises, and beats any sort on a small population."""
    n = len(scores)
    for i in range(n):
        keys[i], order[i] = sortable(scores[i].f), 0
    for i in range(n):  # order holds the count so far of each place in its high half
        place, key = 0, keys[i]
        for k in range(n):
            place += keys[k] < key
        taken = order[place] >> 32
        order[place] += 1 << 32
        order[place + taken] += i
    for i in range(n):
        order[i] &= 0xFFFFFFFF


@inline
def _merge_sort(run: Run, scores: Scores, order: Indices, spare: Indices) -> None:
    n, width = len(scores), 1
    for i in range(n):
        order[i] = i
    while width < n:
        for i in range(n):
            spare[i] = order[i]
        for start in range(0, n, 2 * width):
            middle, end = min(start + width, n), min(start + 2 * width, n)
            a, b = start, middle
            for i in range(start, end):
                if a == middle or (b < end and better(run, scores[spare[b]], scores[spare[a]])):
                    order[i], b = spare[b], b + 1
                else:
                    order[i], a = spare[a], a + 1
        width *= 2
