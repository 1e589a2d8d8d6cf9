"""ABC's onlookers: the exact likelihood of their order under each weight and way of picking."""

import numpy as np

from evoref.auditing.fingerprints.abc.colony import Colony, first_cycle
from evoref.auditing.inference.case import Case, P
from evoref.auditing.inference.fit import counts_p, left_out
from evoref.auditing.inference.replay import Values, name_options, places
from evoref.core.state import Vector

Phase = tuple[Vector, np.ndarray]  # the sources' values, and the picks in order
_OPTIONS = ("onlooker_weight", "onlooker_pick")
_IMPOSSIBLE = -50.0  # as a log-likelihood


def _chances(rule: str, f: Vector) -> Vector:
    """For values f ≥ 0, whose fitness is q = 1/(1 + f)."""
    q = 1 / (1 + f)
    if rule == "max_scaled":
        return 0.1 + 0.9 * q / q.max()
    weights = {
        "fitness": q,
        "inverse": 1 / (f + 0.01),
        "gap": f.max() - f,
        "exp": np.exp(-f),
        "exp_scaled": np.exp(-f / f.mean()),
        "objective": f,
    }[rule]
    return weights / weights.sum()


def _likelihood(phase: Phase, o: Values, count: int) -> float:
    f, picks = phase
    p = np.clip(_chances(o["onlooker_weight"], f), 1e-5, 1 - 1e-4)
    miscounted = _IMPOSSIBLE * (len(picks) != count)
    if o["onlooker_pick"] == "roulette":
        return float(np.log(p[picks] / p.sum()).sum()) + miscounted
    passed = np.concatenate([[0], np.cumsum(np.log1p(-p))])  # all sources before this one
    after = np.concatenate([[0], picks + 1]).astype(int)
    wraps = picks < after[:-1]
    total = (np.log(p[picks]) + passed[picks] - passed[after[:-1]] + wraps * passed[-1]).sum()
    if o["onlooker_pick"] == "sweep":  # whole rounds without a visit may come in between
        return float(total - len(picks) * np.log(-np.expm1(passed[-1]))) + miscounted
    unvisited = (passed[-1] - passed[after[-1]]) * (len(picks) < count)  # to the end of the pass
    return float(total + unvisited + _IMPOSSIBLE * wraps.sum())


def see_onlookers(case: Case, colony: Colony) -> None:
    """`onlookers`, `onlooker_weight` and `onlooker_pick`, from the first cycle of several runs."""
    phases: list[Phase] = []
    while len(phases) < 6 or (sum(len(p) for _, p in phases) < 500 and len(phases) < 40):
        values = case.rng.permutation(np.geomspace(0.02, 60, colony.size))
        where, picks = first_cycle(case, colony, colony.opening(values), case.bench.seed())
        phases.append((values, np.array(picks, int)))
    size, counts = colony.size, [len(picks) for _, picks in phases]
    usual = int(np.median(counts))
    fixed = np.mean(np.equal(counts, usual)) > 0.75
    said = f"In {len(phases)} cycles there were {min(counts)} to {max(counts)} onlookers ({where})."
    if fixed and usual == 0:
        return case.misfit("onlooker_phase", "onlookers after the employed bees", "none", said)
    if fixed:
        as_claimed = usual == case.claim.values["onlookers"]
        case.see("onlookers", "S" if usual == size and not as_claimed else usual, said)
    else:
        case.skip("Their number varies.", "onlookers")
    phases = [phase for phase in phases if not fixed or len(phase[1]) == usual]
    count = usual if fixed else size
    said = (
        f"The order of {sum(counts):,} onlookers was scored, on values from 0.02 to 60 ({where})."
    )
    name_options(case, _OPTIONS, lambda o: sum(_likelihood(p, o, count) for p in phases), said)
    check_shares(case, phases, where)


def check_shares(case: Case, phases: list[Phase], where: object) -> None:
    """Visits by the source's rank and by its place, against simulated ones."""
    size = len(phases[0][0])
    groups, bins = min(size, 10), np.arange(size) * min(size, 10) // size
    seen, expected = np.zeros((2, 2, groups))
    each, due = np.zeros((2, size))
    for f, picks in phases:
        p = _chances(case["onlooker_weight"], f)
        mean = p * len(picks) / p.sum()
        if case["onlooker_pick"] == "sweep":
            rounds = int(1.3 * len(picks) / p.sum()) + 6
            visits = case.rng.random((40, rounds * size)) < np.tile(p, rounds)
            visits &= visits.cumsum(axis=1) <= len(picks)
            mean = visits.reshape(40, rounds, size).sum(axis=1).mean(axis=0)
        each, due = each + np.bincount(picks, minlength=size), due + mean
        for k, group in enumerate((bins[places(f)], bins)):
            seen[k] += np.bincount(group[picks], minlength=groups)
            expected[k] += np.bincount(group, mean, groups)
    rule = "visits by the sources' chances"
    if why := left_out("source", each, due):
        evidence = f"Of {each.sum():,.0f} onlookers, {why} ({where})."
        case.misfit("onlooker_phase", rule, "a source that is never visited", evidence)
    for k, order in enumerate(("best to worst", "first to last")):
        if counts_p(seen[k], expected[k]) < P:
            counts, wanted = (", ".join(f"{c:.0f}" for c in row[k]) for row in (seen, expected))
            evidence = f"Visits to the sources from {order}: {counts}, against {wanted} ({where})."
            case.misfit("onlooker_phase", rule, "other shares", evidence, _OPTIONS)
