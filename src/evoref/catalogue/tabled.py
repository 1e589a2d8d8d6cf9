"""A suite of fixed problems whose facts stand in a TOML file of this package."""

import tomllib
from importlib.resources import files
from typing import Any

from evoref.catalogue.facts import Facts, Suite


def tabled_suite(name: str, title: str, source: str, f_star_status: str) -> Suite:
    rows = tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))

    def facts(member: str) -> Facts:
        row = {"f_star_status": f_star_status} | rows[member]
        row |= {key: tuple(map(float, row[key])) for key in ("lower", "upper", "x_star")}
        row["aliases"] = (*row.get("aliases", ()), member, f"{name}_{member}")
        row["discrete"] = {
            int(j): _allowed(values, row["lower"][int(j)], row["upper"][int(j)])
            for j, values in row.get("discrete", {}).items()
        }
        return Facts(name=f"{name}/{member}", source=source, **row)

    return Suite(title=title, members=tuple(rows), facts=facts)


def _allowed(values: Any, low: float, high: float) -> tuple[float, ...]:
    """A list of values, or a step from one bound to the other."""
    if isinstance(values, list):
        return tuple(map(float, values))
    return tuple(low + k * values["step"] for k in range(round((high - low) / values["step"]) + 1))
