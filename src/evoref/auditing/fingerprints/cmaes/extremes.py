"""What CMA-ES does only on a slope: the stall of its covariance path, and the cap on σ's rise."""

import numpy as np
from scipy import optimize

from evoref.auditing.fingerprints.cmaes.replay import CUT, constants, replay, residual, thresholds
from evoref.auditing.fingerprints.cmaes.rig import DIM, Ranking
from evoref.auditing.fingerprints.cmaes.update import EXTREMES, Fitted
from evoref.auditing.inference.case import Case
from evoref.core.state import Vector

_RANKINGS = 600  # that are tried for one generation


def see_extremes(case: Case, fitted: Fitted) -> bool:
    """`stall_test` and `sigma_cap`. Says whether the update is now known well enough to go on."""
    rig, guess = fitted.rig, fitted.guess
    calm, direction = rig.random(10), case.rng.standard_normal(DIM)

    def downhill(x: np.ndarray) -> Vector:
        """Along the way that the mean has come, so that the steps add up."""
        way = x[-1].mean(axis=0) - guess[:-1] if len(x) > 2 else direction
        return -x[-1] @ way

    steep = rig.adapted(downhill, 10)
    twins = rig.twins([calm, steep])
    if case["bounds"] == "transform":  # a point that was mirrored cannot be unfolded
        reach = np.abs(twins.x[1].mean(axis=1)) + 8 * twins.x[1].std(axis=1)
        mirrored = np.flatnonzero((reach > 0.525 * rig.width).any(axis=1))
        twins = twins.first(max(mirrored[0], 5)) if len(mirrored) else twins
    slope = fitted._replace(twins=twins, o=fitted.o | case.values)
    between = _between_thresholds(case, slope, steep, downhill)
    _see_stall_test(case, slope._replace(twins=rig.twins([calm[: len(between)], between])))
    return _see_cap(case, slope)


def _between_thresholds(
    case: Case, slope: Fitted, steep: np.ndarray, downhill: Ranking
) -> np.ndarray:
    """The steep script, cut short after a ranking that puts σ's path between the thresholds."""
    twins, size, script = slope.twins, slope.rig.size, steep.copy()
    limits = list(thresholds(DIM, constants(slope.o, DIM, size).chi).values())
    for t in (1, 2, 3, 4):
        x = twins.x[1, : t + 1]
        pull = downhill(x) / downhill(x).std() * case.rng.uniform(-3, 3, (_RANKINGS, 1))
        orders = np.repeat(twins.order[1:, : t + 1], _RANKINGS, axis=0)
        orders[:, t] = np.argsort(pull + case.rng.standard_normal((_RANKINGS, size)), axis=1)
        trial = twins._replace(x=np.broadcast_to(x, (_RANKINGS, *x.shape)), order=orders)
        miss = np.abs(replay(trial, slope.o, slope.guess[None]).stall[0, :, t] - np.mean(limits))
        if miss.min() < np.ptp(limits) / 3:
            script[t] = 1 + np.argsort(orders[miss.argmin(), t])
            break
    return script[: t + 2]


def _see_stall_test(case: Case, gap: Fitted) -> None:
    rules = case.choices("stall_test")
    sizes = {
        r: residual(gap.twins, gap.o | {"stall_test": r}, gap.guess) for r in (*rules, "never")
    }
    listed = ", ".join(f"{sizes[rule]:.0e} for {rule}" for rule in rules)
    said = (
        f"With sigma's path between the thresholds, the residuals are {listed} ({gap.rig.where})."
    )
    fitting = [rule for rule in rules if sizes[rule] <= 3 * min(sizes.values()) + 1e-6]
    case.narrow("stall_test", fitting or rules, said)


def _see_cap(case: Case, slope: Fitted) -> bool:
    twins, guess = slope.twins, slope.guess

    def size(**changes: object) -> float:
        return residual(twins, slope.o | {"stall_test": case["stall_test"]} | changes, guess)

    rises = replay(twins, slope.o | {"sigma_cap": np.inf}, guess[None]).rise
    highest, claimed, free = (
        float(rises[0, :, :-1].max()),
        case["sigma_cap"],
        size(sigma_cap=np.inf),
    )
    said = f"On a slope, ln sigma would rise by up to {highest:.2f} at a time ({slope.rig.where})."
    if free < 10 * CUT and free <= 1.5 * size(sigma_cap=0.98 * highest):
        case.skip(f"No rise of ln sigma beyond {highest:.2f} could be provoked.", "sigma_cap")
        if claimed < 0.97 * highest:
            case.unnamed("sigma_cap", f"above {highest:.2f}", said)
            case.values["sigma_cap"] = np.inf
        return True
    best = optimize.minimize_scalar(
        lambda cap: size(sigma_cap=cap), bounds=(0, max(highest, 0.01)), method="bounded"
    )
    good = min(10 * CUT, free / 2)
    if best.fun < good:
        case.measure("sigma_cap", best.x, 0.002, said)
    elif size(stall_test="never") < good:
        case.unnamed("stall_test", "it never stalls", said)
    elif free >= 10 * CUT:
        evidence = f"The residual is {free:.0e}, though calm rankings fit. {said}"
        case.misfit("adaptation", "CMA-ES's update", "another one on a slope", evidence, EXTREMES)
    return "sigma_cap" in case.estimates
