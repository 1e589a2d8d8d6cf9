# /// adapter
# title = "NiaPy"
# package = "niapy"
# version = "2.7.1"
# generator = "NumPy's PCG64, from seed="
#
# [abc]
# entry = "ArtificialBeeColonyAlgorithm"
# worst = 1e300
# ranges = { population = [4, inf] }
#
# [de]
# entry = "DifferentialEvolution"
#
# [gwo]
# entry = "GreyWolfOptimizer"
#
# [pso]
# entry = "ParticleSwarmAlgorithm"
# notes = ["Its default speed limit is 1.5, whatever the box."]
# ///
from __future__ import annotations

from typing import TYPE_CHECKING, Any

from niapy.algorithms import basic
from niapy.problems import Problem
from niapy.task import Task

if TYPE_CHECKING:
    from evoref.frameworks.children.runner import Run


def solve(run: Run, algorithm: Any) -> tuple:
    class Refereed(Problem):
        def _evaluate(self, x: Any) -> float:
            return run(x)

    run.read_back(population=algorithm.population_size)
    return algorithm.run(Task(Refereed(run.dim, run.lower, run.upper), max_evals=run.budget))


def abc(run: Run, population: int, limit: int) -> tuple:
    colony = basic.ArtificialBeeColonyAlgorithm(population, limit, seed=run.seed)
    run.read_back(limit=colony.limit)
    return solve(run, colony)


def de(run: Run, population: int, f: float, cr: float) -> tuple:
    algorithm = basic.DifferentialEvolution(population, f, cr, seed=run.seed)
    run.read_back(f=algorithm.differential_weight, cr=algorithm.crossover_probability)
    return solve(run, algorithm)


def gwo(run: Run, population: int) -> tuple:
    return solve(run, basic.GreyWolfOptimizer(population, seed=run.seed))


def pso(run: Run, population: int, w: float, c1: float, c2: float) -> tuple:
    swarm = basic.ParticleSwarmAlgorithm(population, c1, c2, w, seed=run.seed)
    run.read_back(w=swarm.w, c1=swarm.c1, c2=swarm.c2)
    return solve(run, swarm)
