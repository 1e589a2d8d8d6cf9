"""`evoref compare`."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from evoref.cli.options import Alpha, Control, Family, Infeasible, Relative, Target, Tolerance
from evoref.cli.output import Format, FormatOption, show
from evoref.cli.sources import by_problem, reads_sources
from evoref.names import printable

if TYPE_CHECKING:
    from evoref.analysis.comparison import Comparison
    from evoref.results.tables import Results


class Table(StrEnum):
    ranks = "ranks"
    pairs = "pairs"
    per_problem = "per-problem"
    tally = "tally"
    ert = "ert"
    profiles = "profiles"
    checks = "checks"


_TITLES = {
    "ranks": "Mean ranks (1 is best)",
    "pairs": "Pairs over all problems (+: a is significantly better)",
    "tally": "Tests on each problem: how often a is better than, equal to or worse than b",
}


@reads_sources
def command(
    results: "Results",
    control: Control = None,
    alpha: Alpha = 0.05,
    family: Family = "all",
    table: Annotated[Table | None, typer.Option(help="Print only this table.")] = None,
    infeasible: Infeasible = "violation",
    tolerance: Tolerance = 1e-4,
    relative: Relative = False,
    target: Target = None,
    format: FormatOption = Format.table,
) -> None:
    """Say who is better and how sure that is, by rank tests. As CSV it prints the ranks."""
    from evoref.analysis.checks import doubts, findings
    from evoref.analysis.comparison import compare

    comparison = compare(
        results,
        control=control,
        alpha=alpha,
        family=family,
        infeasible=infeasible,
        tolerance=tolerance,
        relative=relative,
        target=by_problem("--target", target or []),
    )
    found = findings(results, comparison.runs)
    if table == Table.checks:
        show(found, format)
        return
    for title, who in doubts(found):
        print(f"Warning: {title}: {printable(who)}. See --table checks.", file=sys.stderr)
    if table or format == Format.csv:
        show(getattr(comparison, (table or Table.ranks).name), format)
    elif format == Format.json:
        _show_json(comparison)
    else:
        _show_all(comparison, format)


def _show_all(comparison: "Comparison", format: Format) -> None:
    import textwrap

    comment = "% " if format == Format.latex else ""
    for verdict in str(comparison).splitlines():
        print(textwrap.indent(textwrap.fill(printable(verdict), 98), comment), end="\n\n")
    for name, title in _TITLES.items():
        if name == "tally" and not comparison.single_runs:
            print(f"{comment}There are no tests on each problem: they need single runs.")
        elif len(table := getattr(comparison, name)):
            print(comment + title)
            show(table, format)
            print()


def _show_json(comparison: "Comparison") -> None:
    import json

    values = ["winner", "friedman_p", "critical_difference", "control"]
    tables = ["ranks", "pairs"]
    if comparison.single_runs:
        tables += ["per_problem", "tally"]
    document = {name: getattr(comparison, name) for name in values}
    document |= {name: getattr(comparison, name).to_dicts() for name in tables}
    print(json.dumps({"verdict": str(comparison), **document}))
