"""`complexity`: an optimiser's own cost, as the CEC protocols measure it."""

from collections.abc import Callable, Iterable, Mapping
from itertools import cycle
from statistics import median
from typing import Any

import polars as pl

from evoref import limits
from evoref.core.optimizer import Optimizer
from evoref.core.play import Outcome, play, run_seed
from evoref.core.problem import Problem
from evoref.core.task import Task
from evoref.errors import EvorefError
from evoref.studies.optimizers import Spec, resolve
from evoref.studies.problems import Spec as ProblemSpec
from evoref.studies.problems import selected

_POOL = 256  # T1 goes round so many points, which stay in the cache as a population does


def complexity(
    optimizers: Spec | Iterable[Spec] | Mapping[str, Spec],
    problems: ProblemSpec | Iterable[ProblemSpec],
    *,
    budget: int = 10_000,
    repeats: int = 5,
    batch: int = 1,
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
) -> pl.DataFrame:
    """T1, T2 and A_comp = (T2 − T1) / T1 for each optimiser (Kusakci and Can, eq. 4).

    T2 is the seconds of a run of `budget` evaluations, and T1 those of the evaluations alone. Each
    is the median of `repeats`, averaged over the problems. T1 calls the problem as the optimiser
    does: from a compiled loop for a reference, otherwise from Python with `batch` points a call.
    `progress` may wrap the list of measurements, as `tqdm` does.
    """
    budget = limits.whole_number("budget", budget, 1, limits.BUDGET)
    repeats = limits.whole_number("repeats", repeats, 1, limits.RUNS)
    batch = limits.whole_number("batch", batch, 1, min(budget, limits.POPULATION))
    labelled, selection = _labelled(optimizers), selected(problems)
    for optimizer in labelled.values():
        for problem in selection:
            optimizer.check(problem)
    rows = []
    try:
        for label, problem in progress([(k, p) for k in labelled for p in selection]):
            rows.append((label, *_times(labelled[label], problem, budget, repeats, batch)))
    finally:
        for optimizer in labelled.values():
            optimizer.close()
    columns = ["optimizer", "evaluations", "t1", "t2", "t1_calls"]
    t1, t2 = pl.col("t1").mean(), pl.col("t2").mean()
    return (
        pl.DataFrame(rows, columns, orient="row")
        .group_by("optimizer", maintain_order=True)
        .agg(
            pl.len().alias("problems"),
            pl.col("evaluations").mean(),
            t1,
            t2,
            ((t2 - t1) / t1).alias("a_comp"),
            pl.col("t1_calls").first(),
        )
    )


def _labelled(specs: Spec | Iterable[Spec] | Mapping[str, Spec]) -> dict[str, Optimizer]:
    if isinstance(specs, Mapping):
        labelled = {str(label): resolve(spec) for label, spec in specs.items()}
    else:
        several = isinstance(specs, Iterable) and not isinstance(specs, str)
        found = [resolve(spec) for spec in (specs if several else [specs])]  # type: ignore
        labelled = {optimizer.name: optimizer for optimizer in found}
        if len(labelled) < len(found):
            raise EvorefError("Two optimisers have one name. Leave one out, or label them.")
    if not labelled:
        raise EvorefError("Name an optimiser to time, such as -o de or -o mine.py:my_search.")
    return labelled


def _times(
    optimizer: Optimizer, problem: Problem, budget: int, repeats: int, batch: int
) -> tuple[float, float, float, str]:
    """The evaluations, T1 and T2, and how T1 called. Runs alternate, so that load hits both."""
    in_rows = optimizer.compiled and not problem.vectorized
    size = 1 if optimizer.compiled else batch
    optimizer.prepare()
    play(optimizer, problem, budget, 1, limit=min(budget, 100))  # whatever a first run loads
    measured = []
    for run in range(1, repeats + 1):
        seed = run_seed(1, problem.name, run)
        whole = _played(optimizer, optimizer.name, problem, budget, seed)
        reads_constraints = bool(whole.saw_constraints) and not optimizer.compiled
        bare = _bare(problem, _POOL if in_rows else size, reads_constraints)
        _played(bare, "A uniform sample", problem, 1, seed)  # loads what it calls
        alone = _played(bare, "A uniform sample", problem, whole.evaluations, seed)
        measured.append((whole.evaluations, alone.seconds, whole.seconds))
    evaluations, t1, t2 = (float(median(column)) for column in zip(*measured, strict=True))
    return evaluations, t1, t2, "compiled" if in_rows else f"Python, {size} a call"


def _bare(problem: Problem, size: int, reads_constraints: bool) -> Callable[[Task], None]:
    """An optimiser that does nothing but evaluate points that were drawn beforehand."""
    points = problem.sample(max(_POOL, size))
    calls = list(points) if size == 1 else [points[:size]]

    def evaluate(task: Task) -> None:
        call = task.evaluate if reads_constraints else task
        for x in cycle(calls):
            call(x)

    return evaluate


def _played(optimizer: Any, name: str, problem: Problem, budget: int, seed: int) -> Outcome:
    outcome = play(optimizer, problem, budget, seed)
    if outcome.status != "ok":
        raise EvorefError(f"{name} failed on {problem.name}:\n{outcome.message}")
    if not outcome.evaluations:
        raise EvorefError(f"{name} evaluated nothing on {problem.name}, so there is no T1.")
    return outcome
