"""DE's mutant: F, the base vector, the donors, and the repair at the bounds."""

import numpy as np

from evoref.auditing.fingerprints.de.trials import State, Trial, moved, only_repairs, take_apart
from evoref.auditing.inference import repairs
from evoref.auditing.inference.case import Case, P
from evoref.auditing.inference.fit import counts_p, left_out, share_p
from evoref.auditing.inference.replay import places
from evoref.auditing.probing.tape import Tape

_MUTANT = ("f", "base", "best_rule", "donors", "bounds", "extra_mutation", "update")
_FORMULA = "base + F (b - c) from the population, crossed with the target"


def see_mutants(case: Case, tape: Tape, states: list[State]) -> list[Trial]:
    """`f`, `base` and `extra_mutation`. Gives the trials that they explain."""
    u = tape.unit
    states = moved(u, states)
    if len(states) < 40:
        case.skip("Trials hardly ever differ from their targets.", *_MUTANT, "ties")
        return []
    sample = states[:: len(states) // 40]
    base, free = "rand", take_apart(u, sample, {**case.values, "base": "rand"}, None)
    if len(free) < 0.9 * len(sample):
        other = take_apart(u, sample, {**case.values, "base": "current_to_best"}, None)
        base, free = ("current_to_best", other) if len(other) > len(free) else (base, free)
    factors = np.array([t.f for t in free if t.f])
    f: float | None = float(np.median(factors)) if len(factors) >= 8 else case["f"]
    if len(factors) < 8:  # too few coordinates cross to find F, so the claim is tried
        base = case["base"]
    elif np.mean(np.abs(factors - f) < 1e-7) < 0.8:
        f = None
    trials = take_apart(u, states, {**case.values, "base": base}, f)
    said = f"{len(trials):,} of {len(states):,} trials equal base + F (b - c) exactly ({tape})."
    if len(trials) < 0.97 * len(states) and not only_repairs(u, states, len(trials)):
        case.misfit("mutation", _FORMULA, "trials that no members explain", said, _MUTANT)
        return []
    if f is None:
        low, high = np.quantile([t.f for t in trials], [0.01, 0.99])
        case.unnamed("f", f"varying, from {low:.2g} to {high:.2g}", said)
    else:
        case.measure("f", f, 1e-7, said)
    case.values["f"] = f
    if base != "current_to_best":
        shares = {k: np.mean([bool(t.with_base(k)) for t in trials]) for k in ("current", "best")}
        base = next((rule for rule, share in shares.items() if share > 0.9), "rand")
        trials = [t.with_base(base) or t for t in trials]
    case.see("base", base, said)
    _see_extra_mutation(case, tape, trials)
    return trials


def _see_extra_mutation(case: Case, tape: Tape, trials: list[Trial]) -> None:
    strays = np.array([t.strays for t in trials])
    count = int(np.count_nonzero(strays))
    said = (
        f"{count} of {len(trials)} trials have coordinates of neither target nor mutant ({tape})."
    )
    if count <= 1:
        case.see("extra_mutation", "none", said)
    elif share_p(count, len(trials), 0.1) > P and strays.max() <= 8:
        case.see("extra_mutation", "polynomial", said)
    else:
        case.unnamed("extra_mutation", "another change after the crossover", said)
        case.values["extra_mutation"] = "polynomial"


def see_donors(case: Case, tape: Tape, trials: list[Trial]) -> None:
    n, first = case["population"], 0 if case["base"] == "rand" else 1
    picks = np.array([t.donors[first:] for t in trials])
    slots = np.array([t.state.slot for t in trials])
    generation = np.array([t.state.call // n for t in trials])
    clash = (np.diff(np.sort(picks, axis=1), axis=1) == 0).any(axis=1)
    cancelled = picks[:, -1] == picks[:, -2]  # b = c, so neither is known
    picks, slots, generation = picks[~cancelled], slots[~cancelled], generation[~cancelled]
    own = int((picks == slots[:, None]).any(axis=1).sum())
    drawn = places(tape.f[trials[-1].state.members])[picks]
    by_rank = np.bincount(drawn.ravel(), minlength=n)
    again = sum(len(p) - len(set(p)) for g in set(generation) for p in picks[generation == g].T)
    chance = picks.shape[1] * sum(m - n * (1 - (1 - 1 / n) ** m) for m in np.bincount(generation))
    said = (
        f"In {len(trials)} trials, {own} donors are the target and {clash.sum()} clash with each "
        f"other. Their mean rank is {drawn.mean() + 1:.1f} of {n}, and {again} recur in one role "
        f"and generation, where chance gives {chance:.0f} ({tape})."
    )
    weights = np.ones(n)
    if drawn.mean() < (n - 1) * 5 / 12:
        rule, weights = "tournament", 2.0 * np.arange(n, 0, -1) - 1
    elif again < chance * (0.5 if n >= 20 else 0.2):
        rule = (
            "permutation_any" if own > 0.4 * picks.size / n and not clash.any() else "permutation"
        )
    else:
        rule = "independent" if clash.any() else "distinct_any" if own else "distinct"
    case.see("donors", rule, said)
    offsets = np.bincount(((picks - slots[:, None]) % n).ravel(), minlength=n)[1:]
    unused = left_out("the member with rank", by_rank, weights)
    if unused or min(counts_p(by_rank, weights), counts_p(offsets)) < P:
        never = f"Of the draws, {unused}. " if unused else ""
        case.unnamed("donors", "members are not drawn evenly", never + said)


def see_bounds(case: Case, tape: Tape, trials: list[Trial]) -> None:
    point, mutant, base, crossing = (
        np.array([getattr(t, name) for t in trials if not t.strays] or [trials[0].point])
        for name in ("point", "mutant", "base", "changed")
    )
    left = (mutant < -1e-9) | (mutant > 1 + 1e-9)
    interior = ~np.isin(point, (0, 1)) | crossing
    crossed, usual = crossing[left & interior], crossing[~left]
    if len(crossed) > 100 and usual.mean() > 0.05 and crossed.mean() < 0.2 * usual.mean():
        evidence = (
            f"Only {crossed.mean():.1%} of the coordinates that left the box crossed ({tape})."
        )
        return case.unnamed("bounds", "the target's value", evidence)
    taken = left & crossing
    repairs.name_from_known(case, mutant[taken], point[taken], base[taken], tape)
