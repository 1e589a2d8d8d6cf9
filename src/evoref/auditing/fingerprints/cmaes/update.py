"""CMA-ES's update in ordinary generations: its options, σ, and whether it fits at all."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, special

from evoref.auditing.fingerprints.cmaes.replay import (
    CUT,
    RATES,
    Twins,
    first_guess,
    fit,
    replay,
    residual,
)
from evoref.auditing.fingerprints.cmaes.rig import DIM, Rig
from evoref.auditing.inference.case import Case
from evoref.auditing.inference.fit import check_fit
from evoref.auditing.inference.replay import Values
from evoref.core.state import Vector

OPTIONS = ("active", "sigma_rate", "path_rate", "rank_mu_rate", "chi", "whitening")
EXTREMES = ("stall_test", "sigma_cap")  # which need rankings of their own
_EXPECTED = "CMA-ES's update"


class Fitted(NamedTuple):
    """The options that fit some twins best."""

    residual: float
    guess: Vector  # the first mean, and ln σ
    o: dict[str, Any]
    twins: Twins
    rig: Rig


def best_fit(case: Case, half: float) -> Fitted | None:
    """Over up to three seeds, since a stall near its threshold gives the fit local minima."""
    tried = []
    for _ in range(3):
        rig = Rig(case, DIM, half)
        twins = rig.twins([rig.random(6) for _ in range(3)])
        if twins.usable[1:].sum() >= 12:
            tried.append(Fitted(*_climb(case, twins), twins, rig))
            if tried[-1].residual < CUT:
                break
    return min(tried, key=lambda fitted: fitted.residual, default=None)


def _climb(case: Case, twins: Twins) -> tuple[float, Vector, dict[str, Any]]:
    """Change one option at a time while that helps; if it ends in no fit, try them all."""
    o = case.values | {"later": False, "tilt": 1}
    o["head_start"] = case.bench.skip // case["population"]  # most codes take t from the calls
    changes: dict[str, Sequence[Any]] = {name: case.choices(name) for name in OPTIONS}
    changes["later"] = (False, True)
    size, guess = fit(twins, o, first_guess(twins))
    everything = [dict(zip(changes, row, strict=True)) for row in product(*changes.values())]
    for exhaustive in (False, True):
        while size >= CUT:
            steps = [{k: v} for k, values in changes.items() for v in values if v != o[k]]
            if exhaustive:  # refit only those that are best at the present guess
                steps = sorted(everything, key=lambda s: residual(twins, o | s, guess))[:6]
            fits = [(*fit(twins, o | step, guess), step) for step in steps]
            better, moved, step = min(fits, key=lambda f: f[0])
            if not better < 0.95 * size:
                break
            size, guess, o = better, moved, o | step
    level, moved = fit(twins, o | {"tilt": 0}, guess)  # most codes start with C = I exactly
    return (level, moved, o | {"tilt": 0}) if level < size else (size, guess, o)


def see_options(case: Case, fitted: Fitted) -> None:
    """An option is named if its other values fit clearly worse."""
    size, guess, o, twins, rig = fitted
    said = f"Replayed on three twins, the update leaves a residual of {size:.0e}"
    for name in OPTIONS:
        rivals = {
            v: fit(twins, o | {name: v}, guess)[0] for v in case.choices(name) if v != o[name]
        }
        alike = [value for value, other in rivals.items() if other <= max(2.5 * size, 1e-6)]
        against = ", ".join(f"{other:.0e} with {name}={value}" for value, other in rivals.items())
        case.narrow(name, [o[name], *alike], f"{said}, against {against} ({rig.where}).")
    unit = twins.width if case["initial_scale"] == "box" else 1.0
    sigma = float(np.exp(guess[-1])) / unit
    if not (case["max_std"] == "third" and sigma * unit > twins.width / 3.1):
        case.measure("sigma", sigma, sigma * (1e-3 + 5 * size), f"{said} ({rig.where}).")
    if o["later"]:
        case.comparable = False
        case.notes.append(
            "It has the later constants of CMA-ES's authors, as pycma 4.6 does: c_sigma is capped "
            "at 1/2, and the damping grows with the dimension. That conforms."
        )
    if twins.usable.all():
        q = special.chdtr(DIM, replay(twins, o, guess[None]).lengths[0, 0].ravel())
        check_fit(case, "sampling", "normal steps with covariance C", q, where=rig.where)


def report_misfit(case: Case, fitted: Fitted) -> None:
    """Say which one rate, scaled, would fit best."""
    size, guess, o, twins, rig = fitted
    found = {}
    for name in RATES:
        found[name] = optimize.minimize_scalar(
            lambda log, name=name: fit(twins, o | {"scaled": {name: np.exp(log)}}, guess)[0],
            bounds=(-2.5, 0.8 if name != "c_sigma" else 0.4),
            method="bounded",
            options={"xatol": 2e-3, "maxiter": 14},
        )
    name, best = min(found.items(), key=lambda item: item[1].fun)
    observed = "another update"
    if best.fun < max(CUT, size / 10):
        observed = f"{name} at {np.exp(best.x):.2f} times its value"
    evidence = (
        f"Twins share their normal draws, but the lengths that the update implies differ by "
        f"{size:.1e} under the best options, where {CUT:g} is allowed ({rig.where})."
    )
    case.misfit("adaptation", _EXPECTED, observed, evidence, OPTIONS + EXTREMES)


def check_longer_run(case: Case, rig: Rig, o: Values) -> None:
    """More dimensions and more generations, for what the first twins could not reach."""
    size = np.inf
    for _ in range(3):
        twins = rig.twins([rig.random(30) for _ in range(2)])
        if twins.usable.mean() < 0.3:
            return
        guess = fit(twins.first(6), o, first_guess(twins))[1]
        if (size := min(size, residual(twins, o, guess))) < 20 * CUT:
            return
        rig.seed = case.bench.seed()
    evidence = (
        f"Over 30 generations the residual is {size:.0e}, though 6 fit at d = 5 ({rig.where})."
    )
    case.misfit("adaptation", _EXPECTED, "another one in a longer run", evidence)
