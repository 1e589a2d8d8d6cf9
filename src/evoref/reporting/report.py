"""`report`: one offline page, with the figures, tables and text of a paper beside it."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from evoref.analysis.checks import CHECKS, doubts
from evoref.analysis.comparison import Comparison, compare
from evoref.analysis.measures import TOLERANCE, Target
from evoref.analysis.ordering import distinct
from evoref.analysis.rating import MIN_RD
from evoref.paths import expanded
from evoref.reporting import style, tables
from evoref.reporting.files import write_files
from evoref.reporting.methods import Methods
from evoref.reporting.pieces import Section
from evoref.reporting.report_data import compute
from evoref.reporting.supplement import supplement
from evoref.results.cells import csv_text
from evoref.results.tables import Results
from evoref.words import count, listed

PAGE = "report.html"


def report(
    results: Results,
    out: str | PathLike[str],
    *,
    control: str | None = None,
    alpha: float = 0.05,
    family: str = "all",
    min_rd: float = MIN_RD,
    infeasible: str = "violation",
    tolerance: float = TOLERANCE,
    relative: bool = False,
    target: Target = None,
) -> Path:
    """Write `out/report.html` and the files beside it, and return the page's path.

    The options are those of `compare`, `rate` and `measures`. An earlier report in `out` is
    replaced, but never a file that evoref did not write or that was edited since.
    """
    comparison = compare(
        results,
        control=control,
        alpha=alpha,
        family=family,
        infeasible=infeasible,
        tolerance=tolerance,
        relative=relative,
        target=target,
    )
    data = compute(comparison, min_rd)
    # Only now, so that Matplotlib and the traces are not in memory together.
    from evoref.reporting.sections import GroupSections

    groups: list[dict[str, Any]] = [
        {
            "name": name,
            "id": prefix + "group",
            "winner": group.winner,
            "verdict": comparison.verdicts[name],
            "doubts": doubts(data.tables["checks"].filter(group=name)),
            "styles": style.styles(group.optimizers),
            "sections": GroupSections(data, name, group).build(prefix),
        }
        for (name, group), prefix in zip(
            comparison.groups.items(), _prefixes(list(comparison.groups)), strict=True
        )
    ]
    methods = Methods(comparison, min_rd, infeasible)
    problems = tables.problems(comparison.runs)
    sections = [("", Section("", "", [problems]))]
    sections += [(group["name"], section) for group in groups for section in group["sections"]]
    csv = {f"tables/{name}.csv": csv_text(table) for name, table in data.tables.items()}
    page = style.render(
        "report.html",
        **_overview(comparison),
        groups=groups,
        checks=_checks(data.tables["checks"]),
        data=data,
        methods=methods,
        problems=problems,
        csv_files=list(csv),
    )
    texts = csv | {
        "methods.tex": methods.latex(),
        "references.bib": methods.bibtex(),
        "supplement.tex": supplement(sections),
        PAGE: page,
    }
    files = {piece.path: piece.content for _, section in sections for piece in section.pieces}
    files |= {name: words.encode() for name, words in texts.items()}
    folder = expanded(out)
    write_files(folder, files, "report")
    return folder / PAGE


def _overview(comparison: Comparison) -> dict[str, Any]:
    """What the top of the page says of the study."""
    runs, manifest = comparison.runs, comparison.results.manifest
    study, described = manifest.get("study", {}), manifest.get("optimizers", {})
    labels = distinct(runs, "optimizer")
    size = f"{count(len(labels), 'optimiser')} on {count(runs['problem'].n_unique(), 'problem')}"
    planned = [*described, *comparison.results.problems["problem"]]
    played = {*labels, *runs["problem"].unique()}
    facts = [count(len(runs), "run")] if comparison.single_runs else []
    if (budgets := runs["budget"].unique()).is_not_null().all() and len(budgets) == 1:
        facts.append(f"{count(budgets[0], 'evaluation')} a run")
    return {
        "title": study.get("title") or f"A comparison of {size}",
        "facts": [size, *facts] if study.get("title") else facts,
        "description": study.get("description") or "",
        "presets": listed(x for x in labels if described.get(x, {}).get("kind") == "preset"),
        "notes": manifest.get("notes", []),
        "absent": listed(name for name in planned if name not in played),
        "skipped": manifest.get("skipped", {}),
    }


def _checks(found: pl.DataFrame) -> list[dict[str, Any]]:
    return [
        {
            "severity": severity,
            **CHECKS[name]._asdict(),
            "who": listed(distinct(cells, "optimizer")),
            "where": count(cells["problem"].n_unique(), "problem"),
            "cells": cells.select("optimizer", "problem", "runs", "detail").rows(),
        }
        for (name, severity), cells in found.group_by("check", "severity", maintain_order=True)
    ]


def _prefixes(groups: list[str]) -> list[str]:
    """A start of file names for each group: safe anywhere, and unlike every other."""
    if len(groups) == 1:
        return [""]
    slugs = ["-".join(re.findall("[a-z0-9]+", name.lower()))[:40] for name in groups]
    if all(slugs) and len(set(slugs)) == len(slugs):
        return [f"{slug}_" for slug in slugs]
    return [f"{i}-{slug}_" for i, slug in enumerate(slugs, 1)]
