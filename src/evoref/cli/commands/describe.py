"""`evoref describe`."""

import json
import sys
import textwrap
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evoref.errors import EvorefError
from evoref.names import parse, printable, spell_value

if TYPE_CHECKING:
    from evoref.catalogue.facts import Facts
    from evoref.core.optimizer import Description


def command(
    name: Annotated[str, typer.Argument(help="An optimiser, a problem, a suite or a study.")],
    as_json: Annotated[bool, typer.Option("--json", help="For programs to read.")] = False,
) -> None:
    """Show an optimiser's source, parameters and departures, or what is known of a problem."""
    from evoref import catalogue
    from evoref.studies.builtin import titles

    try:
        problems = catalogue.expand(name)
    except EvorefError:
        if name.partition("/")[0].partition("(")[0].lower() in catalogue.suites():
            raise
        problems = []
    if problems:
        fields = _problem(problems[0]) if len(problems) == 1 else _suite(name, problems)
        if name in titles():
            fields["study"] = f"`evoref run {name}`: {titles()[name]}"
    elif name in titles():
        fields = {"name": name, "kind": "study", "title": titles()[name]}
    else:
        from evoref.studies.optimizers import resolve

        with redirect_stdout(sys.stderr):  # what the user's file prints is no part of the answer
            description = resolve(name).describe()
        fields = asdict(description) if as_json else _optimizer(description)
    print(json.dumps(fields, indent=2, ensure_ascii=False) if as_json else _as_text(fields))


def _optimizer(description: "Description") -> dict[str, Any]:
    from evoref import algorithms

    known = {}
    if description.kind in ("reference", "preset"):
        known = algorithms.algorithm(description.algorithm).parameters
    settings = {k: f"{k}={spell_value(v)}" for k, v in description.parameters.items()}
    width = max(map(len, settings.values()), default=0)
    lines = [
        f"{setting:{width}}  {known[key].meaning}: {known[key].allowed()}"
        if key in known
        else setting
        for key, setting in settings.items()
    ]
    idle = [f"{key} is used only with other options" for key in known if key not in settings]
    fields = asdict(description) | {"parameters": lines + idle}
    return {k: v for k, v in fields.items() if k not in ("code", "algorithm")}


def _problem(facts: "Facts") -> dict[str, Any]:
    ranges = list(zip(facts.lower, facts.upper, strict=True))
    sides = [f"[{low:g}, {high:g}]" for low, high in ranges]
    return {
        "name": facts.name,
        "title": facts.title,
        "source": facts.source,
        "dim": facts.dim,
        "box": f"{sides[0]}^{facts.dim}" if len(set(ranges)) == 1 else " x ".join(sides),
        "discrete": ", ".join(f"x[{j}] ({len(v)} values)" for j, v in facts.discrete.items()),
        "inequalities": facts.n_ineq,
        "equalities": facts.n_eq,
        "goal": "maximise" if facts.maximize else "minimise",
        "f_star": facts.f_star,
        "f_star_status": facts.f_star_status,
        "type": facts.kind,
        "modality": facts.modality,
        "separable": facts.separable,
        "parameters": [f"{key}={spell_value(value)}" for key, value in facts.parameters.items()],
        "aliases": ", ".join(facts.aliases),
    }


def _suite(name: str, problems: list["Facts"]) -> dict[str, Any]:
    from evoref import catalogue

    suite = catalogue.suites()[problems[0].suite]
    return {
        "name": parse(name).base,
        "kind": "suite",
        "title": suite.title,
        "parameters": ", ".join(suite.parameters),
        "problems": [f"{facts.name}: {facts.title}" for facts in problems],
    }


def _as_text(fields: dict[str, Any]) -> str:
    shown = {key: value for key, value in fields.items() if value not in (None, "", [], ())}
    width, lines = max(map(len, shown)) + 2, []
    wrapper = textwrap.TextWrapper(120, subsequent_indent=" " * (width + 4), break_on_hyphens=False)
    for key, value in shown.items():
        for n, item in enumerate(value if isinstance(value, list | tuple) else [value]):
            wrapper.initial_indent = ("" if n else key).ljust(width)
            lines.append(wrapper.fill(printable(str(item))))
    return "\n".join(lines)
