"""Six design problems, g40 to g45 of Kusakci and Can, each in its usual form."""

import math

from evoref.catalogue.facts import Facts
from evoref.core.functions import Formula, formula
from evoref.core.state import Vector
from evoref.problems.builtin import BuiltIn
from evoref.problems.terms import put


@formula
def pressure_vessel(x: Vector, data: Vector, c: Vector) -> float:
    """The thickness of the shell and of the heads, the inner radius, and the length."""
    x1, x2, x3, x4 = x
    volume = math.pi * x3**2 * x4 + 4 / 3 * math.pi * x3**3
    put(c, (0.0193 * x3 - x1, 0.00954 * x3 - x2, 1296000 - volume, x4 - 240))
    return 0.6224 * x1 * x3 * x4 + 1.7781 * x2 * x3**2 + 3.1661 * x1**2 * x4 + 19.84 * x1**2 * x3


@formula
def welded_beam(x: Vector, data: Vector, c: Vector) -> float:
    """The thickness and length of the weld, and the height and width of the bar."""
    x1, x2, x3, x4 = x
    load, length, young, shear = 6000.0, 14.0, 3e7, 1.2e7
    radius = math.sqrt(x2**2 / 4 + ((x1 + x3) / 2) ** 2)
    inertia = 2 * math.sqrt(2) * x1 * x2 * (x2**2 / 12 + ((x1 + x3) / 2) ** 2)
    t1, t2 = load / (math.sqrt(2) * x1 * x2), load * (length + x2 / 2) * radius / inertia
    buckling = 4.013 * young * math.sqrt(x3**2 * x4**6 / 36) / length**2
    buckling *= 1 - x3 / (2 * length) * math.sqrt(young / (4 * shear))
    bar = 0.04811 * x3 * x4 * (14 + x2)
    c[0] = math.sqrt(t1**2 + t1 * t2 * x2 / radius + t2**2) - 13600
    c[1] = 6 * load * length / (x4 * x3**2) - 30000
    put(c[2:], (x1 - x4, 0.10471 * x1**2 + bar - 5, 0.125 - x1))
    put(c[5:], (4 * load * length**3 / (young * x3**3 * x4) - 0.25, load - buckling))
    return 1.10471 * x1**2 * x2 + bar


@formula
def spring(x: Vector, data: Vector, c: Vector) -> float:
    """The diameters of the wire and of the coil, and the number of coils.

    g₂ has a pole at x₁ = x₂. Its denominator is factored, so that it is exactly 0 there.
    """
    x1, x2, x3 = x
    c[0] = 1 - x2**3 * x3 / (71785 * x1**4)
    c[1] = (4 * x2**2 - x1 * x2) / (12566 * x1**3 * (x2 - x1)) + 1 / (5108 * x1**2) - 1
    put(c[2:], (1 - 140.45 * x1 / (x2**2 * x3), (x1 + x2) / 1.5 - 1))
    return (x3 + 2) * x2 * x1**2


@formula
def speed_reducer(x: Vector, data: Vector, c: Vector) -> float:
    """The face width, the tooth module, the number of teeth, two shaft lengths, two diameters."""
    x1, x2, x3, x4, x5, x6, x7 = x
    put(c, (27 / (x1 * x2**2 * x3) - 1, 397.5 / (x1 * x2**2 * x3**2) - 1))
    put(c[2:], (1.93 * x4**3 / (x2 * x3 * x6**4) - 1, 1.93 * x5**3 / (x2 * x3 * x7**4) - 1))
    c[4] = math.sqrt((745 * x4 / (x2 * x3)) ** 2 + 16.9e6) / (110 * x6**3) - 1
    c[5] = math.sqrt((745 * x5 / (x2 * x3)) ** 2 + 157.5e6) / (85 * x7**3) - 1
    put(c[6:], (x2 * x3 / 40 - 1, 5 * x2 / x1 - 1, x1 / (12 * x2) - 1))
    put(c[9:], ((1.5 * x6 + 1.9) / x4 - 1, (1.1 * x7 + 1.9) / x5 - 1))
    gears = 0.7854 * x1 * x2**2 * (3.3333 * x3**2 + 14.9334 * x3 - 43.0934)
    shafts = 7.4777 * (x6**3 + x7**3) + 0.7854 * (x4 * x6**2 + x5 * x7**2)
    return gears - 1.508 * x1 * (x6**2 + x7**2) + shafts


