"""The built-in problems. Each suite of the catalogue has a module here with a `build(facts)`."""

from functools import lru_cache
from importlib import import_module

from evoref import catalogue
from evoref.catalogue.facts import Facts
from evoref.problems.builtin import BuiltIn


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
    return import_module(f"{__name__}.{facts.suite}").build(facts)
