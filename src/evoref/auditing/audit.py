"""Find out what an optimiser does, from the points that it evaluates and nothing else."""

import sys
from collections.abc import Callable
from numbers import Real

import numpy as np
from threadpoolctl import threadpool_limits

from evoref import algorithms, limits, names
from evoref.algorithms.configuration import Configuration
from evoref.auditing import bias, conduct, equivalence, fingerprinting
from evoref.auditing.inference.case import Case
from evoref.auditing.probing import isolation
from evoref.auditing.probing.bench import Bench, NoGrip, Tally
from evoref.auditing.probing.tape import Tape
from evoref.auditing.result import Audit, Observation
from evoref.errors import EvorefError
from evoref.studies.optimizers import Spec, resolve
from evoref.studies.progress import Progress

# Faults of conduct that depart from any claim, and those that do unless the reference shares them.
_NEVER_CLAIMED = ("returned_best", "ignores_seed")
_IF_NOT_CLAIMED = (
    *("outside_box", "piled_on_bounds", "repeats"),
    *("scale_of_f", "origin_pull", "centre_pull", "box_position"),
)


def audit(
    optimizer: Spec,
    claims: str | None = None,
    seed: int = 1,
    *,
    timeout: float = 30.0,
    isolate: bool = True,
    progress: bool = True,
) -> Audit:
    """Probe an optimiser's conduct and, with a claim, whether it is that algorithm.

    Args:
        optimizer: A function of the task, or any name that a study takes.
        claims: A reference or a preset, such as `de(f=0.7)`. What it leaves out has the
            reference's default, so `de` also claims N = 50, F = 0.5 and CR = 0.9.
        seed: Decides every probe, so the same seed gives the same audit.
        timeout: The seconds after which one probe counts as a hang.
        isolate: False plays the probes in this process, for a debugger. A hang then hangs.
        progress: False keeps stderr quiet.
    """
    claim = None if claims is None else _claim(claims)
    seed = limits.whole_number("The seed", seed, 0, 2**63)
    if isinstance(timeout, bool) or not isinstance(timeout, Real) or not 0 < timeout <= 86_400:
        raise EvorefError(f"timeout must be a number of seconds, up to a day, not {timeout!r}.")
    subject = resolve(optimizer)
    result = Audit(subject.name, claim.name if claim else None, seed)
    with (
        isolation.player(subject, isolate) as player,
        Progress(progress) as display,
        threadpool_limits(1),
    ):
        tally, doing = Tally(), ""

        def stage(words: str = "") -> None:
            nonlocal doing
            doing = words or doing
            count = f" ({tally.runs:,} probes so far)" if sys.stderr.isatty() else ""
            display.stage(f"Auditing {subject.name}: {doing}{count}")

        tally.report = stage
        display.show()
        bench = Bench(player, np.random.default_rng(seed), timeout, tally)
        grip = _carry_out(result, bench, claim, stage)
    result.verdict = "deviates" if result.findings else "conforms" if grip else "inconclusive"
    result.runs, result.evaluations = tally.runs, tally.evaluations
    return result


def _claim(text: str) -> Configuration:
    base = names.parse(text).base
    if not algorithms.knows(base) or (
        algorithms.optimizer(base).algorithm.name not in fingerprinting.ALGORITHMS
    ):
        raise EvorefError(
            f"Cannot check the claim {text!r}. Claim {', '.join(fingerprinting.ALGORITHMS)} or one "
            "of their presets, such as de-like-pymoo; or claim nothing, to audit conduct alone."
        )
    claim = algorithms.optimizer(text)
    if isinstance(claim.values.get("x0"), tuple):
        raise EvorefError("The probes have many dimensions, so claim x0 as one number for all.")
    return claim


