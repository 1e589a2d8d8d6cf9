"""ABC. With every visit failing, lineage turns the tape into a list of sources and scouts."""

from typing import NamedTuple

import numpy as np

from evoref.auditing import lineage, opening, repairs
from evoref.auditing.bench import NoGrip, cube, freeze, uneven
from evoref.auditing.case import Case, P
from evoref.auditing.fingerprints import abc_cycles, abc_onlookers
from evoref.auditing.fit import DRAWS, check_fit, counts_p, ranks
from evoref.auditing.tape import Tape
from evoref.auditing.twins import parting
from evoref.core.state import Vector

_FORMULA = "x + (2U - 1)(x - partner)"


class Colony(NamedTuple):
    start: int  # calls before the first visit
    size: int  # food sources
    whole: bool  # a visit moves every coordinate
    dim: int

    def opening(self, values: Vector) -> Vector:
        return np.concatenate([values, np.full(self.start - self.size, 80.0)])


def examine(case: Case) -> None:
    colony = _colony(case)
    _onlookers(case, colony)
    _steps(case, colony)
    if "onlooker_phase" in case.findings:
        return
    _greedy_choice(case, colony)
    _scouts(case, colony)
    _outer_partners(case, colony)


def _colony(case: Case) -> Colony:
    bench, dim = case.bench, case.bench.dimension(300)
    start = opening.initial_points(case, dim)
    opening.check_start(case, start, dim)
    opening.see_reevaluation(case, start, dim)
    tape = bench.tape(cube(dim), freeze(2 * start + 2, np.geomspace(0.02, 60, start)))
    sources = lineage.nearest(tape.x[start:], tape.x[:start])
    size = int(np.argmin(np.append(sources == np.arange(len(sources)), False)))
    if size < max(start // 2, 2):
        evidence = f"The first visits are to sources {(sources[:8] + 1).tolist()} ({tape})."
        case.misfit("employed_phase", "a visit to each source in turn", "another order", evidence)
        raise NoGrip(evidence)
    opening.report_set_up(case, start - size + bench.skip)
    claimed, said = case["population"], f"The employed bees visit {size} sources ({tape})."
    readings = {"half": claimed // 2, "full": claimed}
    rule = next((k for k, s in readings.items() if s == size), case["food_sources"])
    case.see("food_sources", rule, f"{said} Only their number shows, so this goes by the claim.")
    span = (2 * size, 2 * size + 1) if rule == "half" else (size, size)
    case.see("population", claimed if span[0] <= claimed <= span[1] else span[0], said, span)
    moved = np.count_nonzero(tape.x[start : start + size] != tape.x[:size], axis=1)
    said = f"A visit changes {moved.min()} to {moved.max()} coordinates ({tape})."
    if moved.max() > 1 and np.median(moved) < dim:
        case.unnamed("coordinates", f"about {np.median(moved):.0f} of {dim}", said)
        raise NoGrip(said)
    case.see("coordinates", "one" if moved.max() <= 1 else "all", said)
    return Colony(start, size, moved.max() > 1, dim if moved.max() > 1 else 12)


def _first_cycle(case: Case, colony: Colony, answers: Vector, seed: int) -> tuple[Tape, list[int]]:
    """A tape, and the sources that its first onlookers visit."""
    start, size = colony.start, colony.size
    for calls in (start + 3 * size + 8, start + 8 * size + 500):
        tape = case.bench.tape(cube(colony.dim), freeze(calls, answers), seed)
        family = abc_cycles.founders(tape, start, colony.whole)
        if end := abc_cycles.next_phase(family, start + size, list(range(size))):
            return tape, [k for k in family[start + size : end] if k < size]
    evidence = f"No second round of visits to the sources in order was found ({tape})."
    case.misfit("employed_phase", "a visit to each source in every cycle", "none", evidence)
    raise NoGrip(evidence)


def _onlookers(case: Case, colony: Colony) -> None:
    phases: list[abc_onlookers.Phase] = []
    while len(phases) < 6 or (sum(len(p) for _, p in phases) < 500 and len(phases) < 40):
        values = case.rng.permutation(np.geomspace(0.02, 60, colony.size))
        tape, picks = _first_cycle(case, colony, colony.opening(values), case.bench.seed())
        phases.append((values, np.array(picks, int)))
    abc_onlookers.name(case, phases, tape)


def _steps(case: Case, colony: Colony) -> None:
    """Visits before the first scout, against steps simulated from the sources."""
    start, size, whole = colony.start, colony.size, colony.whole
    dim, calls = (colony.dim, start + max(12 * size, 300)) if whole else (6, start + 6000)
    own: list[Vector] = []
    reach, seen, changed, copies, visits = [], [], [], 0, 0
    while visits < (calls - start) * 0.9 and len(own) < 12:
        length = min(
            calls,
            start
            + size * max(min(case["limit"], 100) if isinstance(case["limit"], int) else 100, 4),
        )
        tape = case.bench.tape(uneven(dim), freeze(length, colony.opening(np.linspace(1, 2, size))))
        u = tape.unit
        family = np.array(abc_cycles.founders(tape, start, whole))
        end = start + int(np.argmax(np.append(family[start:] >= size, True)))
        source, moved = family[start:end], u[start:end] != u[family[start:end]]
        copies, visits = copies + int((~moved.any(axis=1)).sum()), visits + len(source)
        call, j = np.nonzero(moved[: 100 if whole else None])
        if whole:  # the one partner is the source from which steps are likeliest
            gaps = np.abs(u[source[:100], None] - u[None, :size])
            steps = np.abs(u[start:end] - u[source])[:100, None]
            partner = (
                np.log(np.where(steps <= gaps, 1 / (gaps + 0.02), 0.1)).sum(axis=2).argmax(axis=1)
            )
            others = np.tile(partner[call], (3 * DRAWS, 1))
        else:
            others = (source[call] + case.rng.integers(1, size, (3 * DRAWS, len(call)))) % size
        own.append(u[source[call], j])
        reach.append(own[-1] - u[others, j])
        seen.append(u[start + call, j])
        changed.append(np.column_stack([j, call + 1000 * len(own)]))
    said = f"{copies} of {visits:,} visits give their source back unchanged ({tape})."
    if visits > 9 * size or copies:
        case.see("partner", "any" if copies > 0.2 * visits / size else "other", said)
    x, gap, new, (j, call) = np.hstack(own), np.hstack(reach), np.hstack(seen), np.vstack(changed).T
    raw = x + case.rng.uniform(-1, 1, gap.shape) * gap
    repairs.name_from_simulated(case, raw, new, x, tape)
    q = ranks(case.rng, new, repairs.repaired(case.rng, case["bounds"], raw[:DRAWS], x))
    groups = [("coordinate", j)]
    if whole:
        q, groups = np.where(gap[0] < 0, 1 - q, q), [*groups, ("visit", call)]
    else:  # a step that leans away from the partner leans away from the centre
        q = np.where(x < 0.5, 1 - q, q)
    check_fit(case, "move", _FORMULA, q, *groups, where=tape, voids=["bounds"])
    counts = np.bincount(j, minlength=dim)
    if not whole and counts_p(counts) < P:
        evidence = f"Visits changed the coordinates {counts.tolist()} times ({tape})."
        case.unnamed("coordinates", "one, but not evenly drawn", evidence)


def _greedy_choice(case: Case, colony: Colony) -> None:
    bench, start, size = case.bench, colony.start, colony.size
    values = case.rng.permutation(np.geomspace(1, 20, size))

    def taken(before: Vector, after: Vector) -> tuple[float, Tape]:
        """The share of later points that come from the first visits, given these answers."""
        answers = freeze(start + 3 * size + 20, np.append(colony.opening(before), after))
        tape = bench.tape(cube(colony.dim), answers)
        sources = np.vstack([tape.x[:size], tape.x[start : start + size]])
        return float(np.mean(lineage.nearest(tape.x[start + size :], sources) >= size)), tape

    answers = {"better": values / 2, "worse": values * 2, "better and negative": -1 - values}
    for kind, after in answers.items():
        share, tape = taken(values, after)
        if (share > 0.5) != (kind != "worse"):
            evidence = f"{share:.0%} of later points come from visits that were {kind} ({tape})."
            return case.misfit(
                "selection", "a better candidate replaces its source", "otherwise", evidence
            )
        if tape.clipped_late and case["bounds"] == "none":
            said = f"{tape.clipped_late} points outside the box came back clipped ({tape})."
            case.see("bounds", "clip_late", said)
    share, tape = taken(values, values)
    said = f"{share:.0%} of later points come from visits that only equalled their source ({tape})."
    case.see("ties", "accept" if share > 0.5 else "reject", said)
    factor = 2.0 if case["ties"] == "accept" else 0.5
    share, tape = taken(values * 1e-20, values * 1e-20 * factor)
    said = f"{share:.0%} come from visits with {factor:g} times their source's 1e-20 ({tape})."
    case.see("compare", "objective" if (share > 0.5) == (factor < 1) else "fitness", said)

    if bench.repeatable:
        failing = freeze(start + size, colony.opening(values))
        parted = any(
            parting(bench, cube(2), failing, np.append(failing[:start], values / 2)) is not None
            for _ in range(1 + 40 // size)
        )
        said = f"Successes {'change' if parted else 'do not change'} later visits of their phase."
        case.see("update", "async" if parted else "sync", said)
    else:
        case.skip("It needs runs that repeat.", "update")
    _rival(case, colony, values)


def _rival(case: Case, colony: Colony, values: Vector) -> None:
    """Let the first onlookers succeed, and see whose places they take."""
    start, size = colony.start, colony.size
    for _ in range(20):
        seed, failing = case.bench.seed(), freeze(start + size, colony.opening(values))
        picks = _first_cycle(case, colony, failing, seed)[1]
        unvisited = list(set(range(min(len(picks), size))) - set(picks))
        if not unvisited:
            continue
        answers = np.append(failing, np.linspace(0.9, 0.5, len(picks)))
        tape = case.bench.tape(cube(colony.dim), freeze(len(answers) + size, answers), seed)
        kept = np.isin(unvisited, lineage.nearest(tape.x[len(answers) :], tape.x[:size]))
        said = (
            f"After successful onlookers, {(~kept).sum()} of {len(kept)} sources that none of them "
            f"visited are gone ({tape})."
        )
        return case.see("onlooker_rival", "source" if kept.mean() > 0.5 else "slot", said)
    case.skip("Onlookers hardly ever come.", "onlooker_rival")


def _outer_partners(case: Case, colony: Colony) -> None:
    """A tiny success moves a source, and then every visit in which it is the partner."""
    bench, start, size = case.bench, colony.start, colony.size
    lasting = "limit" in case.estimates and (case["limit"] == "dN-1" or case["limit"] >= 10)
    if not (bench.repeatable and lasting) or bench.merge or "selection" in case.findings:
        return
    dim = colony.dim if colony.whole else 2
    failing = freeze(start + 10 * size, colony.opening(np.linspace(1, 2, size)))
    for k in (0, size - 1):  # those that an index off by one leaves out
        moved = failing.copy()
        moved[start + k] = failing[k] * (1 - 1e-9)
        for _ in range(10):
            seed = bench.seed()
            tape, twin = (bench.tape(cube(dim), answers, seed) for answers in (failing, moved))
            others = np.not_equal(abc_cycles.founders(tape, start, colony.whole), k)
            if (tape.x != twin.x)[others].any():
                break
        else:
            evidence = f"In 10 pairs of runs, moving it changed no visit to another ({tape})."
            return case.unnamed("partner", f"never source {k + 1} of {size}", evidence)


def _scouts(case: Case, colony: Colony) -> None:
    """Keep the rules and limits that predict every scout, over a few seeds."""
    start, size, dim = colony.start, colony.size, colony.dim if colony.whole else 4
    named = dim * case["population"] - 1
    claimed = named if case["limit"] == "dN-1" else case["limit"]
    reach = 6_000_000 // (dim * size) if colony.whole else 1500  # the largest limit that is sought
    spans = dict.fromkeys(case.choices("scouts"), (0.0, np.inf))
    guess, furthest = min(claimed, reach), 0

    def run(answers: Vector, seed: int) -> tuple[Tape, list[int]]:
        tape = case.bench.tape(cube(dim), answers, seed, at_least=min(len(answers), 12 * size))
        return tape, abc_cycles.founders(tape, start, colony.whole)

    for _ in range(8):
        seed, values = case.bench.seed(), 1 + case.rng.random(size)
        answers = freeze(start + size * (guess + 22) + 2 * 100, colony.opening(values))
        tape, family = run(answers, seed)
        for rule, (low, high) in list(spans.items()):
            cycles = abc_cycles.replay(family, tape.f, start, size, {**case.values, "scouts": rule})
            furthest = max(furthest, cycles.broken or 0)
            spans[rule] = max(low, cycles.low), min(high, cycles.high)
            if not cycles.allows(low, high):
                del spans[rule]
            else:
                fitting = cycles
        if not spans:
            evidence = (
                f"No rule and limit predict them: the best fails by call {furthest + 1:,} ({tape})."
            )
            case.skip("No rule for scouts fits.", "limit", "counter_reset")
            return case.unnamed("scouts", "another rule", evidence)
        low, high = min(s[0] for s in spans.values()), max(s[1] for s in spans.values())
        if len(spans) == 1 and (low == high or (high < np.inf and tape.calls > 100_000)):
            break
        if high == np.inf and guess >= reach:
            break
        guess = min(3 * guess + 10 if high == np.inf else int(high), reach)
    said = f"The replayed counters allow a limit from {low:.0f} to {high:.0f} ({tape})."
    if high == np.inf:
        case.skip(f"No scout came within {low:.0f} failures.", "limit", "scouts", "counter_reset")
        if claimed < low:
            case.unnamed("limit", f"at least {low:.0f}", said)
        return
    case.choose("scouts", dict.fromkeys(spans, 0.0), said)
    value = "dN-1" if low <= named <= high and case["limit"] != named else int(low)
    case.see(
        "limit",
        claimed if low <= claimed <= high and claimed != named else value,
        said,
        (low, high),
    )
    recent = [(tape.f[slots], np.array(picks, int)) for slots, picks in fitting.onlookers]
    abc_onlookers.check(case, recent[:: max(len(recent) // 30, 1)], tape)

    # Every employed visit of one cycle succeeds. If that zeroes the counters, scouts come later.
    first_scout = next((k for k in range(start, len(family)) if family[k] == k), len(family))
    early = [call for call in fitting.employed if call + 4 * size < first_scout]
    if len(early) < 3:
        return case.skip("Scouts come too soon.", "counter_reset")
    at = early[min(len(early) - 1, 5)]
    answers = freeze(len(answers) + 14 * size, colony.opening(values))
    answers[at : at + size] = values - 0.01
    tape, family = run(answers, seed)
    scores = {
        rule: 100.0
        * abc_cycles.replay(
            family, tape.f, start, size, {**case.values, "counter_reset": rule}
        ).allows(low, high)
        for rule in case.choices("counter_reset")
    }
    said = f"Scouts were replayed after an employed phase of successes at call {at + 1} ({tape})."
    if any(scores.values()):
        case.choose("counter_reset", scores, said)
    elif case.bench.merge:
        case.skip("A clipped visit passed for a source evaluated again.", "counter_reset")
    else:
        case.unnamed("counter_reset", "another rule", said)
