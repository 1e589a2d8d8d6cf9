"""DE. With every trial failing, the population stands still and its trials can be solved."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from scipy import special

from evoref.auditing import lineage, opening, repairs
from evoref.auditing.bench import NoGrip, cube, drift, freeze, uneven
from evoref.auditing.case import Case, P
from evoref.auditing.fingerprints.de_trials import State, Trial, replay, take_apart
from evoref.auditing.fit import counts_p, left_out, share_p
from evoref.auditing.replay import Values, name_options
from evoref.auditing.tape import Tape

_MUTANT = ("f", "base", "best_rule", "donors", "bounds", "extra_mutation", "update")
_FORMULA = "base + F (b - c) from the population, crossed with the target"


def examine(case: Case) -> None:
    bench, dim = case.bench, case.bench.dimension(400)
    n = opening.initial_points(case, dim)
    opening.see_population(case, n)
    opening.check_start(case, n, dim)
    opening.see_reevaluation(case, n, dim)
    generations = max(8, -(-400 // n))
    tape = bench.tape(uneven(dim), freeze((generations + 2) * n, 1 + case.rng.permutation(n) / n))
    _targets(case, tape)
    states = list(replay(tape, {**case.values, "reorder": "other"}))[n:]
    kept = tape.x[-n:] == tape.x[[s.members[s.slot] for s in states[-n:]]]
    inherits = kept.any(axis=1).mean() > 0.9  # with CR = 1, only clashing donors leave a copy
    others = sum(s.slot != s.call % n for s in states)
    if case["reorder"] == "none" and inherits and others >= generations:
        evidence = f"{others} of {len(states)} trials inherit from another member ({tape})."
        case.unnamed("reorder", "another order of targets", evidence)
        case.values["reorder"] = "other"
    else:
        states = list(replay(tape, case.values))[n:]
    trials = _mutants(case, tape, states)
    _crossover(case, tape, states, trials)
    _forced_gene(case)
    if trials:
        _donors(case, tape, trials)
        _bounds(case, tape, trials)
        _selection(case)


def _targets(case: Case, tape: Tape) -> None:
    """Second trials inherit from initial members or from first trials, in some order."""
    n, u = case["population"], tape.unit

    def score(o: Values) -> float:
        states = list(islice(replay(tape, o), n, 2 * n))
        inherited = sum(np.count_nonzero(u[s.call] == u[s.members[s.slot]]) for s in states)
        if lineage.shared(u[2 * n : 2 * n + 5], u[:n]).any():
            return float(inherited)
        return _explained(u, states[:12], o, None)  # CR = 1: only the donors tell

    evidence = f"Coordinates that second trials share with their targets were counted ({tape})."
    name_options(case, ("initial_values", "reorder"), score, evidence)


def _explained(u: np.ndarray, states: Sequence[State], o: Values, f: float | None) -> float:
    trials = take_apart(u, states, o, f)
    wants_best = o["base"] == "best"
    return 3.0 * sum(
        t is not None
        and t.strays <= 3 * (o["extra_mutation"] != "none")
        and not (wants_best and t.state.members[t.donors[0]] != t.state.best)
        for t in trials
    )


def _mutants(case: Case, tape: Tape, states: list[State]) -> list[Trial]:
    """Find F and the base vector, and give the trials that they explain."""
    u = tape.unit
    moved = [s for s in states if _moved(u, s)]
    if len(moved) < 40:
        case.skip("Trials hardly ever differ from their targets.", *_MUTANT, "ties")
        return []
    sample = moved[:: len(moved) // 40]
    base, free = "rand", _solved(u, sample, {**case.values, "base": "rand"}, None)
    if len(free) < len(sample) / 2:
        other = _solved(u, sample, {**case.values, "base": "current_to_best"}, None)
        base, free = ("current_to_best", other) if len(other) > len(free) else (base, free)
    factors = np.array([t.f for t in free if t.f])
    f: float | None = float(np.median(factors)) if len(factors) >= 8 else case["f"]
    if len(factors) < 8:  # too few coordinates cross to find F, so the claim is tried
        base = case["base"]
    elif np.mean(np.abs(factors - f) < 1e-7) < 0.8:
        f = None
    trials = _solved(u, moved, {**case.values, "base": base}, f)
    said = f"{len(trials):,} of {len(moved):,} trials equal base + F (b - c) exactly ({tape})."
    if len(trials) < 0.97 * len(moved) and not _only_repairs(case, u, moved, len(trials)):
        case.misfit("mutation", _FORMULA, "trials that no members explain", said, _MUTANT)
        return []
    if f is None:
        low, high = np.quantile([t.f for t in trials], [0.01, 0.99])
        case.unnamed("f", f"varying, from {low:.2g} to {high:.2g}", said)
    else:
        case.measure("f", f, 1e-7, said)
    case.values["f"] = f
    shares = {
        "current_to_best": np.mean([t.donors[0] < 0 for t in trials]),
        "current": np.mean([t.donors[0] == t.state.slot for t in trials]),
        "best": np.mean([t.state.members[t.donors[0]] == t.state.best for t in trials]),
    }
    case.see("base", next((k for k, share in shares.items() if share > 0.9), "rand"), said)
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
    return trials


def _moved(u: np.ndarray, s: State) -> bool:
    v = u[s.call]
    return bool((~lineage.same(v, u[s.members[s.slot]]) & (v != 0) & (v != 1)).any())


def _only_repairs(case: Case, u: np.ndarray, states: list[State], solved: int) -> bool:
    """Where only a few coordinates cross, all of them may have been repaired at random."""
    changed = np.array(
        [np.count_nonzero(~lineage.same(u[s.call], u[s.members[s.slot]])) for s in states]
    )
    return len(states) - solved <= np.minimum(1.0, 0.45**changed * 1.5).sum()


def _solved(u: np.ndarray, states: Sequence[State], o: Values, f: float | None) -> list[Trial]:
    return [trial for trial in take_apart(u, states, o, f) if trial]


def _crossover(case: Case, tape: Tape, states: list[State], trials: list[Trial]) -> None:
    """Coordinates cross independently, with one chance."""
    u = tape.unit
    changed = np.array([~lineage.same(u[s.call], u[s.members[s.slot]]) for s in states])
    telling = ~tape.on_bounds[[s.members[s.slot] for s in states]]
    for t in trials:  # a repair may restore the target's value, and a mutant may equal it
        telling[t.state.call - states[0].call] &= t.inside & (
            abs(t.mutant - u[t.state.members[t.state.slot]]) > 0
        )
    if "mutation" in case.findings and changed.mean() > 0.98:
        return case.skip("Trials share nothing with the targets that are expected.", "cr")
    if np.median(changed.sum(axis=1)) > 20:  # donors that clash can give the target back
        changed, telling = changed[changed.any(axis=1)], telling[changed.any(axis=1)]
    dim, sizes, counts = u.shape[1], telling.sum(axis=1), (changed & telling).sum(axis=1)
    share = counts.sum() / sizes.sum()
    forced = share > 0.5 / dim and changed.any(axis=1).all()
    cr = max((share - 1 / dim) / (1 - 1 / dim), 0.0) if forced and share < 1 else share
    error = np.sqrt((share * (1 - share) + 1 / sizes.sum()) / sizes.sum())
    said = f"{share:.2%} of {sizes.sum():,} coordinates differ from the target's ({tape})."
    case.measure("cr", cr, error + min(share, 1 - share, 0.3 / dim), said)
    if min(share, 1 - share) * dim < 3:
        return
    used = sizes > 0
    chi = ((counts - share * sizes)[used] ** 2 / (sizes[used] * share * (1 - share))).sum()
    both, agree = telling[:, 1:] & telling[:, :-1], changed[:, 1:] & changed[:, :-1]
    expected = "each coordinate crosses independently, with the same chance"
    if abs(agree[both].mean() - share**2) > 6 * np.sqrt(4 * share**2 * (1 - share) / both.sum()):
        evidence = f"{agree[both].mean():.1%} of neighbours cross together, not {share**2:.1%}. "
        case.misfit("crossover", expected, "runs of coordinates", evidence + said, ["cr"])
    elif not P < special.chdtrc(used.sum() - 1, chi) < 1 - P:
        evidence = f"The counts vary {chi / used.sum():.2f} times as much as chance has it. {said}"
        case.misfit("crossover", expected, "a rate that differs between trials", evidence, ["cr"])


def _forced_gene(case: Case) -> None:
    """In two dimensions, the three rules give other shares of trials with 0, 1 and 2 changes."""
    n, cr = case["population"], case["cr"]
    if "cr" not in case.estimates:
        return case.skip("It needs the crossover rate.", "forced_gene")
    tape = case.bench.tape(cube(2), freeze(2 * n + 2500, np.linspace(1, 2, n)), at_least=n + 500)
    states = list(replay(tape, case.values))[n:]
    changed = ~lineage.same(*tape.unit[np.array([(s.call, s.members[s.slot]) for s in states]).T])
    if case.bench.merge:  # trials without a change are off the tape, so targets go by lineage
        changed = ~np.array([(tape.x[:n] == v).any(axis=0) for v in tape.x[n:]])
    counts = np.bincount(changed.sum(axis=1), minlength=3)
    miss = (1 - cr) ** 2
    chances = {
        "always": (0, 1 - cr, cr),
        "if_empty": (0, 1 - cr**2, cr**2),
        "never": (0 if case.bench.merge else miss, 1 - cr**2 - miss, cr**2),
    }
    # Donors that clash can give the target back.
    floor = 1e-4 if case["donors"] == "distinct" and case["base"] == "rand" else 1 / n
    scores = {
        k: counts @ np.log((np.array(p) + floor) / (sum(p) + 3 * floor)) for k, p in chances.items()
    }
    if case.bench.merge:
        scores["never"] = scores["if_empty"] = max(scores["never"], scores["if_empty"])
    said = f"Trials with 0, 1 and 2 changed coordinates: {', '.join(map(str, counts))} ({tape})."
    case.choose("forced_gene", scores, said)
    single = changed[changed.sum(axis=1) == 1]
    if share_p(single[:, 0].sum(), len(single), 0.5) < P:
        evidence = (
            f"Of {len(single)} single changes, {single[:, 0].sum()} are in the first ({tape})."
        )
        case.unnamed("forced_gene", "some coordinates are favoured", evidence)


def _donors(case: Case, tape: Tape, trials: list[Trial]) -> None:
    n, first = case["population"], 0 if case["base"] == "rand" else 1
    picks = np.array([t.donors[first:] for t in trials])
    slots = np.array([t.state.slot for t in trials])
    generation = np.array([t.state.call // n for t in trials])
    same = (np.diff(np.sort(picks, axis=1), axis=1) == 0).any(axis=1)
    cancelled = picks[:, -1] == picks[:, -2]  # b = c, so neither is known
    picks, slots, generation = picks[~cancelled], slots[~cancelled], generation[~cancelled]
    own = int((picks == slots[:, None]).any(axis=1).sum())
    places = np.argsort(np.argsort(tape.f[trials[-1].state.members]))[picks]
    by_rank = np.bincount(places.ravel(), minlength=n)
    again = sum(len(p) - len(set(p)) for g in set(generation) for p in picks[generation == g].T)
    chance = picks.shape[1] * sum(m - n * (1 - (1 - 1 / n) ** m) for m in np.bincount(generation))
    said = (
        f"In {len(trials)} trials, {own} donors are the target and {same.sum()} clash with each "
        f"other. Their mean rank is {places.mean() + 1:.1f} of {n}, and {again} recur in one role "
        f"and generation, where chance gives {chance:.0f} ({tape})."
    )
    weights = np.ones(n)
    if places.mean() < (n - 1) * 5 / 12:
        rule, weights = "tournament", 2.0 * np.arange(n, 0, -1) - 1
    elif again < chance * (0.5 if n >= 20 else 0.2):
        rule = "permutation_any" if own > 0.4 * picks.size / n and not same.any() else "permutation"
    else:
        rule = "independent" if same.any() else "distinct_any" if own else "distinct"
    case.see("donors", rule, said)
    offsets = np.bincount(((picks - slots[:, None]) % n).ravel(), minlength=n)[1:]
    unused = left_out("the member with rank", by_rank, weights)
    if unused or min(counts_p(by_rank, weights), counts_p(offsets)) < P:
        never = f"Of the draws, {unused}. " if unused else ""
        case.unnamed("donors", "members are not drawn evenly", never + said)


def _bounds(case: Case, tape: Tape, trials: list[Trial]) -> None:
    point, mutant, base, changed = (
        np.array([getattr(t, name) for t in trials if not t.strays] or [trials[0].point])
        for name in ("point", "mutant", "base", "changed")
    )
    left = (mutant < -1e-9) | (mutant > 1 + 1e-9)
    interior = ~np.isin(point, (0, 1)) | changed
    crossed, usual = changed[left & interior], changed[~left]
    if len(crossed) > 100 and usual.mean() > 0.05 and crossed.mean() < 0.2 * usual.mean():
        evidence = (
            f"Only {crossed.mean():.1%} of the coordinates that left the box crossed ({tape})."
        )
        return case.unnamed("bounds", "the target's value", evidence)
    taken = left & changed
    repairs.name_from_known(case, mutant[taken], point[taken], base[taken], tape)


def _selection(case: Case) -> None:
    """Now trials win too. Only the right replay has the members that explain later trials."""
    bench, n, f = case.bench, case["population"], case["f"]
    box, rising = (
        uneven(40 if case["cr"] > 0.2 and case["reorder"] != "other" else 100),
        np.linspace(0, 1, n),
    )
    better = bench.tape(box, np.concatenate([60 + rising, drift(case.rng, n, max(4, 120 // n))]))
    if better.clipped_late and case["bounds"] == "none":
        said = f"{better.clipped_late} points outside the box came back clipped ({better})."
        case.see("bounds", "clip_late", said)
    tied = bench.tape(
        box, freeze(3 * n + 30, np.concatenate([60 + rising, 9 + rising, 9 + rising]))
    )
    for option, tape, start in (("update", better, 0), ("ties", tied, 2 * n)):

        def score(o: Values, tape: Tape = tape, start: int = start) -> float:
            states = list(replay(tape, o))[start:]
            return _explained(tape.unit, states[:: max(len(states) // 40, 1)], o, f)

        name_options(case, [option], score, f"Each rule was replayed on the answers ({tape}).")

    generations = int(np.clip(2500 // n, 12, 40))
    answers = np.concatenate([60 + rising, drift(case.rng, n, generations)])
    if case["base"] in ("best", "current_to_best"):  # it must not close in on the best too soon
        answers = np.where(case.rng.random(len(answers)) < 0.85, freeze(len(answers)), answers)
        answers[:n] = 60 + rising
    tape = bench.tape(box, answers, whole_run=True, at_least=len(answers) // 6)
    u = tape.unit
    if case["base"] in ("best", "current_to_best"):
        name_options(
            case,
            ["best_rule"],
            lambda o: _explained(u, list(replay(tape, o))[:: len(u) // 40], o, f),
            f"Each rule was replayed on the answers ({tape}).",
        )
    states = [s for s in replay(tape, case.values) if u[s.members].std(axis=0).mean() > 1e-5]
    states = [s for s in states[:: max(len(states) // 120, 1)] if _moved(u, s)]
    if not states:
        raise NoGrip(f"The population collapsed at once ({tape}).")
    solved = round(_explained(u, states, case.values, f) / 3)
    if solved < 0.95 * len(states) and not _only_repairs(case, u, states, solved):
        failing = next(s.call for s in states if not _explained(u, [s], case.values, f))
        evidence = (
            f"Over a whole run with random answers, {solved} of {len(states)} trials follow from "
            f"the members that selection should leave. Call {failing + 1} does not ({tape})."
        )
        expected = "a trial replaces its target if better, and F stays as it is"
        case.misfit(
            "selection", expected, "other members or another F", evidence, ["update", "ties"]
        )
