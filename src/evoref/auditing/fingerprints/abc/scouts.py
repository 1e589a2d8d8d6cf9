"""ABC's scouts: keep the rules and limits whose replay predicts every one of them."""

from collections.abc import Iterable

import numpy as np

from evoref.auditing.fingerprints.abc import onlookers
from evoref.auditing.fingerprints.abc.colony import Colony
from evoref.auditing.fingerprints.abc.cycles import Cycles
from evoref.auditing.inference.case import Case
from evoref.auditing.probing.scripts import cube, freeze
from evoref.auditing.probing.tape import Tape


def see_scouts(case: Case, colony: Colony) -> None:
    """`scouts`, `limit` and `counter_reset`. Tapes grow until scouts come, over a few seeds."""
    size, dim = colony.size, colony.dim if colony.whole else 4
    formula = dim * case["population"] - 1  # the limit that is called dN-1
    claimed = formula if case["limit"] == "dN-1" else case["limit"]
    reach = 6_000_000 // (dim * size) if colony.whole else 1500  # the largest limit that is sought
    spans = dict.fromkeys(case.choices("scouts"), (0.0, np.inf))  # the limits left to each rule
    guess, furthest = min(claimed, reach), 0
    for _ in range(8):
        seed, values = case.bench.seed(), 1 + case.rng.random(size)
        answers = freeze(colony.start + size * (guess + 22) + 200, colony.opening(values))
        tape = case.bench.tape(cube(dim), answers, seed, at_least=min(len(answers), 12 * size))
        replays = _replays(case, colony, tape, "scouts", spans)
        furthest = max(furthest, *(cycles.broken or 0 for cycles in replays.values()))
        spans = {
            rule: (max(low, replays[rule].low), min(high, replays[rule].high))
            for rule, (low, high) in spans.items()
            if replays[rule].allows(low, high)
        }
        if not spans:
            evidence = (
                f"No rule and limit predict them: the best fails by call {furthest + 1:,} ({tape})."
            )
            case.skip("No rule for scouts fits.", "limit", "counter_reset")
            return case.unnamed("scouts", "another rule", evidence)
        low, high = min(s[0] for s in spans.values()), max(s[1] for s in spans.values())
        settled = len(spans) == 1 and (low == high or (high < np.inf and tape.calls > 100_000))
        if settled or (high == np.inf and guess >= reach):
            break
        guess = min(3 * guess + 10 if high == np.inf else int(high), reach)

    said = f"The replayed counters allow a limit from {low:.0f} to {high:.0f} ({tape})."
    if high == np.inf:
        case.skip(f"No scout came within {low:.0f} failures.", "limit", "scouts", "counter_reset")
        if claimed < low:
            case.unnamed("limit", f"at least {low:.0f}", said)
        return
    case.narrow("scouts", list(spans), said)
    other = "dN-1" if low <= formula <= high else int(low)
    case.see("limit", case["limit"] if low <= claimed <= high else other, said, (low, high))
    cycles = replays[list(spans)[-1]]
    later = [(tape.f[founders], np.array(picks, int)) for founders, picks in cycles.onlookers]
    onlookers.check_shares(case, later[:: max(len(later) // 30, 1)], tape)
    _see_counter_reset(case, colony, tape, cycles, (low, high))


def _see_counter_reset(
    case: Case, colony: Colony, failing: Tape, cycles: Cycles, limits: tuple[float, float]
) -> None:
    """Every employed visit of one cycle succeeds. If that zeroes the counters, scouts come late."""
    size, probe, family = colony.size, failing.probe, colony.founders(failing)
    first_scout = next((k for k in range(colony.start, len(family)) if family[k] == k), len(family))
    early = [call for call in cycles.employed if call + 4 * size < first_scout]
    if len(early) < 3:
        return case.skip("Scouts come too soon.", "counter_reset")
    at = early[:6][-1]
    answers = freeze(len(failing) + 14 * size, failing.f[: colony.start])
    answers[at : at + size] = answers[:size] - 0.01
    tape = case.bench.tape((probe.lower, probe.upper), answers, probe.seed, at_least=12 * size)
    replays = _replays(case, colony, tape, "counter_reset", case.choices("counter_reset"))
    said = f"Scouts were replayed after an employed phase of successes at call {at + 1} ({tape})."
    if fitting := [rule for rule, replay in replays.items() if replay.allows(*limits)]:
        case.narrow("counter_reset", fitting, said)
    elif case.bench.merge:
        case.skip("A clipped visit passed for a source evaluated again.", "counter_reset")
    else:
        case.unnamed("counter_reset", "another rule", said)


def _replays(
    case: Case, colony: Colony, tape: Tape, option: str, rules: Iterable[str]
) -> dict[str, Cycles]:
    family = colony.founders(tape)
    return {rule: Cycles(colony, family, tape.f, case.values | {option: rule}) for rule in rules}
