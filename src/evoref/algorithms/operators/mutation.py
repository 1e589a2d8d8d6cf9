"""Polynomial mutation (Deb and Goyal, 1996) of one coordinate."""

from evoref.algorithms.parameters import Choice
from evoref.core.jit import inline
from evoref.core.maths import clip, power


class MutationForm(Choice):
    range = "a mutation's step is a share of the box's width"
    distance = "a mutation's step is a share of the distance to the bound that it moves towards"


@inline
def mutated(x: float, low: float, high: float, u: float, eta: float, form: int) -> float:
    """The two halves of the formula mirror each other, so both are written for a step down."""
    down = u < 0.5
    v = 2.0 * u if down else 2.0 - 2.0 * u
    room = x - low if down else high - x
    width = high - low
    if form == MutationForm.range:  # R ((2u + (1 − 2u)(1 − (x − l)/R)^(η+1))^s − 1)
        v, room = v + (1.0 - v) * power(1.0 - room / width, eta + 1.0), width
    step = room * (power(v, 1.0 / (eta + 1.0)) - 1.0)  # or ((2u)^s − 1)(x − l); s = 1/(η + 1)
    return clip(x + step if down else x - step, low, high)
