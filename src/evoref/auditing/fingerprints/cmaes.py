"""CMA-ES. Twins that rank their points differently expose the whole update, to many digits."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy import optimize, special

from evoref.auditing.bench import NoGrip, cube
from evoref.auditing.case import Case
from evoref.auditing.fingerprints import cmaes_replay, cmaes_start
from evoref.auditing.fingerprints.cmaes_replay import Twins, fit, replay
from evoref.auditing.fit import check_fit
from evoref.auditing.replay import Values
from evoref.core.state import Vector

_UPDATE = ("active", "sigma_rate", "path_rate", "rank_mu_rate", "chi", "whitening")
_EXTREME = ("stall_test", "sigma_cap")
_CUT = 1e-3  # on the residual: forgives rounded values of χ, but not a rate that is 2% off
_DIM = 5  # at 4, both values of `path_rate` give ½
Ranking = Callable[
    [np.ndarray], Vector
]  # the points so far, by generation -> the last one's answers


class _Rig:
    """One seed in one box, which can be played with any rankings."""

    def __init__(self, case: Case, dim: int, half: float) -> None:
        self.case, self.box, self.seed = case, cube(dim, half), case.bench.seed()
        self.size = case["population"]
        self.sample = np.linspace(1, 2, self.size * (case["start"] == "best_of_sample"))

    def points(self, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        tape = self.case.bench.tape(self.box, np.append(self.sample, answers), self.seed)
        x, skipped = cmaes_start.unfolded(self.case, tape), len(self.sample)
        clipped = np.asarray(tape.on_bounds.any(axis=1))[skipped:].reshape(answers.shape)
        self.where = str(tape)
        return x[skipped:].reshape(*answers.shape, -1), clipped

    def twins(self, scripts: Sequence[np.ndarray]) -> Twins:
        x, clipped = (np.array(a) for a in zip(*map(self.points, scripts), strict=True))
        width = float(self.box[1][0] - self.box[0][0])
        return Twins(x, np.argsort(scripts, axis=-1), np.asarray(~clipped.any(axis=0)), width)

    def random(self, generations: int) -> np.ndarray:
        return 1 + self.case.rng.random((generations, self.size))

    def adapted(self, rankings: Sequence[Ranking], generations: int) -> np.ndarray:
        """A script whose first generations are ranked in view of their points, by reruns."""
        script = self.random(generations)
        for t, ranking in enumerate(rankings):
            script[t] = 1 + np.argsort(np.argsort(ranking(self.points(script[: t + 1])[0])))
        return script


def examine(case: Case) -> None:
    if not case.bench.repeatable:
        cmaes_start.see_start(case, case["population"])
        raise NoGrip("CMA-ES's update is probed with twins, so the same seed must repeat.")
    size = cmaes_start.generation_size(case)
    spread = cmaes_start.see_start(case, size)
    if case["bounds"] == "transform" and spread > 400 and case["initial_scale"] == "box":
        return case.skip("Its first steps already fold at the bounds.", *_UPDATE, *_EXTREME)
    half = 1e4 if case["initial_scale"] == "box" else 2e4 * spread
    tried = []
    for _ in range(3):  # a stall near its threshold gives the fit local minima
        rig = _Rig(case, _DIM, half)
        twins = rig.twins([rig.random(6) for _ in range(3)])
        if twins.usable[1:].sum() >= 12:
            tried.append((*_best_update(case, twins), rig, twins))
            if tried[-1][0] < _CUT:
                break
    if not tried:
        return case.skip("Nearly every point is clipped.", *_UPDATE, *_EXTREME)
    residual, guess, o, rig, twins = min(tried, key=lambda t: t[0])
    if residual >= _CUT:
        return _misfit(case, twins, o, guess, residual, rig.where)
    _name(case, twins, o, guess, residual, rig.where)
    o = {**o, **case.values}
    if _extremes(case, rig, o, guess):
        _longer(case, _Rig(case, 10, half), {**o, **case.values})


def _changes(case: Case) -> dict[str, Sequence[Any]]:
    return {name: case.choices(name) for name in _UPDATE} | {"later": (False, True)}


def _best_update(case: Case, twins: Twins) -> tuple[float, Vector, dict[str, Any]]:
    """Change one option at a time while that helps; if it ends in no fit, try them all."""
    o, changes = {**case.values, "later": False, "tilt": 1}, _changes(case)
    o["head_start"] = case.bench.skip // case["population"]  # most codes take t from the calls
    residual, guess = fit(twins, o, cmaes_replay.first_guess(twins))
    everything = [dict(zip(changes, row, strict=True)) for row in product(*changes.values())]
    for exhaustive in (False, True):
        while residual >= _CUT:
            steps = [{k: v} for k, values in changes.items() for v in values if v != o[k]]
            if exhaustive:  # refit only those that are best at the present guess
                steps = sorted(everything, key=lambda s: _residual(twins, o | s, guess))[:6]
            fits = [(*fit(twins, o | step, guess), step) for step in steps]
            better, moved, step = min(fits, key=lambda f: f[0])
            if not better < 0.95 * residual:
                break
            residual, guess, o = better, moved, o | step
    level, moved = fit(twins, o | {"tilt": 0}, guess)  # most codes start with C = I exactly
    return (level, moved, o | {"tilt": 0}) if level < residual else (residual, guess, o)


def _residual(twins: Twins, o: Values, guess: Vector) -> float:
    r = cmaes_replay.residuals(twins, o, guess[None])
    return float(np.nan_to_num(np.sqrt(np.mean(r**2)), nan=np.inf))


def _name(case: Case, twins: Twins, o: Values, guess: Vector, residual: float, where: str) -> None:
    said = f"Replayed on three twins, the update leaves a residual of {residual:.0e}"
    for name in _UPDATE:
        rival = next(value for value in case.choices(name) if value != o[name])
        other = fit(twins, {**o, name: rival}, guess)[0]
        scores = {o[name]: 0.0, rival: -100.0 * (other > max(2.5 * residual, 1e-6))}
        case.choose(name, scores, f"{said}, against {other:.0e} with {name}={rival} ({where}).")
    unit = twins.width if case["initial_scale"] == "box" else 1.0
    sigma = float(np.exp(guess[-1])) / unit
    if not (case["max_std"] == "third" and sigma * unit > twins.width / 3.1):
        case.measure("sigma", sigma, sigma * (1e-3 + 5 * residual), f"{said} ({where}).")
    if o["later"]:
        case.comparable = False
        case.notes.append(
            "It has the later constants of CMA-ES's authors, as pycma 4.6 does: c_sigma is capped "
            "at 1/2, and the damping grows with the dimension. That conforms."
        )
    lengths = replay(twins, o, guess[None]).lengths[0, 0][twins.usable]
    if twins.usable.all():
        q = special.chdtr(_DIM, lengths)
        check_fit(case, "sampling", "normal steps with covariance C", q, where=where)


def _misfit(
    case: Case, twins: Twins, o: Values, guess: Vector, residual: float, where: str
) -> None:
    """Say which one rate, scaled, would fit best."""
    found = {}
    for name in cmaes_replay.RATES:
        found[name] = optimize.minimize_scalar(
            lambda log, name=name: fit(twins, {**o, "scaled": {name: np.exp(log)}}, guess)[0],
            bounds=(-2.5, 0.8 if name != "c_sigma" else 0.4),
            method="bounded",
            options={"xatol": 2e-3, "maxiter": 14},
        )
    name, best = min(found.items(), key=lambda item: item[1].fun)
    observed = "another update"
    if best.fun < max(_CUT, residual / 10):
        observed = f"{name} at {np.exp(best.x):.2f} times its value"
    evidence = (
        f"Twins share their normal draws, but the lengths that the update implies differ by "
        f"{residual:.1e} under the best options, where {_CUT:g} is allowed ({where})."
    )
    case.misfit("adaptation", "CMA-ES's update", observed, evidence, (*_UPDATE, *_EXTREME))


def _extremes(case: Case, rig: _Rig, o: dict[str, Any], guess: Vector) -> bool:
    """Rankings that put σ's path between the two thresholds, and that drive σ up."""
    calm, size = rig.random(10), rig.size
    direction = case.rng.standard_normal(_DIM)
    width = float(rig.box[1][0] - rig.box[0][0])

    def downhill(x: np.ndarray) -> Vector:
        """Along the way that the mean has come, so that the steps add up."""
        way = x[-1].mean(axis=0) - guess[:-1] if len(x) > 2 else direction
        return -x[-1] @ way

    script = rig.adapted([downhill] * 9, 10)
    twins = rig.twins([calm, script])
    reach = np.abs(twins.x[1].mean(axis=1)) + 8 * twins.x[1].std(axis=1)
    if case["bounds"] == "transform":  # a point that was mirrored cannot be unfolded
        end = max(int(np.argmax(np.append((reach > 0.525 * width).any(axis=1), True))), 5)
        twins = Twins(twins.x[:, :end], twins.order[:, :end], twins.usable[:end], width)
    rises = replay(twins, {**o, "sigma_cap": np.inf}, guess[None])
    rules = case.choices("stall_test")
    limits = cmaes_replay.thresholds(_DIM, cmaes_replay.constants(o, _DIM, size).chi)

    # The first two generations as before, and then one ranking among many that hits the gap.
    between = script.copy()
    for t in (1, 2, 3, 4):
        x = twins.x[1, : t + 1]
        pull = downhill(x) / downhill(x).std()
        noisy = pull * case.rng.uniform(-3, 3, (600, 1)) + case.rng.standard_normal((600, size))
        orders = np.repeat(twins.order[1:, : t + 1], 600, axis=0)
        orders[:, t] = np.argsort(noisy, axis=1)
        trial = Twins(np.broadcast_to(x, (600, *x.shape)), orders, twins.usable, width)
        miss = np.abs(replay(trial, o, guess[None]).stall[0, :, t] - np.mean(list(limits.values())))
        if miss.min() < np.ptp(list(limits.values())) / 3:
            between[t] = 1 + np.argsort(orders[miss.argmin(), t])
            break
    gap = rig.twins([calm[: t + 2], between[: t + 2]])
    sizes = {rule: _residual(gap, {**o, "stall_test": rule}, guess) for rule in (*rules, "never")}
    said = "With sigma's path between the thresholds, the residuals are " + ", ".join(
        f"{sizes[rule]:.0e} for {rule}" for rule in rules
    )
    scores = {rule: -100.0 * (sizes[rule] > 3 * min(sizes.values()) + 1e-6) for rule in rules}
    case.choose("stall_test", scores, f"{said} ({rig.where}).")
    o = {**o, "stall_test": case["stall_test"]}

    highest, claimed = float(rises.rise[0, :, :-1].max()), case["sigma_cap"]
    free = _residual(twins, {**o, "sigma_cap": np.inf}, guess)
    said = f"On a slope, ln sigma would rise by up to {highest:.2f} at a time ({rig.where})."
    if free < 10 * _CUT and free <= 1.5 * _residual(
        twins, {**o, "sigma_cap": 0.98 * highest}, guess
    ):
        case.skip(f"No rise of ln sigma beyond {highest:.2f} could be provoked.", "sigma_cap")
        if claimed < 0.97 * highest:
            case.unnamed("sigma_cap", f"above {highest:.2f}", said)
            case.values["sigma_cap"] = np.inf
        return True
    best = optimize.minimize_scalar(
        lambda cap: _residual(twins, {**o, "sigma_cap": cap}, guess),
        bounds=(0, max(highest, 0.01)),
        method="bounded",
    )
    if best.fun < min(10 * _CUT, free / 2):
        case.measure("sigma_cap", best.x, 0.002, said)
    elif _residual(twins, {**o, "stall_test": "never"}, guess) < min(10 * _CUT, free / 2):
        case.unnamed("stall_test", "it never stalls", said)
    elif free >= 10 * _CUT:
        evidence = f"The residual is {free:.0e}, though calm rankings fit. {said}"
        case.misfit("adaptation", "CMA-ES's update", "another one on a slope", evidence, _EXTREME)
    return "sigma_cap" in case.estimates


def _longer(case: Case, rig: _Rig, o: dict[str, Any]) -> None:
    """More dimensions and more generations, for what the first twins could not reach."""
    residual = np.inf
    for _ in range(3):
        twins = rig.twins([rig.random(30) for _ in range(2)])
        if twins.usable.mean() < 0.3:
            return
        short = Twins(twins.x[:, :6], twins.order[:, :6], twins.usable[:6], twins.width)
        guess = fit(short, o, cmaes_replay.first_guess(twins))[1]
        if (residual := min(residual, _residual(twins, o, guess))) < 20 * _CUT:
            return
        rig.seed = case.bench.seed()
    evidence = (
        f"Over 30 generations the residual is {residual:.0e}, though 6 fit at d = 5 ({rig.where})."
    )
    case.misfit("adaptation", "CMA-ES's update", "another one in a longer run", evidence)
