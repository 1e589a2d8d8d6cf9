"""Run an algorithm's probes, and keep only the departures that recur on fresh seeds."""

from collections import Counter
from importlib import import_module
from pkgutil import iter_modules

import numpy as np

from evoref.algorithms.configuration import Configuration
from evoref.algorithms.presets import presets
from evoref.auditing import fingerprints
from evoref.auditing.inference.case import Case
from evoref.auditing.probing.bench import Bench, NoGrip
from evoref.auditing.result import Finding

ALGORITHMS = tuple(sorted(module.name for module in iter_modules(fingerprints.__path__)))
NOT_REACHED = "The probes did not get this far."
_STOPS = "When a run stops is conduct, and no departure."
_OUT_OF_REACH = {
    **dict.fromkeys(("generations", "f_tol", "x_tol", "stop_rule"), _STOPS),
    **dict.fromkeys(("constraints", "penalty"), "The probes have no constraints."),
    "restarts": "The probes end before a run converges.",
}


def fingerprint(bench: Bench, claim: Configuration) -> Case:
    """One round of probes if all agrees. Otherwise a departure must show in two out of three."""
    rounds = [_round(bench, claim)]
    if _departures(rounds[0]):
        rounds.append(_round(bench, claim))
        if _departures(rounds[0]) != _departures(rounds[1]):
            rounds.append(_round(bench, claim))
    case = _majority(rounds) if len(rounds) > 1 else rounds[0]
    idle = claim.algorithm.idle(case.values)
    for name in claim.values:
        if name in idle:
            case.forget(name)
        elif name not in case.estimates:
            case.untested.setdefault(name, _OUT_OF_REACH.get(name, NOT_REACHED))
    return case


def _majority(rounds: list[Case]) -> Case:
    """The round nearest to what two rounds uphold, amended to have just those findings."""
    votes = Counter(key for case in rounds for key in _departures(case))
    upheld = {key for key, count in votes.items() if count >= 2}
    case = min(rounds, key=lambda case: len(_departures(case) ^ upheld))
    for name, _ in _departures(case) - upheld:
        if name in case.values:
            case.skip("Rounds on fresh seeds disagreed.", name)
        case.findings.pop(name, None)
    for other in rounds:
        for name, finding in other.findings.items():
            if _key(finding, other) in upheld and name not in case.findings:
                case.findings[name] = finding
                case.estimates.pop(name, None)
                case.untested.pop(name, None)
                if name in other.estimates:
                    case.estimates[name] = other.estimates[name]
    if not case.findings and all(other.findings for other in rounds):
        case.no_grip = "Every round of probes found a departure, but no two found the same."
    return case


def _round(bench: Bench, claim: Configuration) -> Case:
    examine = import_module(f"{fingerprints.__name__}.{claim.algorithm.name}").examine
    case = Case(bench.fresh(), claim)
    try:
        with np.errstate(all="ignore"):
            examine(case)
    except NoGrip as reason:
        case.no_grip = str(reason)
    except (ArithmeticError, LookupError, ValueError) as error:  # any points at all may come
        case.no_grip = f"Its points are too unlike the claim's to be analysed ({error!r})."
    return case


def _key(finding: Finding, case: Case) -> tuple[str, str]:
    """Two rounds agree on an option if they give it the same value."""
    estimate = case.estimates.get(finding.check)
    named = estimate is not None and estimate.low is None
    return finding.check, str(finding.observed) if named else ""


def _departures(case: Case) -> set[tuple[str, str]]:
    keys = {_key(finding, case) for finding in case.findings.values()}
    return keys | {("no grip", "")} if case.no_grip else keys


def nearest_presets(case: Case) -> tuple[list[str], list[str]]:
    """The presets that differ least from what was seen, and how the first of them differs."""
    algorithm, differences = case.claim.algorithm, {}
    for name, preset in presets().items():
        if preset.algorithm == algorithm.name:
            values = algorithm.resolve(preset.options)
            differences[name] = [
                key
                for key, seen in case.estimates.items()
                if key not in algorithm.idle(values) and not seen.allows(values[key])
            ]
    least = min(map(len, differences.values()), default=0)
    nearest = [name for name, keys in differences.items() if len(keys) == least]
    return nearest, differences[nearest[0]] if nearest else []
