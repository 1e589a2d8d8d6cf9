# /// adapter
# title = "pymoo"
# package = "pymoo"
# version = "0.6.2"
# also = ["cma"]
# generator = "NumPy's PCG64, from minimize(seed=); up to 0.6.1.5 the global numpy.random"
#
# [de]
# entry = "DE/rand/1/bin"
# constraints = "pymoo's n_ieq_constr"
# notes = ["It also mutates a tenth of its trials, which is pymoo's default."]
#
# [ga]
# entry = "GA with SBX and PM"
# constraints = "pymoo's n_ieq_constr"
# fixed = { tournament_size = 2 }
# notes = ["pm is PM's prob_var, and every child is mutated. Duplicates are not removed."]
#
# [pso]
# entry = "PSO"
# constraints = "pymoo's n_ieq_constr"
# ranges = { population = [2, inf] }
# notes = ["Its adaptation of w, c1 and c2 and its mutation of the best point are off."]
#
# [cmaes]
# entry = "CMAES"
# constraints = "pymoo's n_ieq_constr, which gives an infeasible point the value infinity"
# ranges = { dim = [2, 5000] }
# notes = ["It wraps pycma. normalize is off, so that sigma is in the problem's units."]
# ///
from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pymoo.algorithms.soo.nonconvex.cmaes import CMAES
from pymoo.algorithms.soo.nonconvex.de import DE
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.algorithms.soo.nonconvex.pso import PSO
from pymoo.core.problem import Problem
from pymoo.core.variable import get
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.optimize import minimize

if TYPE_CHECKING:
    from evoref.frameworks.children.runner import Run


def solve(run: Run, algorithm: Any) -> tuple:
    class Refereed(Problem):
        def _evaluate(self, x: Any, out: dict, *args: Any, **kwargs: Any) -> None:
            out["F"], g = run.rows(x)
            if run.n_ineq:
                out["G"] = g

    problem = Refereed(n_var=run.dim, n_ieq_constr=run.n_ineq, xl=run.lower, xu=run.upper)
    result = minimize(problem, algorithm, ("n_eval", run.budget), seed=run.seed)
    return result.X, result.F


def de(run: Run, population: int, f: float, cr: float) -> tuple:
    algorithm = DE(population, variant="DE/rand/1/bin", F=f, CR=cr)
    variant = algorithm.mating
    run.read_back(population=algorithm.pop_size, f=get(variant.F), cr=get(variant.CR))
    return solve(run, algorithm)


def ga(run: Run, population: int, pc: float, pm: float, eta_c: float, eta_m: float) -> tuple:
    sbx, mutation = SBX(prob=pc, eta=eta_c), PM(prob=1.0, prob_var=pm, eta=eta_m)
    algorithm = GA(population, crossover=sbx, mutation=mutation, eliminate_duplicates=False)
    mating = algorithm.mating
    run.read_back(population=algorithm.pop_size, tournament_size=mating.selection.pressure)
    run.read_back(pc=get(mating.crossover.prob), eta_c=get(mating.crossover.eta))
    run.read_back(pm=get(mating.mutation.prob_var), eta_m=get(mating.mutation.eta))
    return solve(run, algorithm)


def pso(run: Run, population: int, w: float, c1: float, c2: float) -> tuple:
    algorithm = PSO(population, w=w, c1=c1, c2=c2, adaptive=False, pertube_best=False)
    run.read_back(population=algorithm.pop_size, w=algorithm.w, c1=algorithm.c1, c2=algorithm.c2)
    return solve(run, algorithm)


def cmaes(run: Run, population: int, sigma: float, x0: Any, restarts: int) -> tuple:
    algorithm = CMAES(x0, sigma, normalize=False, restarts=restarts, pop_size=population)
    run.read_back(population=algorithm.options["popsize"], sigma=algorithm.sigma)
    run.read_back(x0=algorithm.initialization.sampling, restarts=algorithm.restarts)
    return solve(run, algorithm)
