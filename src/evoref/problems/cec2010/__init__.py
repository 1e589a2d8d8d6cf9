"""The CEC 2010 constrained problems (Mallipeddi and Suganthan, 2010)."""

import numpy as np

from evoref.catalogue.cec2010 import proven_optimum
from evoref.catalogue.facts import Facts
from evoref.core.functions import Formula
from evoref.problems.builtin import BuiltIn
from evoref.problems.cec2010 import constants, formulas


def build(facts: Facts) -> BuiltIn:
    seeded = "instance" in facts.parameters
    shift, matrix = constants.seeded(facts) if seeded else constants.official(facts)
    data = formulas.packed(facts.dim, matrix)
    objective = Formula(getattr(formulas, facts.member), facts.n_ineq, facts.n_eq, data, shift)
    proven = proven_optimum(facts.member, facts.dim)
    return BuiltIn(facts, objective, shift + np.full(facts.dim, proven[1]) if proven else None)
