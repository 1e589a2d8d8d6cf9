"""The suites, read from the comments of the files in `problems/`, which are never imported here."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path

from evoref.catalogue import comments
from evoref.catalogue.facts import Facts, Table
from evoref.errors import EvorefError
from evoref.names import Value

PROBLEMS = Path(__file__).parents[1] / "problems"


@dataclass(frozen=True)
class Member:
    module: str  # where its table and its formula stand
    table: Table  # with its name and the suite's defaults


@dataclass(frozen=True, kw_only=True)
class Suite:
    title: str
    members: Mapping[str, Member]
    revision: int  # goes up when a member gives other numbers, so that old runs stay apart
    adjust: Callable[..., Table]  # (table, **parameters): checks them, and changes the table

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(inspect.signature(self.adjust).parameters)[1:]

    def facts(self, member: str, **parameters: Value) -> Facts:
        return Facts.from_table(self.adjust(dict(self.members[member].table), **parameters))


def read_all() -> dict[str, Suite]:
    """A suite is a module, or a package, with problems. They are in order of file, then of line."""
    found = {}
    for path in sorted(PROBLEMS.glob("[a-z]*")):
        files = sorted(path.glob("[!.]*.py")) if path.is_dir() else [path]
        stated = {f: comments.read(f, "problem").data for f in files if f.suffix == ".py"}
        if any(stated.values()):
            found[path.stem] = _suite(path, stated)
    return found


def _suite(path: Path, stated: dict[Path, dict[str, Table]]) -> Suite:
    name, head = path.stem, path / "__init__.py" if path.is_dir() else path
    defaults = comments.read(head, "suite").data if head in stated else {}
    if "title" not in defaults:
        raise EvorefError(f"{head} needs a `/// suite` block with a title.")
    title, revision = defaults.pop("title"), defaults.pop("revision", 1)
    short_names = defaults.pop("short_names", False)
    members: dict[str, Member] = {}
    for file, tables in stated.items():
        module = f"evoref.problems.{name}" + ("" if file == head else f".{file.stem}")
        for member, own in tables.items():
            if member in members or not isinstance(own, dict):
                raise EvorefError(f"{file}: open the block with [NAME], a name new to the suite.")
            table = defaults | own | {"name": f"{name}/{member}"}
            if short_names:
                table["aliases"] = [*table.get("aliases", ()), member, f"{name}_{member}"]
            members[member] = Member(module, table)
    return Suite(title=title, members=members, revision=revision, adjust=_adjuster(name))


def _adjuster(suite: str) -> Callable[..., Table]:
    """A suite that takes parameters has a module of its name in this package."""
    if Path(__file__).with_name(f"{suite}.py").exists():
        return import_module(f"{__package__}.{suite}").adjust
    return lambda table: table
