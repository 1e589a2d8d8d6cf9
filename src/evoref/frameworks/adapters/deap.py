# /// adapter
# title = "DEAP"
# package = "deap"
# version = "1.4.4"
# generator = "the global random"
#
# [de]
# entry = "A DE composed by evoref from the toolbox"
# notes = [
#     "DEAP has no DE. As in its example, selRandom draws the donors, with repeats.",
#     "A better trial replaces its target at once, and the box is ignored.",
# ]
#
# [ga]
# entry = "eaSimple with bounded SBX and polynomial mutation"
# notes = ["pm is indpb, and mutpb is 1. eaSimple keeps no elite."]
#
# [pso]
# entry = "A PSO composed by evoref from the toolbox"
# notes = [
#     "DEAP has no PSO. As in its example, the speed limit is 3 and the box is ignored.",
#     "The example has no inertia weight, which is w=1 here.",
# ]
#
# [cmaes]
# entry = "cma.Strategy"
# generator = "the global numpy.random"
# fixed = { restarts = "off" }
# ranges = { dim = [1, 5000] }
# notes = ["It ignores the box."]
# ///
from __future__ import annotations

import random
from typing import TYPE_CHECKING, Any

import numpy as np
from deap import algorithms, base, cma, tools

if TYPE_CHECKING:
    from evoref.frameworks.children.runner import Run

SPEED = 3.0


class Fitness(base.Fitness):
    weights = (-1.0,)


class Individual(list):
    """What creator.create would make, without its global registry."""

    def __init__(self, genes: Any = ()) -> None:
        super().__init__(genes)
        self.fitness = Fitness()


def toolbox_for(run: Run) -> Any:
    def uniform() -> Any:
        return map(random.uniform, run.lower.tolist(), run.upper.tolist())

    toolbox = base.Toolbox()
    toolbox.register("individual", tools.initIterate, Individual, uniform)
    toolbox.register("population", tools.initRepeat, list, toolbox.individual)
    toolbox.register("evaluate", lambda x: (run(x),))
    toolbox.register("map", lambda _, rows: [(f,) for f in run.rows(rows)[0].tolist()])
    return toolbox


def evaluate(toolbox: Any, members: list) -> list:
    for member, values in zip(members, toolbox.map(toolbox.evaluate, members), strict=True):
        member.fitness.values = values
    return members


def best_of(members: list) -> tuple:
    best = tools.selBest(members, 1)[0]
    return best, best.fitness.values[0]


def ga(
    run: Run,
    population: int,
    pc: float,
    pm: float,
    eta_c: float,
    eta_m: float,
    tournament_size: int,
) -> tuple:
    toolbox, box = toolbox_for(run), {"low": run.lower.tolist(), "up": run.upper.tolist()}
    toolbox.register("mate", tools.cxSimulatedBinaryBounded, eta=eta_c, **box)
    toolbox.register("mutate", tools.mutPolynomialBounded, eta=eta_m, indpb=pm, **box)
    toolbox.register("select", tools.selTournament, tournsize=tournament_size)
    members, mutation = toolbox.population(population), toolbox.mutate.keywords
    loop = {"cxpb": pc, "mutpb": 1.0, "ngen": run.generations(population, population)}
    run.read_back(population=len(members), tournament_size=toolbox.select.keywords["tournsize"])
    run.read_back(pc=loop["cxpb"], eta_c=toolbox.mate.keywords["eta"])
    run.read_back(pm=mutation["indpb"], eta_m=mutation["eta"])
    return best_of(algorithms.eaSimple(members, toolbox, verbose=False, **loop)[0])


def cmaes(run: Run, population: int, sigma: float, x0: Any) -> tuple:
    toolbox, strategy = toolbox_for(run), cma.Strategy(x0, sigma, lambda_=population)
    run.read_back(population=strategy.lambda_, sigma=strategy.sigma, x0=strategy.centroid)
    toolbox.register("generate", strategy.generate, Individual)
    toolbox.register("update", strategy.update)
    best = tools.HallOfFame(1)
    algorithms.eaGenerateUpdate(toolbox, run.generations(0, population), best, verbose=False)
    return best_of(list(best))


def de(run: Run, population: int, f: float, cr: float) -> tuple:
    toolbox = toolbox_for(run)
    run.read_back(population=population, f=f, cr=cr)
    members = evaluate(toolbox, toolbox.population(population))
    for _ in range(run.generations(population, population)):
        for i, target in enumerate(members):
            donors, forced = tools.selRandom(members, 3), random.randrange(run.dim)
            trial = Individual(
                a + f * (b - c) if random.random() < cr or j == forced else x
                for j, (x, a, b, c) in enumerate(zip(target, *donors, strict=True))
            )
            trial.fitness.values = toolbox.evaluate(trial)
            if trial.fitness > target.fitness:
                members[i] = trial
    return best_of(members)


def pso(run: Run, population: int, w: float, c1: float, c2: float) -> tuple:
    def uniform() -> Any:
        return np.array([random.random() for _ in range(population * run.dim)]).reshape(-1, run.dim)

    toolbox = toolbox_for(run)
    run.read_back(population=population, w=w, c1=c1, c2=c2)
    memory = evaluate(toolbox, toolbox.population(population))
    x, v = np.array(memory), SPEED * (2 * uniform() - 1)
    for _ in range(run.generations(population, population)):
        p, g = np.array(memory), np.array(best_of(memory)[0])
        v = np.clip(w * v + c1 * uniform() * (p - x) + c2 * uniform() * (g - x), -SPEED, SPEED)
        x = x + v
        swarm = evaluate(toolbox, [Individual(row) for row in x.tolist()])
        memory = [tools.selBest(pair, 1)[0] for pair in zip(memory, swarm, strict=True)]
    return best_of(memory)
