"""`run`: play a study."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from evoref.results.tables import Results
from evoref.studies import settings
from evoref.studies.optimizers import Spec
from evoref.studies.plan import Plan
from evoref.studies.problems import Spec as ProblemSpec
from evoref.studies.session import Session


def run(
    optimizers: Spec | PathLike[str] | Iterable[Any] | Mapping[str, Any] | None = None,
    problems: ProblemSpec | Iterable[ProblemSpec] | None = None,
    *,
    runs: int | None = None,
    budget: int | None = None,
    budget_per_dim: int | None = None,
    seed: int | None = None,
    out: str | PathLike[str] | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    scheduler: Any = None,
    outside: str | None = None,
    stop_at: float | None = None,
    study: str | PathLike[str] | None = None,
    only: str | Iterable[str] | None = None,
    replace: str | Iterable[str] | None = None,
    retry_failed: bool | None = None,
    shard: str | tuple[int, int] | None = None,
    progress: bool | None = None,
) -> Results:
    """Run every optimiser on every problem, and return the results.

    Args:
        optimizers: Names such as "de(f=0.7)" or functions of a task: one, a list, or a dict by
            label. An entry may be a dict with `use`, `label` and `group`. It may instead be a study
            file or the name of a built-in study.
        problems: Suites, names such as "cec2006/g06", or `Problem`s. They replace a study's.
        runs: Of each optimiser on each problem. 25 by default.
        budget: The evaluations of a run. Or give `budget_per_dim`.
        seed: Every run's seed follows from it. 1 by default.
        out: The results folder. If it has runs, the study resumes. Without it nothing is written.
        jobs: Worker processes, one a core by default. With 1 and no timeout, this process plays.
        timeout: The seconds after which a run is stopped.
        scheduler: A Dask scheduler's address, or a `Client`.
        outside: "accept" lets a point outside the box be the result.
        stop_at: A run ends once it has a feasible point within this of f*.
        study: A study file or a built-in study, to which `optimizers` are added.
        only: Play only these labels or groups.
        replace: Discard the stored runs of these labels or problems, or "all", and play them anew.
        retry_failed: Play the stored runs that failed again.
        shard: "I/N" plays the I-th of N shares of the runs. `merge` joins their folders.
        progress: False keeps stderr quiet.
    """
    given = dict(locals())
    if given.pop("study") is None and settings.is_study(optimizers):
        study = given.pop("optimizers")
    plan = Plan(settings.study(study, given))
    session = Session(plan, isolate=False)
    try:
        return session.run()
    except KeyboardInterrupt as interrupt:
        if plan.study.out:
            again = "again without replace" if session.has_replaced else "again"
            interrupt.add_note(f"Finished runs are in {plan.study.out}. Call it {again} to resume.")
        raise
