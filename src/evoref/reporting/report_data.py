"""All that a report computes, once for all groups, before anything is drawn."""

from dataclasses import dataclass

import polars as pl

from evoref.analysis import protocols
from evoref.analysis.checks import findings
from evoref.analysis.comparison import Comparison
from evoref.analysis.curves import Curves
from evoref.analysis.measures import summarise
from evoref.analysis.rating import ratings

_PLOTTED_RUN = {"cec2006": "median", "cec2010": "best", None: "pointwise"}


@dataclass
class ReportData:
    tables: dict[str, pl.DataFrame]  # they become the CSV files of these names
    curves: Curves
    protocol: str | None
    official: bool  # the runs and budgets are the protocol's
    single_runs: bool
    success: str  # its definition, in words


def compute(comparison: Comparison, min_rd: float) -> ReportData:
    results, runs, single_runs = comparison.results, comparison.runs, comparison.single_runs
    protocol = protocols.protocol_of(results) if single_runs else None
    tables = {"checks": findings(results, runs)}
    if single_runs:
        tables["ratings"] = ratings(runs, min_rd)
        tables["measures"] = summarise(comparison.successes)
    curves = Curves(results, runs, _PLOTTED_RUN[protocol])
    if len(curves.table):
        tables["profiles"] = curves.overall()
        if protocol:
            tables["checkpoints"] = protocols.checkpoints(results, runs, protocol)
        if protocol == "cec2006":
            times = protocols.evaluations_to_success(comparison.successes)
            tables["evaluations_to_success"] = times
    if protocol == "cec2010":
        tables["cec2010_ranking"] = protocols.cec2010_ranking(runs)
    tables |= {"ranks": comparison.ranks, "pairs": comparison.pairs}
    if single_runs:
        tables["per_problem"] = comparison.per_problem
    official = protocol is not None and protocols.is_official(runs, protocol)
    return ReportData(tables, curves, protocol, official, single_runs, str(comparison.success))
