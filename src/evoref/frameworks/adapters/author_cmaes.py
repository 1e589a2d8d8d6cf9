# /// adapter
# title = "pycma"
# package = "cma"
# version = "4.6.0"
# generator = "the global numpy.random, from the option seed"
#
# [cmaes]
# entry = "fmin2"
# constraints = "fmin_con2, an augmented Lagrangian"
# ranges = { dim = [2, 5000] }
# notes = ["Its own tolerances may end the run early. It evaluates the mean at the end."]
# ///
from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import cma

if TYPE_CHECKING:
    from evoref.frameworks.children.runner import Run


def cmaes(run: Run, population: int, sigma: float, x0: Any, restarts: int) -> tuple:
    options = {
        "popsize": population,
        "bounds": [list(run.lower), list(run.upper)],
        "seed": run.seed,
        "maxfevals": run.budget,
        "verbose": -9,
    }
    started: list[bool] = []

    def read_back(strategy: Any) -> None:
        if not started:
            run.read_back(population=strategy.popsize, sigma=strategy.sigma0, x0=strategy.x0)
            run.read_back(restarts=sys._getframe(1).f_locals["restarts"])
        started.append(True)

    settings = {"options": options, "restarts": restarts, "init_callback": read_back}
    if run.n_ineq:
        objective, constraints = run.separately(1)
        x, _ = cma.fmin_con2(objective, x0, sigma, constraints, **settings)
        return x, None
    x, strategy = cma.fmin2(
        run, x0, sigma, parallel_objective=lambda rows: list(run.rows(rows)[0]), **settings
    )
    return x, strategy.result.fbest
