"""`profile`: the property tables of Kusakci and Can, for any problems."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import polars as pl

from evoref import algorithms, limits
from evoref.core.play import play
from evoref.core.problem import Problem
from evoref.core.state import Vector
from evoref.errors import EvorefError
from evoref.problems import properties
from evoref.studies.problems import Spec as ProblemSpec
from evoref.studies.problems import selected

_SCHEMA = pl.Schema(
    {
        "problem": pl.String,
        "n": pl.Int64,
        "type": pl.String,  # of the objective
        "separable": pl.Boolean,
        "modality": pl.String,  # from the catalogue: sampling cannot show it
        "rho": pl.Float64,  # the feasible share, from 0 to 1
        "li": pl.Int64,  # linear inequalities
        "ni": pl.Int64,  # nonlinear ones
        "le": pl.Int64,  # linear equalities
        "ne": pl.Int64,
        "active": pl.Int64,
        "active_at": pl.String,  # x_star, or the best point of a search
        "coupled": pl.Int64,  # constraints that are not separable
        "inequalities": pl.Int64,
        "equalities": pl.Int64,
        "noisy": pl.Boolean,
        "scalable": pl.Boolean,
        "samples": pl.Int64,  # behind rho
    }
)
_SIZES = ("low (n up to 4)", "medium (n from 5 to 9)", "high (n from 10)")
_TYPES = ("none", "only inequalities", "only equalities", "inequalities and equalities")

# For a good suite, from section 2.1 of the survey. It gives no thresholds, so these are evoref's.
_CONSTRAINTS = pl.col("inequalities") + pl.col("equalities")
_GUIDELINES = {
    "unimodal": pl.col("modality") == "unimodal",
    "multimodal": pl.col("modality") == "multimodal",
    "noisy": pl.col("noisy"),
    "scalable": pl.col("scalable"),
    "non-separable objective": ~pl.col("separable"),
    "many equalities (3 or more, one nonlinear)": (pl.col("equalities") >= 3) & (pl.col("ne") > 0),
    "sparse feasible set (under 0.1%)": pl.col("rho") < 0.001,
    "optimum on a constraint": pl.col("active") > 0,
    "optimum inside the constraints": (_CONSTRAINTS > 0) & (pl.col("active") == 0),
    "simple (1 or 2 constraints, up to 4 variables)": _CONSTRAINTS.is_between(1, 2)
    & (pl.col("n") <= 4),
}


@dataclass(frozen=True)
class Profile:
    problems: pl.DataFrame  # a row for each; what could not be found is null
    classes: pl.DataFrame  # the problems by size, and by type of constraint
    guidelines: pl.DataFrame  # which of the survey's guidelines the selection covers


def profile(
    problems: ProblemSpec | Iterable[ProblemSpec],
    *,
    samples: int = 1_000_000,
    timeout: float = 60.0,
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
) -> Profile:
    """Measure the properties of problems or suites, and check them against the guidelines.

    On each problem, sampling and the search for an optimum that is not given each stop after
    `timeout` seconds. `progress` may wrap the list of problems, as `tqdm` does.
    """
    samples = limits.whole_number("samples", samples, 1, limits.BUDGET)
    if not isinstance(timeout, Real) or not timeout > 0:
        raise EvorefError(f"timeout must be a positive number of seconds, not {timeout!r}.")
    rows = [_row(p, samples, float(timeout)) for p in progress(selected(problems))]
    table = pl.DataFrame(rows, _SCHEMA)
    return Profile(table, _classes(table), _coverage(table))


def _row(problem: Problem, samples: int, timeout: float) -> dict[str, object]:
    try:
        return _measured(problem, samples, timeout)
    except EvorefError:
        raise
    except Exception as error:
        raise EvorefError(
            f"{problem.name} raised {error!r} at a point of its box. Return NaN where a function "
            "is undefined."
        ) from error


def _measured(problem: Problem, samples: int, timeout: float) -> dict[str, object]:
    facts, n_ineq, n_eq = getattr(problem, "facts", None), problem.n_ineq, problem.n_eq
    separable = properties.separable(problem)
    row: dict[str, object] = {
        "problem": problem.name,
        "n": problem.dim,
        "separable": bool(separable[0]),
        "modality": facts.modality if facts else None,
        "rho": 1.0,
        "coupled": int((~separable[1:]).sum()),
        "inequalities": n_ineq,
        "equalities": n_eq,
        "noisy": problem.noise > 0,
        "scalable": facts.scalable if facts else None,
    }
    if kinds := properties.kinds(problem):
        linear = [kind in ("constant", "linear") for kind in kinds[1:]]
        li, le = sum(linear[:n_ineq]), sum(linear[n_ineq:])
        row |= {"type": kinds[0], "li": li, "ni": n_ineq - li, "le": le, "ne": n_eq - le}
    if n_ineq + n_eq:
        row["rho"], row["samples"] = properties.feasible_share(problem, samples, timeout)
    if not n_ineq:
        return row | {"active": n_eq}
    x = problem.x_star if problem.x_star is not None else _search(problem, timeout)
    if x is not None and (active := properties.active(problem, x)) is not None:
        row |= {"active": active, "active_at": "search" if problem.x_star is None else "x_star"}
    return row


def _search(problem: Problem, timeout: float) -> Vector | None:
    """The best point of εDE and εDEag; None if it is infeasible, or short of a known f*."""
    budget, sense = min(20_000 * problem.dim, 600_000), -1 if problem.maximize else 1
    problem = properties.variant(problem, noise=0.0) if problem.noise else problem
    found = []
    for name in ("ede", "edeag"):
        optimizer = algorithms.optimizer(name)
        optimizer.prepare()
        outcome = play(optimizer, problem, budget, 1, timeout=timeout / 2)
        if outcome.error:
            raise outcome.error
        if outcome.status == "ok" and outcome.violation == 0 and outcome.f is not None:
            found.append((sense * outcome.f, name, outcome.x))
    if not found:
        return None
    f, _, x = min(found)
    f_star = f if problem.f_star is None else sense * problem.f_star
    return x if f - f_star <= 1e-6 * max(1, abs(f_star)) else None


def _classes(table: pl.DataFrame) -> pl.DataFrame:
    n, has_g, has_h = pl.col("n"), pl.col("inequalities") > 0, pl.col("equalities") > 0
    places = {
        "size": (_SIZES, (n >= 5).cast(int) + (n >= 10).cast(int)),
        "constraints": (_TYPES, has_g.cast(int) + 2 * has_h.cast(int)),
    }
    rows = [
        (by, name, len(members), ", ".join(members))
        for by, (classes, place) in places.items()
        for k, name in enumerate(classes)
        if (members := table.filter(place == k)["problem"].to_list())
    ]
    return pl.DataFrame(rows, ["by", "class", "count", "problems"], orient="row")


def _coverage(problems: pl.DataFrame) -> pl.DataFrame:
    """A guideline is `covered` by one problem or more, and `unknown` if one may yet meet it."""
    rows = []
    for guideline, test in _GUIDELINES.items():
        meeting = problems.filter(test)["problem"].to_list()
        undecided = problems.select(test.is_null().sum()).item()
        status = "covered" if meeting else "unknown" if undecided else "lacking"
        rows.append((guideline, status, len(meeting), undecided, ", ".join(meeting)))
    columns = ["guideline", "status", "count", "undecided", "problems"]
    return pl.DataFrame(rows, columns, orient="row")
