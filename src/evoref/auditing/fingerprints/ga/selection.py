"""The GA's selection: who becomes a parent, and who survives."""

import numpy as np
from scipy import special

from evoref.auditing.fingerprints.ga import pairs
from evoref.auditing.fingerprints.ga.pairs import Brood
from evoref.auditing.inference.case import LEAD, Case, P
from evoref.auditing.inference.fit import counts_p, left_out
from evoref.auditing.inference.replay import places
from evoref.auditing.probing.scripts import cube, freeze
from evoref.core.state import Vector

_TOURNAMENT = ("tournament", "tournament_size")


def see_tournament(
    case: Case, broods: list[Brood], twins: list[tuple[Brood, Brood]], where: object
) -> None:
    """`tournament_size` and `tournament`, from the ranks of the parents."""
    n = case["population"]
    counts = np.array([np.bincount(b.rank, minlength=n) for b in broods])
    wins = counts.sum(axis=0)

    def likelihood(rule: str, size: int) -> float:
        return float(wins @ np.log(chances(n, rule, size) + 1e-7))

    rules, sizes = ("independent", "distinct"), range(1, min(n, 40) + 1)
    by_size = {size: max(likelihood(rule, size) for rule in rules) for size in sizes}
    mean = wins @ np.arange(1, n + 1) / wins.sum()
    said = f"The mean rank of {wins.sum():,} parents is {mean:.1f} of {n} ({where})."
    case.choose("tournament_size", by_size, said)
    size = case["tournament_size"]
    if max(counts_p(wins, chances(n, rule, size)) for rule in rules) < P:
        tenths = [int(part.sum()) for part in np.array_split(wins, min(n, 10))]
        evidence = f"Parents by rank, best first: {tenths}. {said}"
        return case.misfit(
            "selection", "tournaments", "other shares by rank", evidence, _TOURNAMENT
        )
    by_member = np.bincount(np.concatenate([b.member for b in broods]), minlength=n)
    due = np.sum([chances(n, "independent", size)[b.ranking] for b in broods], axis=0)
    if why := left_out("member", by_member, due):
        evidence = f"Of {by_member.sum():,} tournaments won, {why} ({where})."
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


def see_elites(case: Case, n: int, length: int, dim: int) -> None:
    """With every child worse, the initial members that still have children are the elites."""
    wins, late, runs = np.zeros(n, int), 0, 10
    if "sbx_gene_rate" in case.estimates and (1 - case["sbx_gene_rate"]) * dim < 5:
        return case.skip("Children keep too little of their parents.", "elites")
    for _ in range(runs):
        values = 1 + case.rng.random(n)
        tape = case.bench.tape(cube(dim), freeze(3 * n, values))
        start = n if length == n else n + 2  # past the end of a first generation of any length
        members = pairs.initial_parents(tape.x, n, start, max(2 * length - start - 6, 4))
        wins += np.bincount(places(values)[members], minlength=n)
        late += pairs.generation_length(tape.unit, n) is not None
    least = int(np.flatnonzero(wins).max() + 1) if wins.any() else 0
    expected = 0.7 * runs * length * chances(n, case["tournament"], case["tournament_size"])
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


def chances(n: int, rule: str, size: int) -> Vector:
    """Each rank's chance to win a tournament."""
    left = np.arange(n, -1, -1.0)  # members of this rank or worse
    all_from = (left / n) ** size if rule == "independent" else special.comb(left, size)
    return -np.diff(all_from) / all_from[0]
