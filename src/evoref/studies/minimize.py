"""`minimize`: one run, for its answer."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import Bounds, OptimizeResult

from evoref import algorithms, limits, names, problems
from evoref.core.functions import Function
from evoref.core.optimizer import Optimizer
from evoref.core.play import Outcome, play, run_seed
from evoref.core.points import as_point, real_array
from evoref.core.problem import Problem
from evoref.errors import EvorefError
from evoref.studies import optimizers, scipy_constraints


def minimize(
    fun: Callable[..., Any] | Problem | str,
    bounds: ArrayLike | Bounds | None = None,
    optimizer: optimizers.Spec | None = None,
    budget: int = 10_000,
    seed: int = 1,
    *,
    args: tuple[Any, ...] = (),
    x0: ArrayLike | None = None,
    inequalities: Function | None = None,
    equalities: Function | None = None,
    constraints: Any = (),
    discrete: Mapping[int, Iterable[float]] | None = None,
    vectorized: bool = False,
) -> OptimizeResult:
    """The best point that `budget` evaluations of `fun(x, *args)` find within `bounds`.

    `bounds` is a (lower, upper) pair for each variable, or SciPy's `Bounds`. `fun` may also be a
    `Problem` or a built-in problem's name, which needs nothing else. Constraints come as in
    `Problem`, or as `constraints` in any of SciPy's forms.

    The optimiser is `ede` if there are constraints, else `cmaes`. Here `cmaes` is set up to get an
    answer: with restarts, a step of a quarter of the box and a population of 4 + 3 ln d, unless
    its name sets them. The result has SciPy's `x`, `fun`, `nfev`, `success` and `message`, and
    `violation`, `feasible` and `optimizer`. An exception in `fun` is raised as it is.
    """
    budget = limits.whole_number("budget", budget, 1, limits.BUDGET)
    seed = limits.whole_number("seed", seed, 0, 2**63 - 1)
    if isinstance(fun, Problem | str):
        extras = (bounds, inequalities, equalities, discrete, args or None, constraints or None)
        if any(extra is not None for extra in extras):
            raise EvorefError("A Problem has its own box and constraints, so pass none beside it.")
        problem = problems.problem(fun) if isinstance(fun, str) else fun
    else:
        if not callable(fun):
            raise EvorefError(f"fun must be a function of one point, not {fun!r}.")
        g, h = scipy_constraints.merged(constraints, inequalities, equalities, vectorized)
        args = args if isinstance(args, tuple) else (args,)
        problem = Problem(
            "minimize",
            (lambda x: fun(x, *args)) if args else fun,
            *_box(bounds, x0),
            inequalities=g,
            equalities=h,
            discrete=discrete,
            vectorized=vectorized,
        )
    player = _optimizer(optimizer, problem, x0)
    player.check(problem)
    try:
        player.prepare()
        outcome = play(player, problem, budget, run_seed(seed, problem.name, 1))
    finally:
        player.close()
    if outcome.error is not None:
        raise outcome.error
    return _result(outcome, problem, player.name)


def _box(bounds: ArrayLike | Bounds | None, x0: ArrayLike | None) -> tuple[Any, Any]:
    if isinstance(bounds, Bounds):
        if x0 is not None and bounds.lb.size == 1:  # as in SciPy, it holds for every variable
            return np.full(real_array(x0, "x0").size, bounds.lb), bounds.ub.item()
        return bounds.lb, bounds.ub
    pairs = real_array([] if bounds is None else bounds, "bounds")
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise EvorefError("bounds needs a (lower, upper) pair for each variable, as [(0, 1)] * 5.")
    return pairs[:, 0], pairs[:, 1]


def _optimizer(spec: optimizers.Spec | None, problem: Problem, x0: ArrayLike | None) -> Optimizer:
    if spec is None:
        spec = "ede" if problem.n_ineq + problem.n_eq else "cmaes"
    if not isinstance(spec, str) or spec.partition("(")[0].strip().lower() != "cmaes":
        if x0 is not None:
            raise EvorefError('Only optimizer="cmaes" starts from a point. Choose it, or drop x0.')
        return optimizers.resolve(spec)
    given = names.parse(spec).parameters
    settings: dict[str, names.Value] = {
        "population": max(4 + int(3 * math.log(problem.dim)), 6),
        "restarts": "ipop",
    }
    if "sigma" not in given:
        settings |= {"sigma": 0.25, "initial_scale": "box"}
    if x0 is not None:
        settings["x0"] = tuple(as_point(x0, problem.dim, "x0").tolist())
    return algorithms.optimizer(names.spell("cmaes", settings | given))


def _result(outcome: Outcome, problem: Problem, optimizer: str) -> OptimizeResult:
    if outcome.f is None:
        message = "No point of the box gave finite values."
    elif outcome.violation:
        message = "No feasible point was found; x is the least infeasible one."
    else:
        message = f"The best of {outcome.evaluations:,} evaluations."
    return OptimizeResult(
        x=np.full(problem.dim, np.nan) if outcome.x is None else outcome.x,
        fun=math.nan if outcome.f is None else outcome.f,
        nfev=outcome.evaluations,
        success=outcome.violation == 0,
        status=int(outcome.violation != 0),
        message=message,
        violation=math.nan if outcome.violation is None else outcome.violation,
        feasible=outcome.violation == 0,
        optimizer=optimizer,
    )
