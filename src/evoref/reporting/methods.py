"""The methods text, with all that Ravber et al. ask a comparison to state, and its BibTeX."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import polars as pl

from evoref._version import __version__
from evoref.analysis.comparison import Comparison
from evoref.analysis.ordering import CELL, distinct
from evoref.names import spell_value
from evoref.reporting import latex
from evoref.reporting.formatting import span
from evoref.words import count, listed

_SUITES = {"ravber2025": "ravber2025", "cec2006": "liang2006", "cec2010": "mallipeddi2010"}
_ALGORITHMS = {
    "abc": "karaboga2005",
    "cmaes": "hansen2016",
    "de": "storn1997",
    "ede": "takahama2006",
    "edeag": "takahama2010",
    "gwo": "mirjalili2014",
    "lshade": "tanabe2014",
    "pso": "shi1998",
}
_TESTS = {
    "friedman": "the Friedman test and pairwise z tests of the mean ranks",
    "sign": "a sign test where there were two",
}
_TABLE_3 = ("abc", "cmaes", "de", "ga", "gwo", "pso")  # of Ravber et al.


class Cite(NamedTuple):
    key: str


Words = Iterator[str | Cite]  # a paragraph or part of one, to be joined with nothing between


class Methods:
    """Paragraphs on the experiment, on the statistics and on each optimiser."""

    def __init__(self, comparison: Comparison, min_rd: float, infeasible: str) -> None:
        manifest = comparison.results.manifest
        described = manifest.get("optimizers", {})
        labels = distinct(comparison.runs, "optimizer")
        known = {label: described[label] for label in labels if label in described}
        paragraphs = [
            [*_problems(comparison.runs), *_runs(comparison), *_seeds_and_software(manifest)],
            [*_statistics(comparison, min_rd, infeasible)],
            [*_remarks(known, [label for label in labels if label not in known])],
        ]
        self.opening = [paragraph for paragraph in paragraphs if paragraph]
        self.optimizers = [[*_optimizer(label, d)] for label, d in known.items()]

    @staticmethod
    def plain(paragraph: list[str | Cite]) -> str:
        return "".join(w if isinstance(w, str) else f" ({_sources()[w.key][0]})" for w in paragraph)

    def latex(self) -> str:
        return "".join(
            "".join(latex.escape(w) if isinstance(w, str) else f"~\\cite{{{w.key}}}" for w in words)
            + "\n\n"
            for words in self.opening + self.optimizers
        )

    def bibtex(self) -> str:
        words = [w for paragraph in self.opening + self.optimizers for w in paragraph]
        keys = dict.fromkeys(w.key for w in words if isinstance(w, Cite))
        return "\n\n".join(_sources()[key][1] for key in keys) + "\n"


@cache
def _sources() -> dict[str, tuple[str, str]]:
    """For each key, how the work is cited in plain text, and its entry."""
    bibliography = files(__package__).joinpath("references.bib").read_text("utf-8")
    entries = re.findall(r"^% ([^\n]+)\n(@\w+\{(\w+),.*?^\})", bibliography, re.M | re.S)
    return {key: (label, entry) for label, entry, key in entries}


def _problems(runs: pl.DataFrame) -> Words:
    problems = runs.unique("problem", maintain_order=True)
    names = problems["problem"]
    yield f"We compared {count(runs['optimizer'].n_unique(), 'optimiser')} on "
    yield count(len(names), "problem")
    if problems["dim"].is_not_null().all():
        yield f" of dimension {span(problems['dim'])}"
    suites: dict[str, list[str]] = {}
    for name in names:
        suite, _, member = name.partition("/")
        known = bool(member) and suite in _SUITES
        suites.setdefault(suite if known else "", []).append(member if known else name)
    for i, (suite, members) in enumerate(suites.items()):
        yield f"{'; ' if i else ': '}{listed(members, 100)}"
        if suite:
            yield from (f" of the suite {suite}", Cite(_SUITES[suite]))
    yield "."


def _runs(comparison: Comparison) -> Words:
    runs, study = comparison.runs, comparison.results.manifest.get("study", {})
    if comparison.single_runs:
        sizes = span(runs.group_by(CELL).len()["len"])
        yield f" Each optimiser made {sizes} {'run' if sizes == '1' else 'runs'} on each problem."
    else:
        yield " The data hold one summary value for each optimiser and problem."
    if runs["budget"].is_not_null().all():
        yield f" A run ended after {span(runs['budget'])} evaluations"
        yield ", or when the optimiser stopped"
        if study.get("stop_at") is not None:
            yield f", or at an error of {study['stop_at']:g}"
        if study.get("timeout"):
            yield f", or after {study['timeout']:g} seconds"
        yield "."
    else:
        yield " [The data do not give the stopping rule: state it here.]"


def _seeds_and_software(manifest: dict[str, Any]) -> Words:
    study = manifest.get("study", {})
    if study.get("seed") is None:
        yield " [The data do not say how the runs were seeded: state it here.]"
        return
    outside = "could" if study.get("outside") == "accept" else "could not"
    yield (
        " evoref counted the evaluations and took the best point evaluated as the result; a point "
        f"outside the box was charged and {outside} be the result. Each run's seed was derived "
        f"from the study seed {study['seed']}, the problem's name and the run number, and was the "
        "same for every optimiser."
    )
    setups = [manifest.get("versions"), *manifest.get("earlier_versions", ())]
    for versions in filter(None, setups):
        words = ", ".join(f"{name} {version}" for name, version in versions.items())
        yield f" {'Some' if len(setups) > 1 else 'The'} runs used {words}."


def _statistics(comparison: Comparison, min_rd: float, infeasible: str) -> Words:
    groups = comparison.groups.values()
    second = "ordered by violation" if infeasible == "violation" else "all equal"
    yield (
        f"Results were analysed with evoref {__version__}. Feasible results were ordered by "
        f"objective value, and drew if they differed by less than {span(comparison.runs['draw'])}. "
        f"Infeasible results came next, {second}, and runs without a result last; no failed run "
        "was dropped."
    )
    if len(groups) > 1:
        yield f" Each of the {len(groups)} groups was compared on its own."
    single_runs = comparison.single_runs
    tests = {group.test for group in groups}
    if tests & set(_TESTS):
        value = "median run" if single_runs else "reported value"
        yield f" Optimisers were ranked by their {value} on each problem that all of them ran"
        used = [words for test, words in _TESTS.items() if test in tests]
        yield f", and compared by {', or '.join(used)}"
        yield from (Cite("demsar2006"), ".")
    if single_runs:
        yield " On each problem, runs were compared by two-sided Mann–Whitney tests, with the "
        yield from ("A measure as the effect size", Cite("vargha2000"), ".")
        scope = "each problem" if next(iter(groups)).family == "problem" else "all problems"
        yield f" The tests of a control against its rivals on {scope} formed one family."
        if not all(group.control_given for group in groups):
            yield " Where the best ranked was the control, the correction counted all pairs."
    yield from (" Each family of tests was corrected by Holm's method", Cite("holm1979"))
    yield f" at a level of {next(iter(groups)).alpha:g}."
    if not single_runs:
        return
    yield from (" Ratings follow CRS4EAs", Cite("vecek2014"))
    yield f", with one Glicko-2 period, a rating deviation (RD) of at least {min_rd:g} and "
    yield "intervals of ±2 RD."


def _remarks(known: dict[str, dict[str, Any]], unknown: list[str]) -> Words:
    ours = [d for d in known.values() if d.get("kind") in ("reference", "preset", "framework")]
    if any(d.get("algorithm") in _TABLE_3 for d in ours):
        yield "Parameters left at their defaults follow Table 3 of the framework study"
        yield from (Cite("ravber2025"), ", where it gives them, and are untuned. ")
    if any(d["kind"] == "preset" for d in ours):
        yield "Presets are evoref's own code with another implementation's options; they are not "
        yield "the frameworks themselves. "
    if unknown:
        yield (
            f"[The data do not describe {listed(unknown)}. For each, state the exact variant, its "
            "source and version, all parameters, any deviations and the random generator.]"
        )


def _optimizer(label: str, described: dict[str, Any]) -> Words:
    name = described.get("name", label)
    yield label if name == label else f"{label} ({name})"
    yield f": {described.get('title', '').rstrip('.')}"
    if key := _ALGORITHMS.get(described.get("algorithm", "")):
        yield Cite(key)
    yield "."
    parameters = described.get("parameters", {})
    details = {
        "Source": described.get("source"),
        "Version": described.get("version"),
        "Parameters": ", ".join(f"{key}={spell_value(value)}" for key, value in parameters.items()),
        "Deviations": " ".join(described.get("departures", ())),
        "Notes": " ".join(described.get("notes", ())),
        "Random numbers": described.get("generator"),
    }
    yield from (f" {what}: {words.rstrip('.')}." for what, words in details.items() if words)
    if described.get("kind") in ("function", "command"):
        yield " [State its variant, its parameters and any deviations here.]"
