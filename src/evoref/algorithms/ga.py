"""A real-coded genetic algorithm: binary tournaments, SBX, polynomial mutation and elitism."""

from collections.abc import Iterator

from evoref import limits
from evoref.algorithms.algorithm import Algorithm, Options
from evoref.algorithms.operators.genes import Genes, new_genes
from evoref.algorithms.operators.mutation import MutationForm, mutate_children
from evoref.algorithms.operators.ordering import (
    CONSTRAINTS,
    Scores,
    best_of,
    better,
    evaluate,
    handle_constraints,
    new_scores,
    rank,
    worst_of,
)
from evoref.algorithms.operators.population import (
    GENERATIONS,
    begin_generation,
    population,
    start_uniform,
    winner,
)
from evoref.algorithms.operators.sbx import Sbx, cross_pairs
from evoref.algorithms.parameters import Choice, Number, count, option, probability
from evoref.core.jit import inline, kernel
from evoref.core.state import Indices, Matrix, Run, Vector, copy, flat
from evoref.core.stream import below, shuffle, uniform
from evoref.core.workspace import indices, matrix


class Tournament(Choice):
    independent = "contestants are drawn independently"
    distinct = "contestants are different members"
    permutation = "contestants are dealt from shuffles, so everyone plays equally often"


class MutationRate(Choice):
    per_gene = "each coordinate mutates with chance pm"
    over_d = "each coordinate mutates with chance pm/d"
    per_child = "a child mutates with chance pm, and then each coordinate with min(1/2, 1/d)"
    twice = "a child mutates with chance pm, and then each coordinate with pm again"


class Evaluate(Choice):
    all = "every child is evaluated"
    changed = "a child that was picked for neither operator keeps its parent's value"


def search(run: Run, o: Options) -> None:
    n, d = o.population, run.dim
    paired = n + n % 2  # for an odd N the last child is dropped
    x, children = matrix(run, paired, d), matrix(run, paired, d)
    scores, child_scores = new_scores(run, n), new_scores(run, n)
    parents, touched, genes = indices(run, paired), indices(run, paired), new_genes(run)
    deck, order, spare = indices(run, n), indices(run, n), indices(run, n)
    handle_constraints(run, o.constraints, o.penalty)
    start_uniform(run, x[:n], scores)

    for _ in range(o.generations):
        begin_generation(run, scores)
        _select(run, o, scores, parents, deck)
        for i in range(paired):
            copy(children[i], x[parents[i]])
        cross_pairs(run, flat(children), touched, genes, o.pc, o.sbx_gene_rate, o.eta_c, o.sbx)
        _mutate(run, o, flat(children), touched, spare, genes)
        for i in range(n):
            if o.evaluate == Evaluate.all or touched[i]:
                child_scores[i] = evaluate(run, children[i])
            else:
                child_scores[i] = scores[parents[i]]
        _keep_elites(run, min(o.elites, n), x, scores, children, child_scores, deck, order, spare)
        x, children, scores, child_scores = children, x, child_scores, scores


@inline
def _select(run: Run, o: Options, scores: Scores, parents: Indices, deck: Indices) -> None:
    """Each parent is the best of a tournament; the first drawn wins a tie."""
    n, dealt = len(scores), len(scores)
    if o.tournament == Tournament.independent and o.tournament_size == 2:
        for i in range(len(parents)):
            parents[i] = winner(run, scores, below(run, n), below(run, n))
        return
    for i in range(n):
        deck[i] = i
    for i in range(len(parents)):
        for m in range(o.tournament_size):
            if o.tournament == Tournament.independent:
                k = below(run, n)
            elif o.tournament == Tournament.distinct:  # a shuffle of the first few places
                drawn = m + below(run, n - m)
                k, deck[drawn] = deck[drawn], deck[m]
                deck[m] = k
            else:
                if dealt == n:
                    shuffle(run, deck)
                    dealt = 0
                k, dealt = deck[dealt], dealt + 1
            parents[i] = winner(run, scores, parents[i], k) if m else k


@inline
def _mutate(
    run: Run, o: Options, children: Vector, touched: Indices, chosen: Indices, genes: Genes
) -> None:
    d, count = run.dim, 0
    chance, rate = 1.0, o.pm if o.mutation_rate == MutationRate.per_gene else o.pm / d
    if o.mutation_rate == MutationRate.per_child or o.mutation_rate == MutationRate.twice:
        chance, rate = o.pm, o.pm if o.mutation_rate == MutationRate.twice else min(0.5, 1 / d)
    for i in range(len(chosen)):
        if chance == 1.0 or uniform(run) < chance:
            chosen[count], touched[i] = i, 1
            count += 1
    mutate_children(run, children, chosen[:count], genes, rate, o.eta_m, o.mutation_form)


@kernel
def _keep_elites(
    run: Run,
    elites: int,
    x: Matrix,
    scores: Scores,
    children: Matrix,
    child_scores: Scores,
    best_parents: Indices,
    order: Indices,
    spare: Indices,
) -> None:
    """The best N of the children and the elite parents: each elite displaces a worse child."""
    last = len(scores) - 1
    if elites == 1:
        best_parents[0], order[last] = best_of(run, scores), worst_of(run, child_scores)
    elif elites > 1:
        rank(run, scores, best_parents, spare)
        rank(run, child_scores, order, spare)
    for k in range(elites):
        parent, child = best_parents[k], order[last - k]
        if not better(run, scores[parent], child_scores[child]):
            return
        copy(children[child], x[parent])
        child_scores[child] = scores[parent]


def _conflicts(o: Options) -> Iterator[str]:
    if o.elites != "N" and o.elites > o.population:
        yield f"elites={o.elites} exceeds the population of {o.population}. Use elites=N for all."
    if o.tournament_size > o.population:
        yield f"tournament_size={o.tournament_size} exceeds the population of {o.population}."
    if o.evaluate == "changed" and o.pc + o.pm < 1e-3:
        yield "With evaluate=changed and pc and pm near 0, hardly any child would be evaluated."


ALGORITHM = Algorithm(
    name="ga",
    title="Genetic algorithm",
    source="Generational with one elite, SBX and polynomial mutation, as in MOEA Framework 3.5",
    search=search,
    revision=2,
    parameters={
        "population": population(100, 2),
        "pc": probability(0.95, "the chance that a pair crosses"),
        "pm": probability(0.025, "the mutation rate"),
        "eta_c": Number(20.0, "the distribution index of SBX", 0, 1e6),
        "eta_m": Number(20.0, "the distribution index of the mutation", 0, 1e6),
        "tournament_size": count(2, "the size of a tournament", 1, limits.POPULATION),
        "elites": count(1, "the number of parents that compete with the children", 0, N=2**62),
        "tournament": option(Tournament.independent, "how contestants are drawn"),
        "sbx": option(Sbx.bounded, "how SBX meets the box"),
        "sbx_gene_rate": probability(0.5, "the chance that a coordinate of a pair crosses"),
        "mutation_rate": option(MutationRate.per_gene, "what pm is the chance of"),
        "mutation_form": option(MutationForm.range, "the scale of a mutation"),
        "evaluate": option(Evaluate.all, "which children are evaluated"),
        "generations": GENERATIONS,
        **CONSTRAINTS,
    },
    needs={"evaluate": ("mutation_rate", ("per_child", "twice"))},
    conflicts=_conflicts,
    departures=(
        "A run ends at the budget, even inside a generation.",
        "For an odd population the last child is dropped.",
    ),
    notes=("Its operators keep to the box, so it has no `bounds` option.",),
)
