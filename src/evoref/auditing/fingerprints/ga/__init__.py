"""The GA. In many dimensions each child shows its parent, its sibling and its mutations."""

import math

import numpy as np

from evoref.auditing.fingerprints.ga import crossover, mutation, pairs, selection
from evoref.auditing.fingerprints.ga.pairs import Brood
from evoref.auditing.inference import opening
from evoref.auditing.inference.case import Case
from evoref.auditing.probing.bench import NoGrip
from evoref.auditing.probing.scripts import cube
from evoref.core.state import Vector

_CHILDREN = 3000  # that are measured: enough to tell 5% in pc, pm and either η


def examine(case: Case) -> None:
    bench, dim = case.bench, case.bench.dimension(600)
    n = opening.see_population(case, dim)
    opening.check_start(case, n, dim)
    length = _see_generation(case, n, min(dim, 200))
    broods = []
    for _ in range(min(math.ceil(_CHILDREN / n), 150)):
        tape = bench.tape(cube(dim), _improving(case, n, n))
        broods.append(pairs.brood(tape.unit, tape.f, n, length == n))
    twins = _twins(case, n, length)
    mutating = mutation.see_mutation(case, broods + [b for b, _ in twins], tape)
    crossover.see_sbx(case, broods, mutating, tape)
    selection.see_tournament(case, broods, twins, tape)
    _see_pc(case, broods, length, tape)
    selection.see_elites(case, n, length, min(dim, 200))


def _see_pc(case: Case, broods: list[Brood], length: int, where: object) -> None:
    """The share of crossed children, among those whose two parents are not one member."""
    if "crossover" in case.findings:
        return case.skip("The crossover is not SBX.", "pc")
    n, rule = case["population"], case["tournament"]
    crossed = sum(b.crossed.sum() for b in broods)
    total = len(broods) * (n if case["evaluate"] == "changed" else length)
    chances = selection.chances(n, rule, case["tournament_size"])
    mates = 1.0 if rule == "permutation" else 1 - (chances**2).sum()
    share = crossed / total
    error = np.sqrt((share * (1 - share) + 2 / total) * 2 / total) / mates
    said = f"{crossed:,} of {total:,} children come from two different parents ({where})."
    case.measure("pc", min(share / mates, 1.0), error, said)


def _improving(case: Case, n: int, children: int) -> Vector:
    """Initial values in random order, and children that beat them all."""
    return np.append(50 + 10 * case.rng.random(n), 1 + 9 * case.rng.random(children))


def _see_generation(case: Case, n: int, dim: int) -> int:
    """How many children a generation evaluates. Better children must replace every parent."""
    lengths, survivors = [], 0
    for _ in range(8):
        tape = case.bench.tape(cube(dim), _improving(case, n, 2 * n))
        if (length := pairs.generation_length(tape.unit, n)) is not None:
            lengths.append(length)
            if length >= n:
                survivors += len(pairs.initial_parents(tape.x, n, length, n - 2))
    if len(lengths) < 4:
        case.skip("Children keep too little of their parents, or all of them.", "evaluate")
        return n
    low, high = min(lengths), int(np.quantile(lengths, 0.6))
    said = f"The first grandchild comes after {low} to {max(lengths)} children ({tape})."
    if low == n or (low > n and high < n + 4):
        case.see("evaluate", "all", said)
    elif high < n and high > low and low > n / 4:
        case.see("evaluate", "changed", said)
    else:
        case.misfit("offspring", f"{n} children in a generation", f"{low}", said, ["evaluate"])
        if low < n / 4:
            raise NoGrip(f"It has no generations. {said}")
    if survivors > 2:
        evidence = (
            f"{survivors} grandchildren come from initial members that all children beat ({tape})."
        )
        expected = "elites compete with the children"
        case.misfit("selection", expected, "parents survive better children", evidence)
    return n if case["evaluate"] == "all" and "offspring" not in case.findings else min(low, n)


def _twins(case: Case, n: int, length: int) -> list[tuple[Brood, Brood]]:
    """Broods from one seed, with the initial values in opposite orders."""
    found = []
    for _ in range(24):
        seed, answers, pair = case.bench.seed(), _improving(case, n, n), []
        for values in (answers, np.append(110 - answers[:n], answers[n:])):
            tape = case.bench.tape(cube(100), values, seed)
            pair.append(pairs.brood(tape.unit, answers, n, length == n))
        found.append((pair[0], pair[1]))
    return found
