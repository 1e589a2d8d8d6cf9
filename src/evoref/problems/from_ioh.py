"""Problems that the ioh package evaluates. The referee still counts and records."""

from evoref.catalogue.facts import Facts
from evoref.errors import EvorefError
from evoref.problems.builtin import BuiltIn

_FIRST_ID = {"bbob": 1, "cec2022": 1001, "cec2013": 1101}


def build(facts: Facts) -> BuiltIn:
    try:
        import ioh
    except ImportError as error:
        raise EvorefError(
            f"{facts.name} needs the ioh package ({error}). Run: pip install ioh"
        ) from None
    function = ioh.get_problem(
        _FIRST_ID[facts.suite] + int(facts.member[1:]) - 1,
        facts.parameters.get("instance", 1),  # type: ignore[arg-type]
        facts.dim,
        ioh.ProblemClass[facts.suite.upper()],
    )
    return BuiltIn(facts, function, function.optimum.x)
