"""The CEC 2006 problems (Liang et al., 2006), with the constraints in the official order.

Where the report and the organisers' C code differ, the formulas follow the code.
"""

from evoref.catalogue.facts import Facts
from evoref.core.functions import Formula
from evoref.problems.builtin import BuiltIn
from evoref.problems.cec2006 import g01_g15, g16_g24


def build(facts: Facts) -> BuiltIn:
    function = getattr(g01_g15 if facts.member < "g16" else g16_g24, facts.member)
    return BuiltIn(facts, Formula(function, facts.n_ineq, facts.n_eq))
