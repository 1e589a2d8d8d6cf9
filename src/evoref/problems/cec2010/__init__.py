"""The CEC 2010 constrained problems (Mallipeddi and Suganthan, 2010), as functions of z = x − o.

`catalogue/cec2010.py` explains the keys that are particular to their tables.
"""

# /// suite
# title = "The 18 scalable constrained problems of the CEC 2010 competition"
# source = "Mallipeddi and Suganthan (2010), as the organisers' C code defines the problem"
# scalable = true
# ///

from evoref import catalogue
from evoref.catalogue.cec2010 import proven_optimum
from evoref.catalogue.facts import Facts
from evoref.core.functions import Formula
from evoref.problems.builtin import BuiltIn, defined
from evoref.problems.cec2010 import constants, pieces


def build(facts: Facts) -> BuiltIn:
    seeded = "instance" in facts.parameters
    shift, matrix = constants.seeded(facts) if seeded else constants.official(facts)
    data = pieces.packed(facts.dim, matrix)
    objective = Formula(defined(facts), facts.n_ineq, facts.n_eq, data, shift)
    proven = proven_optimum(catalogue.member(facts).table, facts.dim)
    return BuiltIn(facts, objective, shift + proven[1] if proven else None)
