"""Facts about the built-in problems, found by name. Nothing here evaluates or compiles.

The facts stand beside the formulas, as TOML in the comments of `problems/`. Start at `facts.py`,
which says what a table holds; `suite.py` finds the tables. A suite that takes parameters has a
module here, whose `adjust` applies them to a table.
"""

import re
from functools import cache

from evoref import names
from evoref.catalogue.facts import Facts
from evoref.catalogue.suite import Member, Suite, read_all
from evoref.errors import EvorefError, unknown


@cache
def suites() -> dict[str, Suite]:
    return read_all()


def member(facts: Facts) -> Member:
    """Where this problem is defined, and its table before any parameter was applied."""
    return suites()[facts.suite].members[facts.member]


def expand(text: str) -> list[Facts]:
    """The problems that a name stands for: a suite's members, or one problem."""
    base, parameters = names.parse(text)
    suite_name, _, member = base.lower().partition("/")
    if suite_name not in suites() or (member and member not in suites()[suite_name].members):
        suite_name, member = _by_alias(base)
    suite = suites()[suite_name]
    for key in parameters:
        if key not in suite.parameters:
            raise unknown(f"{suite_name} parameter", key, suite.parameters)
    return [suite.facts(m, **parameters) for m in ([member] if member else suite.members)]


def find(text: str) -> Facts:
    """The one problem with this name or alias."""
    found = expand(text)
    if len(found) > 1:
        raise EvorefError(f"{text!r} is a suite. Name one problem, such as {found[0].name!r}.")
    return found[0]


def is_alias(name: str) -> bool:
    return _plain(name) in _aliases()


def _by_alias(base: str) -> tuple[str, str]:
    suite_name, _, alias = base.lower().rpartition("/")
    suite, member = _aliases().get(_plain(alias), ("", ""))
    if member and suite_name in ("", suite):
        return suite, member
    problems = [f"{name}/{m}" for name, suite in suites().items() for m in suite.members]
    same = [name for name in problems if name.endswith(f"/{base.lower()}")]
    error = unknown("problem", base, same or [*suites(), *problems])
    raise EvorefError(f"{error} `evoref list problems` shows them all.")


@cache
def _aliases() -> dict[str, tuple[str, str]]:
    return {
        _plain(alias): (name, member)
        for name, suite in suites().items()
        for member, stated in suite.members.items()
        for alias in stated.table.get("aliases", ())
    }


def _plain(alias: str) -> str:
    return re.sub(r"[\W_]+", "", alias.lower())