def _carry_out(
    result: Audit, bench: Bench, claim: Configuration | None, stage: Callable[[str], None]
) -> bool:
    """Go through the stages, and say whether the probes kept their grip."""
    stage("conduct")
    runs = _check_conduct(result, bench)
    faults = [seen for seen in result.conduct if seen.fault]
    if claim is None:
        result.findings += [fault.finding for fault in faults]
    if claim is None or not runs:
        return runs
    idle = claim.algorithm.idle(claim.values)
    result.claimed = {name: value for name, value in claim.values.items() if name not in idle}
    if any(fault.check == "ignores_seed" for fault in faults):
        result.untested = dict.fromkeys(result.claimed, "Every seed gives the same run.")
        _add_unclaimed(result, faults, bench, claim)
        return False
    stage(f"the fingerprint of {claim.algorithm.name}")
    case = fingerprinting.fingerprint(bench, claim)
    _add_fingerprint(result, case)
    stage("equivalence")
    _check_equivalence(result, bench, case)
    _add_unclaimed(result, faults, bench, claim)
    return not case.no_grip


def _check_conduct(result: Audit, bench: Bench) -> bool:
    """Say whether it completes an ordinary run."""
    first = conduct.first_run(bench)
    if first.status == "refused":
        result.notes.append(f"It refuses the probes' problems: {first.message}")
        return False
    if first.status != "ok" or not len(first):
        failed = first.status != "ok"
        result.conduct = [conduct.failure(first)] if failed else list(conduct.stopping(first))
        result.notes.append("It completes no ordinary run, so nothing else was probed.")
        return False
    result.conduct = [*_observe(bench, first), conduct.survives_nan(bench, first)]
    shown = np.clip(np.nan_to_num(first.unit[: conduct.BUDGET, :2]), -0.5, 1.5)
    result.footprint = shown.round(4).tolist()
    return True


def _observe(bench: Bench, first: Tape) -> list[Observation]:
    boxes = conduct.ordinary_boxes(bench)
    return [
        *conduct.stopping(first),
        *conduct.points(first, boxes),
        *conduct.randomness(bench),
        *conduct.returned([first, *boxes]),
        *bias.position(bench),
        *bias.scale_of_f(bench),
        conduct.survives_boxes(boxes),
    ]


def _add_unclaimed(
    result: Audit, faults: list[Observation], bench: Bench, claim: Configuration
) -> None:
    """The faults that the claimed reference does not have, or has at under a third of the size."""
    allowed = {fault.check: 0.0 for fault in faults if fault.check in _IF_NOT_CLAIMED}
    reference = Bench.of(claim, bench.rng)
    for _ in range(3 if allowed else 0):
        first = conduct.first_run(reference)
        if first.status == "refused":
            unjudged = ", ".join(allowed)
            result.notes.append(f"Not held against the claim: {unjudged}. {first.message}")
            allowed = {}
            break
        for seen in _observe(reference, first):
            if seen.check in allowed:
                allowed[seen.check] = max(3 * seen.size, allowed[seen.check])
    result.findings += [
        fault.finding
        for fault in faults
        if fault.check in _NEVER_CLAIMED or fault.size > allowed.get(fault.check, np.inf)
    ]


def _add_fingerprint(result: Audit, case: Case) -> None:
    claimed = case.claim.values
    result.estimates = {k: case.estimates[k] for k in claimed if k in case.estimates}
    result.untested = {k: case.untested[k] for k in claimed if k in case.untested}
    result.findings, result.fits, result.notes = list(case.findings.values()), case.fits, case.notes
    if case.no_grip:
        result.notes.append(f"The probes lost their grip. {case.no_grip}")
    elif case.estimates:
        result.nearest_presets, result.preset_differences = fingerprinting.nearest_presets(case)
        if all(name in case.estimates for name in case.findings):
            changed = {k: v for k, v in result.observed.items() if case[k] != claimed[k]}
            result.behaves_as = case.claim.algorithm.spelt(claimed | changed)


def _check_equivalence(result: Audit, bench: Bench, case: Case) -> None:
    try:
        result.equivalence, found = equivalence.compare(bench, case.claim, not case.findings)
    except NoGrip as reason:
        return result.notes.append(str(reason))
    if not case.comparable:
        result.notes.append("The reference lacks those constants, so results may differ from its.")
    elif found:
        result.findings += found
        if not case.findings:  # no parameter explains the difference
            result.behaves_as = None