@formula
def car_side_impact(x: Vector, data: Vector, c: Vector) -> float:
    """Seven thicknesses, two strengths, and the barrier's height and position."""
    x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11 = x
    # fmt: off
    c[0] = 1.16 - 0.3717 * x2 * x4 - 0.00931 * x2 * x10 - 0.484 * x3 * x9 + 0.01343 * x6 * x10 - 1
    c[1] = (0.261 - 0.0159 * x1 * x2 - 0.188 * x1 * x8 - 0.019 * x2 * x7 + 0.0144 * x3 * x5
            + 0.0008757 * x5 * x10 + 0.08045 * x6 * x9 + 0.00139 * x8 * x11
            + 0.00001575 * x10 * x11 - 0.32)
    c[2] = (0.214 + 0.00817 * x5 - 0.131 * x1 * x8 - 0.0704 * x1 * x9 + 0.03099 * x2 * x6
            - 0.018 * x2 * x7 + 0.0208 * x3 * x8 + 0.121 * x3 * x9 - 0.00364 * x5 * x6
            + 0.0007715 * x5 * x10 - 0.0005354 * x6 * x10 + 0.00121 * x8 * x11
            + 0.00184 * x9 * x10 - 0.02 * x2**2 - 0.32)
    c[3] = (0.74 - 0.61 * x2 - 0.163 * x3 * x8 + 0.001232 * x3 * x10 - 0.166 * x7 * x9
            + 0.227 * x2**2 - 0.32)
    c[4] = (28.98 + 3.818 * x3 - 4.2 * x1 * x2 + 0.0207 * x5 * x10 + 6.63 * x6 * x9
            - 7.7 * x7 * x8 + 0.32 * x9 * x10 - 32)
    c[5] = (33.86 + 2.95 * x3 + 0.1792 * x10 - 5.057 * x1 * x2 - 11 * x2 * x8 - 0.0215 * x5 * x10
            - 9.98 * x7 * x8 + 22 * x8 * x9 - 32)
    c[6] = 46.36 - 9.9 * x2 - 12.9 * x1 * x8 + 0.1107 * x3 * x10 - 32
    c[7] = (4.72 - 0.5 * x4 - 0.19 * x2 * x3 - 0.0122 * x4 * x10 + 0.009325 * x6 * x10
            + 0.000191 * x11**2 - 4)
    c[8] = (10.58 - 0.674 * x1 * x2 - 1.95 * x2 * x8 + 0.02054 * x3 * x10 - 0.0198 * x4 * x10
            + 0.028 * x6 * x10 - 9.9)
    c[9] = (16.45 - 0.489 * x3 * x7 - 0.843 * x5 * x6 + 0.0432 * x9 * x10 - 0.0556 * x9 * x11
            - 0.000786 * x11**2 - 15.7)
    # fmt: on
    return 1.98 + 4.9 * x1 + 6.67 * x2 + 6.98 * x3 + 4.01 * x4 + 1.78 * x5 + 2.73 * x7


@formula
def stepped_cantilever(x: Vector, data: Vector, c: Vector) -> float:
    """The width b and height d of five segments in turn, from the wall."""
    load, young, length, weights = 50000.0, 2e7, 100.0, (61, 37, 19, 7, 1)
    area = compliance = 0.0
    for i in range(5):
        b, d = x[2 * i], x[2 * i + 1]
        c[i] = 6 * load * length * (5 - i) / (b * d**2) - 14000  # stress
        c[6 + i] = d - 20 * b  # aspect ratio
        compliance += 12 * weights[i] / (b * d**3)
        area += b * d
    c[5] = load * length**3 / (3 * young) * compliance - 2.7  # deflection at the tip
    return length * area


_FORMULAS = {
    "g40": pressure_vessel,
    "g41": welded_beam,
    "g42": spring,
    "g43": speed_reducer,
    "g44": car_side_impact,
    "g45": stepped_cantilever,
}


def build(facts: Facts) -> BuiltIn:
    return BuiltIn(facts, Formula(_FORMULAS[facts.member], facts.n_ineq))
