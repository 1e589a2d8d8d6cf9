# /// adapter
# title = "MEALPY"
# package = "mealpy"
# version = "3.0.2"
# numpy_2_since = "3.0.2"
# generator = "NumPy's PCG64, from solve(seed=)"
#
# [abc]
# entry = "OriginalABC"
# worst = 1e300
# ranges = { population = [5, 10000], limit = [1, 1000] }
# notes = ["It keeps a food source for each member of the population, not for half of them."]
#
# [de]
# entry = "OriginalDE, strategy 0,"
# ranges = { population = [5, 10000], cr = [1e-6, 0.999999] }
#
# [gwo]
# entry = "OriginalGWO"
# ranges = { population = [5, 10000] }
# notes = ["Its epochs are those that fit the budget, so the schedule runs to its end."]
#
# [pso]
# entry = "OriginalPSO"
# ranges.population = [5, 10000]
# ranges.w = [1e-6, 0.999999]
# ranges.c1 = [1e-6, 4.99999]
# ranges.c2 = [1e-6, 4.99999]
# notes = [
#   "c1 has no effect: a particle moves only to a better point, so it is at its own best.",
#   "Positions and first velocities come from two generators with one seed, so they are alike.",
# ]
# ///
from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mealpy import ABC, DE, GWO, PSO, FloatVar

if TYPE_CHECKING:
    from evoref.frameworks.children.runner import Run


def solve(run: Run, algorithm: Any, visits: int = 1) -> tuple:
    size = algorithm.pop_size
    run.read_back(population=size)
    algorithm.epoch = run.generations(size, visits * size)  # the constructor stops at 100,000
    problem = {"obj_func": run, "bounds": FloatVar(run.lower, run.upper), "log_to": None}
    best = algorithm.solve({**problem, "minmax": "min"}, seed=run.seed)
    return best.solution, best.target.fitness


def abc(run: Run, population: int, limit: int) -> tuple:
    colony = ABC.OriginalABC(pop_size=population, n_limits=limit)
    run.read_back(limit=colony.n_limits)
    return solve(run, colony, visits=2)


def de(run: Run, population: int, f: float, cr: float) -> tuple:
    algorithm = DE.OriginalDE(pop_size=population, wf=f, cr=cr, strategy=0)
    run.read_back(f=algorithm.wf, cr=algorithm.cr)
    return solve(run, algorithm)


def gwo(run: Run, population: int) -> tuple:
    return solve(run, GWO.OriginalGWO(pop_size=population))


def pso(run: Run, population: int, w: float, c1: float, c2: float) -> tuple:
    swarm = PSO.OriginalPSO(pop_size=population, c1=c1, c2=c2, w=w)
    run.read_back(w=swarm.w, c1=swarm.c1, c2=swarm.c2)
    return solve(run, swarm)
