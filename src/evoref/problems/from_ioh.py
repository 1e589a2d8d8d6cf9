"""Problems that the ioh package evaluates. The referee still counts and records."""

from evoref.catalogue.facts import Facts
from evoref.errors import EvorefError
from evoref.problems.builtin import BuiltIn


def build(facts: Facts, first_id: int) -> BuiltIn:
    """`first_id` is ioh's number for the suite's f1."""
    try:
        import ioh
    except ImportError as error:
        raise EvorefError(
            f"{facts.name} needs the ioh package ({error}). Run: pip install ioh"
        ) from None
    function = ioh.get_problem(
        first_id + int(facts.member[1:]) - 1,
        facts.parameters.get("instance", 1),  # type: ignore[arg-type]
        facts.dim,
        ioh.ProblemClass[facts.suite.upper()],
    )
    return BuiltIn(facts, function, function.optimum.x)
