# /// adapter
# title = "SciPy"
# package = "scipy"
# version = "1.17.1"
# generator = "NumPy's PCG64, from rng="
#
# [de]
# entry = "differential_evolution, strategy rand1bin,"
# constraints = "NonlinearConstraint"
# ranges = { population = [5, inf], f = [0, 1.99999] }
# notes = [
#     "popsize counts in multiples of the dimension, so it is given a Latin hypercube as init.",
#     "tol is 0, so it stops early only when all values are equal. It does not polish.",
# ]
# ///
from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.optimize import Bounds, NonlinearConstraint, differential_evolution
from scipy.stats import qmc

if TYPE_CHECKING:
    from evoref.frameworks.children.runner import Run


def de(run: Run, population: int, f: float, cr: float) -> tuple:
    rng = np.random.default_rng(run.seed)
    unit = qmc.LatinHypercube(run.dim, rng=rng).random(population)
    objective, constraints = run.separately(2 * population) if run.n_ineq else (run, None)
    unread = [True]

    def watched(function: Any) -> Any:
        """The solver is private, so its parameters are read from the stack."""

        def call(x: Any) -> Any:
            frame: Any = sys._getframe()
            while unread and (frame := frame.f_back):
                if solver := frame.f_locals.get("solver"):
                    run.read_back(population=solver.num_population_members)
                    run.read_back(f=solver.scale, cr=solver.cross_over_probability)
                    unread.clear()
            return function(x)

        return call

    result = differential_evolution(
        watched(objective),
        Bounds(run.lower, run.upper),
        strategy="rand1bin",
        maxiter=run.generations(population, population),
        tol=0,
        mutation=f,
        recombination=cr,
        rng=rng,
        polish=False,
        init=run.lower + unit * (run.upper - run.lower),
        constraints=NonlinearConstraint(watched(constraints), -np.inf, 0) if constraints else (),
    )
    return result.x, result.fun
