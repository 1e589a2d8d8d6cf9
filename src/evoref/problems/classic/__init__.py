"""The scalable suite: a textbook function of z = (x − shift) @ rotation.

A function NAME that needs constants has `NAME_data(dim)` beside it, which gives its `data`.
`catalogue/classic.py` explains the keys that are particular to this suite's tables.
"""

# /// suite
# title = "Textbook functions at any dimension, shifted, rotated or noisy"
# source = "Textbook function; the box is that of Ravber et al. (2025)"
# scalable = true
# f_star = 0
# f_star_status = "proven"
# z_star = 0
# ///

import numpy as np

from evoref import catalogue
from evoref.catalogue.facts import Facts
from evoref.core.functions import Formula
from evoref.problems import instances
from evoref.problems.builtin import BuiltIn, defined, module


def build(facts: Facts) -> BuiltIn:
    """Instance 0 has its minimiser where the textbook has it; any other, at a seeded point."""
    x_star = z_star = np.full(facts.dim, float(catalogue.member(facts).table["z_star"]))
    if facts.parameters["instance"]:
        random = instances.generator(facts, "shift")
        x_star = instances.central_point(random, np.array(facts.lower), np.array(facts.upper))
    rotation = None
    if facts.parameters["rotate"]:
        rotation = instances.rotation(instances.generator(facts, "turn"), facts.dim)
        z_star = (rotation * z_star).sum(axis=1)  # z* M⁻¹, so that x* still gives z*
    constants = getattr(module(facts), f"{facts.member}_data", None)
    data = constants(facts.dim) if constants else np.zeros(0)
    objective = Formula(defined(facts), data=data, shift=x_star - z_star, rotation=rotation)
    return BuiltIn(facts, objective, None if facts.f_star is None else x_star)
