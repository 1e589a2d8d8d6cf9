# /// adapter
# title = "pagmo2"
# package = "pygmo"
# version = "2.20.0"
# numpy_2_since = "2.19.6"
# generator = "C++'s mt19937: the run's seed for the population, and 2^31 more for the algorithm"
#
# [abc]
# entry = "bee_colony"
# worst = 1e300
# ranges = { limit = [1, inf] }
# notes = ["It keeps a food source for each member of the population, not for half of them."]
#
# [de]
# entry = "de, variant rand/1/bin,"
# ranges = { population = [5, inf], f = [0, 1] }
# notes = ["ftol and xtol are 0, so that the budget ends the run."]
#
# [ga]
# entry = "sga with SBX and polynomial mutation"
# even = true
# ranges = { eta_c = [1, 100], eta_m = [1, 100] }
#
# [gwo]
# entry = "gwo"
#
# [pso]
# entry = "pso"
# ranges = { population = [2, inf], w = [0, 1], c1 = [0, 4], c2 = [0, 4] }
# notes = ["Its default variant uses w as a constriction factor, on a ring."]
#
# [cmaes]
# entry = "cmaes"
# fixed = { x0 = "best_of_sample", restarts = "off" }
# ranges = { population = [5, inf], dim = [1, 5000] }
# notes = [
#     "Its sigma0 is a share of each side of the box, so it gets sigma over the mean side.",
#     "ftol and xtol are 0, so that the budget ends the run. It ignores the box.",
# ]
# ///
from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import pygmo

if TYPE_CHECKING:
    from evoref.frameworks.children.runner import Run

# A pygmo that was built for NumPy 1 loads under NumPy 2, and then fills arrays with one value.
if pygmo.problem(pygmo.hock_schittkowski_71()).fitness([1, 2, 3, 4]).tolist() != [27, -10, 1]:
    raise ImportError("This pygmo gives wrong numbers with this NumPy. It needs numpy<2.")


def solve(run: Run, population: int, algorithm: Any, unit: float = 1, **labels: str) -> tuple:
    """pagmo shows its parameters only as text: `labels` has a pattern for each one's line."""

    class Refereed:
        def fitness(self, x: Any) -> tuple:
            return (run(x),)

        def get_bounds(self) -> tuple:
            return run.lower, run.upper

    algorithm = pygmo.algorithm(algorithm)
    for name, label in labels.items():
        shown = re.findall(rf"{label}: (\S+)", algorithm.get_extra_info(), re.DOTALL)[0]
        run.read_back(**{name: float(shown) * unit})
    members = pygmo.population(Refereed(), population, seed=run.seed)
    run.read_back(population=len(members))
    members = algorithm.evolve(members)
    return members.champion_x, members.champion_f


def own_seed(run: Run) -> int:
    """With the population's seed, the algorithm would draw the initial points' numbers again."""
    return run.seed + 2**31


def abc(run: Run, population: int, limit: int) -> tuple:
    colony = pygmo.bee_colony(run.generations(population, 2 * population), limit, own_seed(run))
    return solve(run, population, colony, limit="Limit")


def de(run: Run, population: int, f: float, cr: float) -> tuple:
    generations = run.generations(population, population)
    algorithm = pygmo.de(generations, f, cr, variant=7, ftol=0, xtol=0, seed=own_seed(run))
    return solve(run, population, algorithm, f="Parameter F", cr="Parameter CR")


def ga(
    run: Run,
    population: int,
    pc: float,
    pm: float,
    eta_c: float,
    eta_m: float,
    tournament_size: int,
) -> tuple:
    generations = run.generations(population, population)
    operators = "sbx", "polynomial", "tournament"
    sga = pygmo.sga(generations, pc, eta_c, pm, eta_m, tournament_size, *operators, own_seed(run))
    return solve(
        run,
        population,
        sga,
        pc="Crossover:.*?Probability",
        eta_c="Crossover:.*?Distribution index",
        pm="Mutation:.*?Probability",
        eta_m="Mutation:.*?Distribution index",
        tournament_size="Tournament size",
    )


def gwo(run: Run, population: int) -> tuple:
    return solve(run, population, pygmo.gwo(run.generations(population, population), own_seed(run)))


def pso(run: Run, population: int, w: float, c1: float, c2: float) -> tuple:
    swarm = pygmo.pso(run.generations(population, population), w, c1, c2, seed=own_seed(run))
    return solve(run, population, swarm, w="Omega", c1="Eta1", c2="Eta2")


def cmaes(run: Run, population: int, sigma: float) -> tuple:
    generations, side = run.generations(population, population), (run.upper - run.lower).mean()
    algorithm = pygmo.cmaes(generations, sigma0=sigma / side, ftol=0, xtol=0, seed=own_seed(run))
    return solve(run, population, algorithm, side, sigma="sigma0")
