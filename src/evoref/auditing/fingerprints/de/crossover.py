"""DE's crossover: which coordinates a trial takes from its mutant."""

import numpy as np

from evoref.auditing.fingerprints.de.trials import State, Trial, changed, replay
from evoref.auditing.inference.case import Case, P
from evoref.auditing.inference.fit import share_p, spread_is_odd
from evoref.auditing.probing.scripts import cube, freeze
from evoref.auditing.probing.tape import Tape

_TRIALS = 2500  # that tell the rules for a forced gene apart


def see_rate(case: Case, tape: Tape, states: list[State], trials: list[Trial]) -> None:
    """Coordinates cross independently, with one chance."""
    u = tape.unit
    crossed = changed(u, states)
    telling = ~tape.on_bounds[[s.target for s in states]]
    for t in trials:  # a repair may restore the target's value, and a mutant may equal it
        telling[t.state.call - states[0].call] &= t.inside & (t.mutant != u[t.state.target])
    if "mutation" in case.findings and crossed.mean() > 0.98:
        return case.skip("Trials share nothing with the targets that are expected.", "cr")
    if np.median(crossed.sum(axis=1)) > 20:  # donors that clash can give the target back
        crossed, telling = crossed[crossed.any(axis=1)], telling[crossed.any(axis=1)]
    dim, sizes, counts = u.shape[1], telling.sum(axis=1), (crossed & telling).sum(axis=1)
    share = counts.sum() / sizes.sum()
    forced = share > 0.5 / dim and crossed.any(axis=1).all()
    cr = max((share - 1 / dim) / (1 - 1 / dim), 0.0) if forced and share < 1 else share
    error = np.sqrt((share * (1 - share) + 1 / sizes.sum()) / sizes.sum())
    said = f"{share:.2%} of {sizes.sum():,} coordinates differ from the target's ({tape})."
    case.measure("cr", cr, error + min(share, 1 - share, 0.3 / dim), said)
    if min(share, 1 - share) * dim < 3:
        return
    used = sizes > 0
    chi = ((counts - share * sizes)[used] ** 2 / (sizes[used] * share * (1 - share))).sum()
    both, agree = telling[:, 1:] & telling[:, :-1], crossed[:, 1:] & crossed[:, :-1]
    expected = "each coordinate crosses independently, with the same chance"
    if abs(agree[both].mean() - share**2) > 6 * np.sqrt(4 * share**2 * (1 - share) / both.sum()):
        evidence = f"{agree[both].mean():.1%} of neighbours cross together, not {share**2:.1%}. "
        case.misfit("crossover", expected, "runs of coordinates", evidence + said, ["cr"])
    elif spread_is_odd(chi, used.sum() - 1):
        evidence = f"The counts vary {chi / used.sum():.2f} times as much as chance has it. {said}"
        case.misfit("crossover", expected, "a rate that differs between trials", evidence, ["cr"])


def see_forced_gene(case: Case) -> None:
    """In two dimensions, the three rules give other shares of trials with 0, 1 and 2 changes."""
    n, cr = case["population"], case["cr"]
    if "cr" not in case.estimates:
        return case.skip("It needs the crossover rate.", "forced_gene")
    crossed, tape = _in_two_dimensions(case)
    counts = np.bincount(crossed.sum(axis=1), minlength=3)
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
    single = crossed[crossed.sum(axis=1) == 1]
    if share_p(single[:, 0].sum(), len(single), 0.5) < P:
        evidence = (
            f"Of {len(single)} single changes, {single[:, 0].sum()} are in the first ({tape})."
        )
        case.unnamed("forced_gene", "some coordinates are favoured", evidence)


def _in_two_dimensions(case: Case) -> tuple[np.ndarray, Tape]:
    """Which coordinates crossed, in many trials that fail; and one of the tapes."""
    bench, n = case.bench, case["population"]
    first = np.linspace(1, 2, n)
    if not bench.merge:
        tape = bench.tape(cube(2), freeze(2 * n + _TRIALS, first), at_least=n + 500)
        states = list(replay(tape, case.values))[n:]
        on_bounds = tape.on_bounds[[s.target for s in states]]  # a repair may restore such a value
        return changed(tape.unit, states)[~on_bounds.any(axis=1)], tape
    # A trial that was seen before stays off the tape. So targets go by lineage, and each run is
    # too short to make the same mutant often.
    length = int(np.clip(n ** (2 if case["base"] == "best" else 3) // 10, 2, _TRIALS))
    runs = min(_TRIALS // length, 30)
    tapes = [bench.tape(cube(2), freeze(n + length, first), at_least=n + 1) for _ in range(runs)]
    return np.array([(t.x[:n] != v).all(axis=0) for t in tapes for v in t.x[n:]]), tapes[0]
