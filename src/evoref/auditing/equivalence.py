"""Ordinary runs beside the claimed reference's: are the results equivalent, and the points alike?

Both go by the chance that a run of the optimiser scores lower than a run of the reference, which
is ½ for equal distributions.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evoref import algorithms
from evoref.algorithms.configuration import Configuration
from evoref.auditing.inference import lineage
from evoref.auditing.probing.bench import Bench, NoGrip
from evoref.auditing.probing.scripts import bowl, uneven
from evoref.auditing.probing.tape import Tape
from evoref.auditing.result import Comparison, Finding
from evoref.core.state import Matrix, Vector

MARGIN = 0.25  # equivalent: the chance of the lower error lies within ½ ± this
SHAPES = ("sphere", "schwefel12", "rastrigin")
DIM, RUNS, REFERENCE_RUNS, ROUNDS = 8, 16, 64, 3
_PARTS = ("first", "second", "last")
# What is measured in each third of a run, and the least difference of medians that counts.
_TRAITS = {
    "log10 of the points' spread": 0.05,
    "log10 of the median value": 0.1,
    "the share of coordinates outside the box": 0.002,
    "the share of coordinates on a bound": 0.005,
    "the share of repeated points": 0.005,
    "the share of coordinates taken over from earlier points": 0.02,
}


class _Sample(NamedTuple):
    curves: Matrix  # the lowest error so far, by run and call
    traits: Matrix  # by run; empty if a run ended early


def compare(
    bench: Bench, claim: Configuration, with_traits: bool
) -> tuple[list[Comparison], list[Finding]]:
    """Rounds of runs go on until each problem is decided. A departure needs two rounds."""
    size = int(claim.values["population"])  # type: ignore[arg-type]
    budget = int(np.clip(2400 // size, 8, 50)) * size
    comparisons, findings = [], dict[str, Finding]()
    for shape in SHAPES:
        own: list[_Sample] = []
        reference: list[_Sample] = []
        suspects = np.zeros(0)
        for turn in range(ROUNDS):
            own.append(_sample(bench, shape, budget, RUNS))
            reference.append(_reference(claim.name, shape, budget, turn))
            comparison = _results(shape, own, reference)
            odd = _odd_traits(own[-1], reference[-1]) if with_traits else np.zeros(0)
            if turn == 1 and len(odd) == len(suspects) and (odd * suspects > 0).any():
                trait = int(np.argmax(odd * suspects))
                findings.setdefault("proportions", _trait_finding(trait, shape, own, reference))
            suspects = odd
            if comparison.outcome != "undecided" and not (turn == 0 and odd.any()):
                break
        comparisons.append(comparison)
        if comparison.outcome == "different":
            findings.setdefault("equivalence", _result_finding(comparison))
    return comparisons, list(findings.values())


@lru_cache(maxsize=64)
def _reference(name: str, shape: str, budget: int, turn: int) -> _Sample:
    rng = np.random.default_rng([SHAPES.index(shape), turn])
    return _sample(Bench.of(algorithms.optimizer(name), rng), shape, budget, REFERENCE_RUNS)


def _sample(bench: Bench, shape: str, budget: int, runs: int) -> _Sample:
    box, tapes = uneven(DIM), []
    for _ in range(runs):
        tapes.append(tape := bench.ordinary(box, bowl(box, shape=shape), budget))
        if tape.status != "ok" or len(tape) < budget / 4:
            why = tape.message or f"It stopped after {len(tape):,} of {budget:,} evaluations."
            raise NoGrip(f"Its results cannot be compared. {why} ({tape})")
    calls = min(map(len, tapes))  # stopping early is conduct, so all are judged at the first stop
    errors = [np.where(t.outside.any(axis=1), np.inf, t.f)[:calls] for t in tapes]
    traits = [_traits(tape, budget) for tape in tapes] if calls >= 0.9 * budget else []
    return _Sample(np.fmin.accumulate(errors, axis=1), np.array(traits))


def _traits(tape: Tape, budget: int) -> Vector:
    """The values of `_TRAITS`, for one third after another."""
    x, walled = tape.x.round(9), tape.on_bounds  # a value may be handed on with rounding
    again, taken = lineage.repeats(x), lineage.inherited(x) & ~walled
    unit, outside, third = tape.unit, tape.outside, int(0.3 * budget)
    rows = []
    for part in (slice(k * third, (k + 1) * third) for k in range(3)):
        sizes = np.log10(
            np.maximum([unit[part].std(axis=0).mean(), np.median(tape.f[part])], 1e-14)
        )
        shares = (outside[part], walled[part], again[part], taken[part])
        rows.append([*sizes, *map(np.mean, shares)])
    return np.ravel(rows)


def _chance_lower(own: np.ndarray, reference: np.ndarray) -> tuple[np.ndarray, float]:
    """For each column, with its standard error where the distributions are equal."""
    m, n = len(own), len(reference)
    games = (own[:, None] < reference) + (own[:, None] == reference) / 2
    chance = games.mean(axis=(0, 1))
    return chance, float(np.sqrt((m + n + 1) / (12 * m * n)))


def _results(shape: str, own: list[_Sample], reference: list[_Sample]) -> Comparison:
    calls = min(sample.curves.shape[1] for sample in (*own, *reference))
    a, b = (
        np.clip(np.concatenate([s.curves[:, calls - 1] for s in samples]), 1e-14, 1e30)
        for samples in (own, reference)
    )
    chance, error = _chance_lower(a, b)
    wins, gap = float(chance), abs(float(chance) - 0.5)
    low, high = max(wins - 1.645 * error, 0.0), min(wins + 1.645 * error, 1.0)
    result = Comparison(shape, calls, wins, low, high, "undecided", a.tolist(), b.tolist())
    if gap + 1.645 * error < MARGIN:  # two one-sided tests at 5%
        return replace(result, outcome="equivalent")
    if len(own) > 1 and gap > max(MARGIN, 4.5 * error):
        return replace(result, outcome="different")
    return result


def _odd_traits(own: _Sample, reference: _Sample) -> Vector:
    """For each trait that stands out, its distance in standard errors; else 0."""
    if not (own.traits.size and reference.traits.size):
        return np.zeros(0)
    chance, error = _chance_lower(own.traits, reference.traits)
    z = (chance - 0.5) / error
    gap = np.abs(np.median(own.traits, axis=0) - np.median(reference.traits, axis=0))
    return z * ((np.abs(z) > 3.3) & (gap > np.tile(list(_TRAITS.values()), 3)))


def _trait_finding(trait: int, shape: str, own: list[_Sample], reference: list[_Sample]) -> Finding:
    part, name = _PARTS[trait // len(_TRAITS)], list(_TRAITS)[trait % len(_TRAITS)]
    seen, expected = (np.median([s.traits[:, trait] for s in side]) for side in (own, reference))
    evidence = (
        f"This is {name}, in the {part} third of a run on {shape} (d = {DIM}): the median of "
        f"{2 * RUNS} runs against {2 * REFERENCE_RUNS} of the claimed reference."
    )
    return Finding("proportions", float(f"{expected:.3g}"), float(f"{seen:.3g}"), evidence)


def _result_finding(c: Comparison) -> Finding:
    evidence = (
        f"On {c.problem} (d = {DIM}) after {c.evaluations:,} evaluations, the median error of "
        f"{len(c.errors)} runs is {np.median(c.errors):.3g}, against "
        f"{np.median(c.reference_errors):.3g} in {len(c.reference_errors)} of the reference."
    )
    expected = f"the lower error in {0.5 - MARGIN:.0%} to {0.5 + MARGIN:.0%} of pairs of runs"
    return Finding("equivalence", expected, f"in {c.wins:.0%}", evidence)
