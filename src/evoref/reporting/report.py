"""`report`: one offline page, with the figures, tables and text of a paper beside it."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from evoref.analysis import protocols
from evoref.analysis.checks import CHECKS, findings
from evoref.analysis.comparison import Comparison, compare
from evoref.analysis.curves import Curves
from evoref.analysis.measures import TOLERANCE, Target, summarise
from evoref.analysis.rating import MIN_RD, ratings
from evoref.analysis.words import count, listed
from evoref.reporting import latex, style, tables
from evoref.reporting.content import Piece
from evoref.reporting.files import write_files
from evoref.reporting.methods import Methods
from evoref.reporting.sections import Analysis, GroupPages
from evoref.results.cells import csv_text
from evoref.results.tables import Results

PAGE = "report.html"
_PLOTTED_RUN = {"cec2006": "median", "cec2010": "best", None: "pointwise"}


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
    analysis = _analyse(comparison, min_rd, _success(tolerance, relative, target))
    groups: list[dict[str, Any]] = [
        {
            "name": name,
            "id": prefix + "group",
            "winner": group.winner,
            "verdict": comparison.verdicts[name],
            "doubts": _doubts(analysis.tables["checks"].filter(group=name)),
            "styles": style.styles(group.optimizers),
            "sections": GroupPages(analysis, name, group, prefix).sections(),
        }
        for (name, group), prefix in zip(
            comparison.groups.items(), _prefixes(list(comparison.groups)), strict=True
        )
    ]
    methods = Methods(comparison, min_rd, infeasible)
    problems = tables.problems(comparison.runs)
    pieces: list[tuple[str, Piece]] = [("", problems)]
    pieces += [(g["name"], piece) for g in groups for s in g["sections"] for piece in s.pieces]
    csv = {f"tables/{name}.csv": csv_text(table) for name, table in analysis.tables.items()}
    page = style.render(
        "report.html",
        **_overview(comparison),
        groups=groups,
        checks=_checks(analysis.tables["checks"]),
        analysis=analysis,
        methods=methods,
        problems=problems,
        csv_files=list(csv),
    )
    texts = csv | {
        "methods.tex": methods.latex(),
        "references.bib": methods.bibtex(),
        "supplement.tex": _supplement(pieces),
        PAGE: page,
    }
    files = {piece.path: piece.content for _, piece in pieces}
    files |= {name: words.encode() for name, words in texts.items()}
    folder = Path(out).expanduser()
    write_files(folder, files, "report")
    return folder / PAGE


def _analyse(comparison: Comparison, min_rd: float, success: str) -> Analysis:
    results, runs = comparison.results, comparison.runs
    single_runs = not results.manifest.get("summary")
    protocol = protocols.protocol_of(results) if single_runs else None
    frames = {
        "checks": findings(results, runs),
        "ratings": ratings(runs, min_rd),
        "ranks": comparison.ranks,
        "pairs": comparison.pairs,
    }
    if single_runs:
        frames["per_problem"] = comparison.per_problem
        frames["measures"] = summarise(comparison.successes)
    curves = Curves(results, runs, _PLOTTED_RUN[protocol])
    if len(curves.table):
        frames["profiles"] = curves.overall()
        if protocol:
            frames["checkpoints"] = protocols.checkpoints(results, runs, protocol)
        if protocol == "cec2006":
            frames["evaluations_to_success"] = protocols.evaluations_to_success(
                comparison.successes
            )
    if protocol == "cec2010":
        frames["cec2010_ranking"] = protocols.cec2010_ranking(runs)
    official = protocol is not None and protocols.is_official(runs, protocol)
    return Analysis(frames, curves, protocol, official, single_runs, success)


def _success(tolerance: float, relative: bool, target: Target) -> str:
    goal = "the optimum" if target is None else "the chosen target"
    if target is not None and not isinstance(target, Mapping):
        goal = f"the target {target}"
    kind = "a relative" if relative else "an"
    return (
        f"A run succeeds if it is feasible, with {kind} error of at most {tolerance} from {goal}."
    )


def _overview(comparison: Comparison) -> dict[str, Any]:
    runs, manifest = comparison.runs, comparison.results.manifest
    study, described = manifest.get("study", {}), manifest.get("optimizers", {})
    labels = runs["optimizer"].unique(maintain_order=True)
    size = f"{count(len(labels), 'optimiser')} on {count(runs['problem'].n_unique(), 'problem')}"
    facts = [] if manifest.get("summary") else [count(len(runs), "run")]
    if (budgets := runs["budget"].unique()).is_not_null().all() and len(budgets) == 1:
        facts.append(f"{count(budgets[0], 'evaluation')} a run")
    return {
        "title": study.get("title") or f"A comparison of {size}",
        "facts": [size] * bool(study.get("title")) + facts,
        "description": study.get("description") or "",
        "presets": listed(x for x in labels if described.get(x, {}).get("kind") == "preset"),
        "notes": manifest.get("notes", []),
    }


def _doubts(found: pl.DataFrame) -> list[str]:
    return [
        f"{CHECKS[name].title.lower()} ({listed(cells['optimizer'].unique(maintain_order=True), 3)})"
        for (name,), cells in found.remove(severity="note").group_by("check", maintain_order=True)
    ]


def _checks(found: pl.DataFrame) -> list[dict[str, Any]]:
    return [
        {
            "severity": severity,
            **CHECKS[name]._asdict(),
            "who": listed(cells["optimizer"].unique(maintain_order=True)),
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


def _supplement(pieces: list[tuple[str, Piece]]) -> str:
    """A document that holds the methods and every figure and table."""
    lines = [
        r"% Compile with: pdflatex supplement; bibtex supplement; then pdflatex twice more",
        r"\documentclass{article}",
        r"\usepackage[a4paper,margin=15mm]{geometry}",
        r"\usepackage{booktabs,graphicx,longtable}",
        r"\newcommand{\fit}[1]{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}",
        r"\begin{document}\raggedright",
        r"\section*{Methods}\input{methods}",
    ]
    for group, piece in pieces:
        title = latex.escape(f"{group}: {piece.title}" if group else piece.title)
        heading = f"\\subsection*{{{title}}}\n{latex.escape(piece.caption)}\\par\\medskip"
        if piece.content.startswith(rb"\begin{longtable}"):
            lines.append(f"{heading}\n{{\\tiny\\tabcolsep=3pt\\input{{{piece.path}}}}}")
            continue
        body = f"\\fit{{\\small\\input{{{piece.path}}}}}"
        if piece.kind == "picture":
            size = r"width=\linewidth,height=.88\textheight,keepaspectratio"
            body = f"\\includegraphics[{size}]{{{piece.path}}}"
        lines.append(
            f"\\par\\bigskip\\begin{{minipage}}{{\\linewidth}}{heading}\n{body}\\end{{minipage}}"
        )
    lines.append(r"\bibliographystyle{plain}\bibliography{references}")
    return "\n".join([*lines, r"\end{document}", ""])
