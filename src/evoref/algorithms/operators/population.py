"""Starting a population, and what happens to it between generations."""

from evoref import limits
from evoref.algorithms.operators.ordering import (
    Handling,
    Scores,
    better,
    evaluate_apart,
    rank,
    tighten,
)
from evoref.algorithms.parameters import Choice, Number, count
from evoref.core.jit import disjoint, inline, kernel
from evoref.core.state import Indices, Matrix, Run, Vector, box, copy
from evoref.core.stream import below, uniforms


class Update(Choice):
    sync = "a generation's candidates are all built from the state at its start"
    async_ = "each candidate sees all earlier results"
    lagged = "like sync, but the social attractor is one generation old"


class Reorder(Choice):
    none = "members keep their places"
    sort = "members are sorted, best first, after each generation"


class Reevaluate(Choice):
    no = "a member's value is stored"
    yes = "no value is stored, so members are evaluated again whenever theirs is needed"


class Replacement(Choice):
    always = "a member always moves"
    greedy = "a member moves only to a strictly better point"


GENERATIONS = count("off", "the number of generations after which it stops", 1, off=2**62)


def population(default: int, low: int, meaning: str = "the population size N") -> Number:
    return count(default, meaning, low, limits.POPULATION)


@disjoint
def scatter(run: Run, x: Vector) -> None:
    """A uniform point of the box."""
    lower, upper = box(run)
    u = uniforms(run, len(x))
    for j in range(len(x)):
        x[j] = min(lower[j] + u[j] * (upper[j] - lower[j]), upper[j])


@kernel
def start_uniform(run: Run, x: Matrix, scores: Scores) -> None:
    for i in range(len(x)):
        scatter(run, x[i])
    evaluate_all(run, x, scores)


@kernel
def evaluate_all(run: Run, x: Matrix, scores: Scores) -> None:
    for i in range(len(x)):
        scores[i] = evaluate_apart(run, x[i])


@inline
def begin_generation(run: Run, scores: Scores) -> None:
    if run.handling == Handling.epsilon:
        tighten(run, scores)


@inline
def planned_generations(run: Run, size: int, generations: int) -> int:
    """G = ⌈B/N⌉, which counts the initial generation; fewer if it is told to stop sooner."""
    return min(-(-run.budget // size), generations + 1)


@kernel
def copy_rows(target: Matrix, source: Matrix) -> None:
    for i in range(len(target)):
        copy(target[i], source[i])


@kernel
def sort_members(run: Run, x: Matrix, scores: Scores, order: Indices, spare: Indices) -> None:
    """Put the members in order, best first, by following the cycles of the permutation."""
    rank(run, scores, order, spare)
    for start in range(len(x)):
        i = start
        while order[i] != start:
            k = order[i]
            here, there = x[i], x[k]
            for j in range(len(here)):
                here[j], there[j] = there[j], here[j]
            scores[i], scores[k] = scores[k], scores[i]
            order[i], i = i, k
        order[i] = i


@inline
def winner(run: Run, scores: Scores, first: int, second: int) -> int:
    """A binary tournament; the first wins a tie."""
    return second if better(run, scores[second], scores[first]) else first


@inline
def another(run: Run, n: int, i: int) -> int:
    """A uniform index below n that is not i."""
    k = below(run, n - 1)
    return k + (k >= i)
