"""What a manifest says about a study."""

import platform
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from importlib import metadata
from typing import Any

from evoref import catalogue
from evoref._version import __version__
from evoref.results.schema import DRAW
from evoref.results.store import Manifest
from evoref.results.writing import plain
from evoref.studies import typical
from evoref.studies.plan import Case, Plan
from evoref.studies.storing.changes import ABOUT, TERMS
from evoref.studies.usercode.fingerprint import Fingerprint

_STUDY = (*ABOUT, "runs", *TERMS, "timeout")
_DEFINITION = "lower upper maximize vectorized discrete tolerance noise f_star"
_SEEDS = "each run's seed follows from the study's seed, the problem's name and the run number"


def of(plan: Plan) -> Manifest:
    """The manifest of a `Plan`, as JSON gives it back. The problems' samples are yet to come."""
    entries, cases = plan.entries, plan.cases
    manifest = {
        "study": {key: getattr(plan.study, key) for key in _STUDY},
        "optimizers": {entry.label: asdict(entry.describe()) for entry in entries},
        "groups": {entry.label: entry.group for entry in entries},
        "skipped": plan.skipped,
        "problems": [_row(case) for case in cases],
        "seeds": _SEEDS,
        "fingerprints": {
            "optimizers": {e.label: e.fingerprint.parts for e in entries if e.fingerprint},
            "problems": {case.problem.name: _definition(case) for case in cases},
        },
        "versions": _versions(),
    }
    return plain(manifest)


def set_sample(row: dict[str, Any], samples: Mapping[str, typical.Sample]) -> None:
    """Results draw within 1e-8, or that share of a user's typical value if it is below 1."""
    sample = samples.get(row["problem"]) or typical.of_built_in(row["problem"])
    row["typical"] = sample.typical
    if row["draw"] is None:
        row["draw"] = DRAW * min(sample.magnitude or 1.0, 1.0)


def _row(case: Case) -> dict[str, Any]:
    problem = case.problem
    declared = None if problem.f_star is None else "declared"
    return {
        "problem": problem.name,
        "dim": problem.dim,
        "maximize": problem.maximize,
        "f_star": problem.f_star,
        "budget": case.budget,
        "n_constraints": problem.n_ineq + problem.n_eq,
        "draw": DRAW if case.facts else None,
        "typical": None,
        "f_star_status": case.facts.f_star_status if case.facts else declared,
    }


def _definition(case: Case) -> dict[str, str]:
    problem = case.problem
    if case.facts:
        revision = catalogue.suites()[case.facts.suite].revision
        by_ioh = type(problem.objective).__module__.startswith("ioh.")
        outside = {"the ioh package": metadata.version("ioh")} if by_ioh else {}
        return {"evoref's definition": f"revision {revision}", **outside}
    own = {key: Fingerprint(getattr(problem, key)).digest for key in _DEFINITION.split()}
    assert case.fingerprint
    return own | case.fingerprint.parts | {"its code": case.fingerprint.digest}


@cache
def _versions() -> dict[str, str]:
    from llvmlite import binding

    return {
        "evoref": __version__,
        "python": platform.python_version(),
        **{name: metadata.version(name) for name in ("numpy", "numba", "scipy", "polars")},
        "platform": platform.platform(),
        "cpu": binding.get_host_cpu_name(),
    }
