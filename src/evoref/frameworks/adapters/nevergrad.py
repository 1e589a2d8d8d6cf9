# /// adapter
# title = "Nevergrad"
# package = "nevergrad"
# version = "1.0.12"
# generator = "NumPy's MT19937, from parametrization.random_state"
#
# [de]
# entry = "DifferentialEvolution"
# constraints = "Nevergrad's penalty, in tell(constraint_violation=)"
# notes = ["It is current-to-best, never rand/1. f is both F1 and F2. Values are cut at 5e20."]
#
# [pso]
# entry = "ConfPSO with the arctan transform"
# constraints = "Nevergrad's penalty, in tell(constraint_violation=)"
# notes = ["The transform is that of its optimiser named PSO. Values are cut at 5e20."]
# ///
from __future__ import annotations

from typing import TYPE_CHECKING, Any

import nevergrad

if TYPE_CHECKING:
    from evoref.frameworks.children.runner import Run


def start(run: Run, family: Any) -> Any:
    space = nevergrad.p.Array(init=(run.lower + run.upper) / 2).set_bounds(run.lower, run.upper)
    space.random_state.seed(run.seed)
    optimizer = family(space, budget=run.budget)
    run.read_back(population=optimizer.llambda)
    return optimizer


def solve(run: Run, optimizer: Any) -> tuple:
    for _ in range(run.budget):
        candidate = optimizer.ask()
        (f,), (g,) = run.rows(candidate.value)
        optimizer.tell(candidate, f, constraint_violation=g if run.n_ineq else None)
    best = optimizer.provide_recommendation()
    return best.value, best.loss


def de(run: Run, population: int, f: float, cr: float) -> tuple:
    family = nevergrad.families.DifferentialEvolution(popsize=population, crossover=cr, F1=f, F2=f)
    optimizer = start(run, family)
    held = optimizer._config
    run.read_back(f=held.F1, cr=held.crossover)
    run.read_back(f=held.F2)
    return solve(run, optimizer)


def pso(run: Run, population: int, w: float, c1: float, c2: float) -> tuple:
    family = nevergrad.families.ConfPSO("arctan", population, omega=w, phip=c1, phig=c2)
    optimizer = start(run, family)
    held = optimizer._config
    run.read_back(w=held.omega, c1=held.phip, c2=held.phig)
    return solve(run, optimizer)
