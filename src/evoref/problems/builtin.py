"""A `Problem` that comes with evoref, and so travels by its name."""

from importlib import import_module
from types import ModuleType
from typing import Any

from numpy.typing import ArrayLike

from evoref import catalogue
from evoref.catalogue.facts import Facts
from evoref.core.functions import Formula, Function
from evoref.core.problem import Problem
from evoref.errors import EvorefError


class BuiltIn(Problem):
    """`facts` has its source, the status of its best known value and its properties."""

    def __init__(
        self, facts: Facts, objective: Formula | Function, x_star: ArrayLike | None = None
    ) -> None:
        super().__init__(
            facts.name,
            objective,
            facts.lower,
            facts.upper,
            f_star=facts.f_star,
            maximize=facts.maximize,
            x_star=facts.x_star if x_star is None else x_star,
            discrete=facts.discrete,
            noise=facts.parameters.get("noise", 0.0),  # type: ignore[arg-type]
        )
        self.facts = facts

    def __setattr__(self, name: str, value: object) -> None:
        if "facts" in vars(self):
            raise EvorefError(f"{self.name} is the same for everybody, so {name} cannot be set.")
        super().__setattr__(name, value)

    def __reduce__(self) -> Any:
        return import_module(__package__).problem, (self.name,)


def plain(facts: Facts) -> BuiltIn:
    """A problem whose formula takes x as it is, and no data."""
    return BuiltIn(facts, Formula(defined(facts), facts.n_ineq, facts.n_eq))


def defined(facts: Facts) -> Any:
    """What has the problem's name in the file of its table: as a rule, its `@formula`."""
    return getattr(module(facts), facts.member)


def module(facts: Facts) -> ModuleType:
    return import_module(catalogue.member(facts).module)
