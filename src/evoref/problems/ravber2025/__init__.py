"""The twelve problems of Ravber et al. (2025), as the study's code defines them."""

# /// suite
# title = "The twelve problems of the framework comparison by Ravber et al. (2025)"
# source = "Ravber et al. (2025), as its code defines the problem; its Table 4 has misprints"
# f_star_status = "proven"
# ///

from evoref.catalogue.facts import Facts
from evoref.core.functions import Formula
from evoref.problems.builtin import BuiltIn, defined, plain


def build(facts: Facts) -> BuiltIn:
    objective = defined(facts)
    if isinstance(objective, Formula):  # a large one
        return BuiltIn(facts, objective, facts.x_star or objective.shift)
    return plain(facts)
