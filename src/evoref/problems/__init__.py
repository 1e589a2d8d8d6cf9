"""The built-in problems: a suite is a module or a folder. `cec2006/g06.py` is a short model.

A problem is a `/// problem` comment with its facts, which `catalogue` reads as data, and a
`@formula` of the same name in the same file. A suite whose problems need more than that, such as a
shift, has a `build(facts)`. docs/problems.md says how to add one.
"""

from functools import lru_cache
from importlib import import_module

from evoref import catalogue
from evoref.catalogue.facts import Facts
from evoref.problems.builtin import BuiltIn, plain


def problem(name: str) -> BuiltIn:
    """The built-in problem with this name, such as `cec2006/g06` or `classic/sphere(dim=10)`."""
    return _build(_canonical(name))


def build(facts: Facts) -> BuiltIn:
    return _build(facts.name)


@lru_cache(maxsize=1024)
def _canonical(name: str) -> str:
    return catalogue.find(name).name


@lru_cache(maxsize=256)
def _build(name: str) -> BuiltIn:
    facts = catalogue.find(name)
    suite = import_module(f"{__name__}.{facts.suite}")
    return getattr(suite, "build", plain)(facts)
