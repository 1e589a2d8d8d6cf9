"""The GA. In many dimensions each child shows its parent, its sibling and its mutations."""

import numpy as np
from scipy import special

from evoref.auditing import lineage, opening
from evoref.auditing.bench import NoGrip, cube, freeze
from evoref.auditing.case import LEAD, Case, P
from evoref.auditing.fingerprints import ga_operators, ga_pairs
from evoref.auditing.fingerprints.ga_pairs import Brood
from evoref.auditing.fit import counts_p, left_out
from evoref.core.state import Vector

_CHILDREN = 3000  # that are measured: enough to tell 5% in pc, pm and either η
_TOURNAMENT = ("tournament", "tournament_size")


def examine(case: Case) -> None:
    bench, dim = case.bench, case.bench.dimension(600)
    n = opening.initial_points(case, dim)
    opening.see_population(case, n)
    opening.check_start(case, n, dim)
    length = _generation(case, n, min(dim, 200))
    broods = []
    for _ in range(min(-(-_CHILDREN // n), 150)):
        tape = bench.tape(cube(dim), _improving(case, n, n))
        end = n if length == n else ga_pairs.generation_length(tape.unit, n) or n
        broods.append(ga_pairs.brood(tape.unit, tape.f, n, end))
    twins = _twins(case, n, length)
    mutating = ga_operators.mutation(case, broods + [b for b, _ in twins], tape)
    ga_operators.crossover(case, broods, mutating, tape)
    _tournament(case, broods, twins, tape)

    crossed = sum(b.crossed.sum() for b in broods)
    total = len(broods) * (n if case["evaluate"] == "changed" else length)
    mates = 1 - (_wins(n, case["tournament"], case["tournament_size"]) ** 2).sum()
    mates = 1.0 if case["tournament"] == "permutation" else mates  # else both may be one member
    share = crossed / total
    error = np.sqrt((share * (1 - share) + 2 / total) * 2 / total) / mates
    said = f"{crossed:,} of {total:,} children come from two different parents ({tape})."
    if "crossover" in case.findings:
        case.skip("The crossover is not SBX.", "pc")
    else:
        case.measure("pc", min(share / mates, 1.0), error, said)
    _elites(case, n, length, min(dim, 200))


def _improving(case: Case, n: int, children: int) -> Vector:
    """Initial values in random order, and children that beat them all."""
    return np.append(50 + 10 * case.rng.random(n), 1 + 9 * case.rng.random(children))


def _generation(case: Case, n: int, dim: int) -> int:
    """How many children a generation evaluates. Better children must replace every parent."""
    lengths, survivors = [], 0
    for _ in range(8):
        tape = case.bench.tape(cube(dim), _improving(case, n, 2 * n))
        if (length := ga_pairs.generation_length(tape.unit, n)) is not None:
            lengths.append(length)
            if length >= n:
                survivors += len(_initial_parents(tape.x, n, length, n - 2))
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


def _initial_parents(x: np.ndarray, n: int, length: int, count: int) -> np.ndarray:
    """The initial members that are surely parents in the second generation, once for each child."""
    second = x[n + length : n + length + count]
    member, kept = ga_pairs.own_parents(second, x[:n])
    return member[kept > lineage.shared(second, x[n : n + length]).max(axis=1)]


def _twins(case: Case, n: int, length: int) -> list[tuple[Brood, Brood]]:
    """Broods from one seed, with the initial values in opposite orders."""
    found = []
    for _ in range(24):
        seed, answers, pair = case.bench.seed(), _improving(case, n, n), []
        for values in (answers, np.append(110 - answers[:n], answers[n:])):
            tape = case.bench.tape(cube(100), values, seed)
            end = n if length == n else ga_pairs.generation_length(tape.unit, n) or n
            pair.append(ga_pairs.brood(tape.unit, answers, n, end))
        found.append((pair[0], pair[1]))
    return found


def _wins(n: int, rule: str, size: int) -> Vector:
    """Each rank's chance to win a tournament."""
    left = np.arange(n, -1, -1.0)  # members of this rank or worse
    all_from = (left / n) ** size if rule == "independent" else special.comb(left, size)
    return -np.diff(all_from) / all_from[0]


def _tournament(
    case: Case, broods: list[Brood], twins: list[tuple[Brood, Brood]], where: object
) -> None:
    n = case["population"]
    counts = np.array([np.bincount(b.rank, minlength=n) for b in broods])
    wins = counts.sum(axis=0)

    def likelihood(rule: str, size: int) -> float:
        return float(wins @ np.log(_wins(n, rule, size) + 1e-7))

    rules, sizes = ("independent", "distinct"), range(1, min(n, 40) + 1)
    by_size = {size: max(likelihood(rule, size) for rule in rules) for size in sizes}
    mean = wins @ np.arange(1, n + 1) / wins.sum()
    said = f"The mean rank of {wins.sum():,} parents is {mean:.1f} of {n} ({where})."
    case.choose("tournament_size", by_size, said)
    size = case["tournament_size"]
    if max(counts_p(wins, _wins(n, rule, size)) for rule in rules) < P:
        tenths = [int(part.sum()) for part in np.array_split(wins, min(n, 10))]
        evidence = f"Parents by rank, best first: {tenths}. {said}"
        return case.misfit(
            "selection", "tournaments", "other shares by rank", evidence, _TOURNAMENT
        )
    places = np.bincount(np.concatenate([b.member for b in broods]), minlength=n)
    due = np.sum([_wins(n, "independent", size)[b.ranking] for b in broods], axis=0)
    if why := left_out("member", places, due):
        evidence = f"Of {places.sum():,} tournaments won, {why} ({where})."
        case.misfit("selection", "tournaments", "a member that is never a parent", evidence)
    if np.mean(counts.max(axis=1) <= size) > 0.9:
        return case.see("tournament", "permutation", f"Nobody wins over {size} times. {said}")
    scores = {rule: likelihood(rule, size) for rule in rules}
    # With the order reversed the other contestant wins, unless one member was drawn twice.
    aligned = same = 0
    for brood, reverse in twins if size == 2 and case.bench.repeatable else ():
        end = min(len(brood.rank), len(reverse.rank))
        wrong = np.flatnonzero(brood.rank[:end] > reverse.rank[:end])  # the draws got out of step
        end = max(wrong[0] - 12, 0) if len(wrong) else end
        aligned, same = aligned + end, same + int((brood.rank[:end] == reverse.rank[:end]).sum())
    scores["independent"] += same * np.log(1 / n) - aligned / n
    scores["distinct"] += same * np.log(0.03 / n) - 0.03 * aligned / n
    said = (
        f"In {same} of {aligned:,} tournaments, one member wins with the ranking either way. {said}"
    )
    case.choose("tournament", scores, said, lead=6)
    if case.claim.values["tournament"] == "permutation" and "tournament" not in case.findings:
        case.unnamed("tournament", "not permutation", said)


def _elites(case: Case, n: int, length: int, dim: int) -> None:
    """With every child worse, the initial members that still have children are the elites."""
    wins, late, runs = np.zeros(n, int), 0, 10
    if "sbx_gene_rate" in case.estimates and (1 - case["sbx_gene_rate"]) * dim < 5:
        return case.skip("Children keep too little of their parents.", "elites")
    for _ in range(runs):
        values = 1 + case.rng.random(n)
        tape = case.bench.tape(cube(dim), freeze(3 * n, values))
        start = n if length == n else n + 2  # past the end of a first generation of any length
        members = _initial_parents(tape.x, n, start, max(2 * length - start - 6, 4))
        wins += np.bincount(np.argsort(np.argsort(values))[members], minlength=n)
        late += ga_pairs.generation_length(tape.unit, n) is not None
    least = int(np.flatnonzero(wins).max() + 1) if wins.any() else 0
    expected = 0.7 * runs * length * _wins(n, case["tournament"], case["tournament_size"])
    sure = least
    if case["evaluate"] == "changed":  # a child that is a copy passes for its parent
        scores = np.append(0, np.cumsum(wins * np.log(7) - expected * 6 / 7))
        least, sure = int(scores.argmax()), int(np.argmax(scores > scores.max() - LEAD))
    most = least + int(np.searchsorted(np.cumsum(expected[least:]), 9))
    said = (
        f"When all children are worse, the best {least} initial members are parents again ({tape})."
    )
    if least and wins[:least].sum() < 0.3 * expected[:least].sum():
        case.unnamed("elites", "survivors that are not the best", said)
    elif most >= n and not late:
        claimed = case["elites"]
        case.see("elites", claimed if claimed != "N" and claimed >= least else "N", said)
    else:
        case.see("elites", least, said, (sure, min(most, n)))
