"""CMA-ES. Twins that rank their points differently expose the whole update, to many digits."""

from evoref.auditing.fingerprints.cmaes import extremes, start, update
from evoref.auditing.fingerprints.cmaes.replay import CUT
from evoref.auditing.fingerprints.cmaes.rig import Rig
from evoref.auditing.inference.case import Case
from evoref.auditing.probing.bench import NoGrip


def examine(case: Case) -> None:
    if not case.bench.repeatable:
        start.see_start(case, case["population"])
        raise NoGrip("CMA-ES's update is probed with twins, so the same seed must repeat.")
    spread = start.see_start(case, start.generation_size(case))
    rest = update.OPTIONS + update.EXTREMES
    if case["bounds"] == "transform" and spread > 400 and case["initial_scale"] == "box":
        return case.skip("Its first steps already fold at the bounds.", *rest)
    half = 1e4 if case["initial_scale"] == "box" else 2e4 * spread
    if (fitted := update.best_fit(case, half)) is None:
        return case.skip("Nearly every point is clipped.", *rest)
    if fitted.residual >= CUT:
        return update.report_misfit(case, fitted)
    update.see_options(case, fitted)
    if extremes.see_extremes(case, fitted):
        update.check_longer_run(case, Rig(case, 10, half), fitted.o | case.values)
