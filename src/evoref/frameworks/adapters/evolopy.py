# /// adapter
# title = "EvoloPy"
# package = "EvoloPy"
# version = "4.0.6"
# generator = "the global random and numpy.random"
#
# [de]
# entry = "DE"
# fixed = { f = 0.5, cr = 0.7 }
#
# [gwo]
# entry = "GWO"
#
# [pso]
# entry = "PSO"
# fixed = { w = "linear", c1 = 2.0, c2 = 2.0 }
# notes = ["Its inertia falls from 0.9 to 0.2, and its speed limit is 6, whatever the box."]
# ///
from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from EvoloPy.optimizers.DE import DE
from EvoloPy.optimizers.GWO import GWO
from EvoloPy.optimizers.PSO import PSO

if TYPE_CHECKING:
    from evoref.frameworks.children.runner import Run


def solve(run: Run, search: Any, size: int, generations: int, **variables: str) -> Any:
    """Its parameters are local variables, which are read when it first evaluates."""

    def objective(x: Any) -> float:
        while variables:
            name, variable = variables.popitem()
            run.read_back(**{name: sys._getframe(1).f_locals[variable]})
        return run(x)

    return search(objective, list(run.lower), list(run.upper), run.dim, size, generations)


def de(run: Run, population: int) -> tuple:
    variables = {"population": "PopSize", "f": "mutation_factor", "cr": "crossover_ratio"}
    result = solve(run, DE, population, run.generations(population, population), **variables)
    return result.bestIndividual, result.convergence[-1]


def gwo(run: Run, population: int) -> tuple:
    result = solve(
        run, GWO, population, run.generations(0, population), population="SearchAgents_no"
    )
    return result.bestIndividual, result.convergence[-1]


def pso(run: Run, population: int) -> tuple:
    variables = {"population": "PopSize", "c1": "c1", "c2": "c2"}
    result = solve(run, PSO, population, run.generations(0, population), **variables)
    return result.bestIndividual, result.convergence[-1]
