"""The scalable suite: a textbook function of z = (x − shift) @ rotation."""

import numpy as np

from evoref.catalogue.classic import unshifted_optimum
from evoref.catalogue.facts import Facts
from evoref.core.functions import Formula, formula
from evoref.core.maths import dot
from evoref.core.state import Matrix, Vector
from evoref.problems import instances, textbook
from evoref.problems.builtin import BuiltIn


@formula
def sphere(z: Vector, data: Vector, c: Vector) -> float:
    return dot(z, z)


@formula
def sum_squares(z: Vector, weights: Vector, c: Vector) -> float:
    return textbook.weighted_squares(z, weights)


@formula
def schwefel12(z: Vector, data: Vector, c: Vector) -> float:
    return textbook.schwefel12(z)


@formula
def rastrigin(z: Vector, data: Vector, c: Vector) -> float:
    return textbook.rastrigin(z)


@formula
def ackley(z: Vector, data: Vector, c: Vector) -> float:
    return textbook.ackley(z)


@formula
def griewank(z: Vector, frequencies: Vector, c: Vector) -> float:
    return textbook.griewank(z, frequencies)


@formula
def rosenbrock(z: Vector, counts: Vector, c: Vector) -> float:
    return textbook.rosenbrock(z, counts)


_FORMULAS = {
    f.function.__name__: f
    for f in (sphere, sum_squares, schwefel12, rastrigin, ackley, griewank, rosenbrock)
}


def transformed(function: str, shift: Vector, rotation: Matrix | None = None) -> Formula:
    data = textbook.constants(function, len(shift))
    return Formula(_FORMULAS[function], data=data, shift=shift, rotation=rotation)


def build(facts: Facts) -> BuiltIn:
    """Instance 0 has its minimiser where the textbook has it; any other, at a seeded point."""
    function, instance = facts.member, int(facts.parameters["instance"])  # type: ignore[arg-type]
    x_star = z_star = np.full(facts.dim, unshifted_optimum(function))
    if instance:
        random = instances.generator(function, instance, "shift")
        x_star = instances.central_point(random, np.array(facts.lower), np.array(facts.upper))
    rotation = None
    if facts.parameters["rotate"]:
        rotation = instances.rotation(instances.generator(function, instance, "turn"), facts.dim)
        z_star = (rotation * z_star).sum(axis=1)  # z* M⁻¹, so that x* still gives z*
    objective = transformed(function, x_star - z_star, rotation)
    return BuiltIn(facts, objective, None if facts.f_star is None else x_star)
