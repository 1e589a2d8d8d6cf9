"""An audit in words: for a terminal, and the pieces that its page shares."""

import textwrap
from typing import NamedTuple

from evoref.auditing.equivalence import MARGIN
from evoref.auditing.result import Audit
from evoref.names import printable, spell_value

EQUIVALENCE = (
    "The chance that a run has a lower error than one of the claimed reference, with its 90% "
    f"interval. It is equivalent if that lies within {0.5 - MARGIN:g} to {0.5 + MARGIN:g}."
)


class Row(NamedTuple):
    name: str
    claimed: str
    observed: str
    interval: str
    state: str  # agrees, departs or untested
    evidence: str


def headline(audit: Audit) -> str:
    claim, count = audit.claims, len(audit.findings)
    if audit.verdict == "deviates":
        found = f"{count} finding{'s' * (count != 1)}"
        return f"{audit.optimizer} deviates from {claim or 'good conduct'}: {found}"
    if audit.verdict == "conforms":
        return f"{audit.optimizer} conforms to {claim or 'good conduct'} in all that was tested"
    return f"The audit of {audit.optimizer}{f' as {claim}' if claim else ''} is inconclusive"


def summary(audit: Audit) -> list[str]:
    lines = list(audit.notes)
    if audit.behaves_as and audit.findings:
        lines.append(f'It behaves as "{audit.behaves_as}". If that is meant, claim it.')
    if audit.nearest_presets:
        differences = ", ".join(audit.preset_differences)
        first, *others = audit.nearest_presets
        lines.append(
            f"The nearest preset is {first}"
            + (
                f", which differs in {differences}."
                if differences
                else ", which fits what was seen."
            )
            + (f" As near: {', '.join(others)}." if others else "")
        )
    return lines


def parameters(audit: Audit) -> list[Row]:
    findings, rows = {finding.check: finding for finding in audit.findings}, []
    for name in dict.fromkeys([*audit.claimed, *audit.estimates]):
        claimed = spell_value(audit.claimed[name]) if name in audit.claimed else ""
        if seen := audit.estimates.get(name):
            wide = (
                seen.low is not None
                and seen.high is not None
                and f"{seen.low:.4g}" != f"{seen.high:.4g}"
            )
            interval = f"{seen.low:.4g} to {seen.high:.4g}" if wide else ""
            state = "departs" if name in findings else "agrees" if claimed else ""
            rows.append(Row(name, claimed, spell_value(seen.value), interval, state, seen.evidence))
        elif found := findings.get(name):
            rows.append(Row(name, claimed, str(found.observed), "", "departs", found.evidence))
        elif name in audit.untested:
            rows.append(Row(name, claimed, "", "", "untested", audit.untested[name]))
    return rows


def as_text(audit: Audit, width: int = 100) -> str:
    def wrapped(words: str, indent: int = 0) -> str:
        return textwrap.fill(
            words,
            width,
            initial_indent=" " * indent,
            subsequent_indent=" " * indent,
            break_on_hyphens=False,
        )

    lines = [wrapped(headline(audit) + "."), *map(wrapped, summary(audit))]
    if audit.findings:
        lines += ["", "Findings"]
        for f in audit.findings:
            lines.append(wrapped(f"{f.check}: expected {f.expected}, observed {f.observed}", 2))
            lines.append(wrapped(f.evidence, 6))
    if rows := parameters(audit):
        tested = [row[:5] for row in rows if row.state != "untested"]
        lines += ["", *_table([("Parameter", "claimed", "observed", "interval", ""), *tested])]
        if untested := [row.name for row in rows if row.state == "untested"]:
            lines.append(wrapped(f"Untested: {', '.join(untested)}", 2))
    if audit.equivalence:
        results = [
            (c.problem, f"{c.wins:.2f}", f"{c.low:.2f} to {c.high:.2f}", c.outcome)
            for c in audit.equivalence
        ]
        lines += ["", *_table([("Results", "chance", "interval", ""), *results])]
        lines.append(wrapped(EQUIVALENCE, 2))
    if audit.conduct:
        conduct = [(c.check, "fault" if c.fault else "ok", c.observed) for c in audit.conduct]
        lines += ["", *_table([("Conduct", "", ""), *conduct])]
    lines += ["", f"Seed {audit.seed}: {audit.runs:,} probes, {audit.evaluations:,} evaluations."]
    text = "\n".join(lines)
    return printable(text, "\n")


def _table(rows: list[tuple[str, ...]]) -> list[str]:
    rows = [rows[0], *((f"  {name}", *rest) for name, *rest in rows[1:])]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
