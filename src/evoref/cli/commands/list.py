"""`evoref list`."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, Any

import typer

from evoref.cli.output import Format, FormatOption, show

Row = dict[str, Any]


class Kind(StrEnum):
    problems = "problems"
    optimizers = "optimizers"
    studies = "studies"


def command(
    kind: Annotated[Kind, typer.Argument(case_sensitive=False)],
    containing: Annotated[str, typer.Argument(help="Only names that contain this.")] = "",
    format: FormatOption = Format.table,
) -> None:
    """List the built-in problems, optimizers or studies."""
    import polars as pl

    rows = {Kind.problems: _problems, Kind.optimizers: _optimizers, Kind.studies: _studies}[kind]()
    table = pl.DataFrame(list(rows), infer_schema_length=None)
    show(table.filter(pl.col("name").str.contains(containing.lower(), literal=True)), format)


def _problems() -> Iterator[Row]:
    from evoref import catalogue

    for suite in catalogue.suites():
        for facts in catalogue.expand(suite):
            yield {
                "name": facts.name,
                "dim": facts.dim,
                "constraints": facts.n_ineq + facts.n_eq,
                "f_star": facts.f_star,
                "title": facts.title,
            }


def _optimizers() -> Iterator[Row]:
    from evoref import algorithms, frameworks
    from evoref.algorithms.presets import presets

    for name in algorithms.references():
        about = algorithms.algorithm(name).title
        yield {"name": name, "kind": "reference", "ready": "yes", "about": about}
    for name, preset in presets().items():
        about = f"imitates {preset.framework}, {preset.version}"
        yield {"name": name, "kind": "preset", "ready": "yes", "about": about}
    for entry in frameworks.listing():
        ready, about = ("yes", f"version {entry.version}") if entry.ready else ("no", entry.command)
        yield {"name": entry.name, "kind": "framework", "ready": ready, "about": about}


def _studies() -> Iterator[Row]:
    from evoref.studies.builtin import titles

    for name, title in titles().items():
        yield {"name": name, "title": title}
