"""A `Problem` that comes with evoref, and so travels by its name."""

from importlib import import_module
from typing import Any

from numpy.typing import ArrayLike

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
