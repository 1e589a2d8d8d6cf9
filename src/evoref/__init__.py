"""evoref: a referee for single-objective optimisers.

The public names are imported on first use, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from evoref._version import __version__
from evoref.errors import BudgetExhausted, EvorefError

if TYPE_CHECKING:
    from evoref.analysis.checks import check
    from evoref.analysis.comparison import compare
    from evoref.analysis.measures import measures
    from evoref.analysis.rating import rate
    from evoref.auditing.ablation import ablate
    from evoref.auditing.audit import audit
    from evoref.core.problem import Problem
    from evoref.core.task import Task
    from evoref.formats.exporting import export
    from evoref.formats.loading import load
    from evoref.problems import problem
    from evoref.reporting import figures
    from evoref.reporting.report import report
    from evoref.results.tables import Results
    from evoref.studies.complexity import complexity
    from evoref.studies.merge import merge
    from evoref.studies.minimize import minimize
    from evoref.studies.profile import profile
    from evoref.studies.run import run

_HOMES = {
    "Problem": "core.problem",
    "Results": "results.tables",
    "Task": "core.task",
    "ablate": "auditing.ablation",
    "audit": "auditing.audit",
    "check": "analysis.checks",
    "compare": "analysis.comparison",
    "complexity": "studies.complexity",
    "export": "formats.exporting",
    "load": "formats.loading",
    "measures": "analysis.measures",
    "merge": "studies.merge",
    "minimize": "studies.minimize",
    "problem": "problems",
    "profile": "studies.profile",
    "rate": "analysis.rating",
    "report": "reporting.report",
    "run": "studies.run",
}
_MODULES = {"figures": "reporting.figures", "testing": "testing"}

__all__ = [
    "BudgetExhausted",
    "EvorefError",
    "Problem",
    "Results",
    "Task",
    "__version__",
    "ablate",
    "audit",
    "check",
    "compare",
    "complexity",
    "export",
    "figures",
    "load",
    "measures",
    "merge",
    "minimize",
    "problem",
    "profile",
    "rate",
    "report",
    "run",
]


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return import_module(f"evoref.{_MODULES[name]}")
    if name not in _HOMES:
        raise AttributeError(f"module 'evoref' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"evoref.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
