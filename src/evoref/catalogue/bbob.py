"""The parameters of the bbob suite, and the f* that follows from them."""

import math

from evoref import limits, names
from evoref.catalogue.facts import Table
from evoref.names import Value


def adjust(table: Table, dim: Value = 10, instance: Value = 1) -> Table:
    name = table["name"]
    dim = limits.whole_number(f"dim of {name}", dim, 2, 640)
    instance = limits.whole_number("instance", instance, 1, 100_000)  # seeds have 31 bits
    parameters = {"dim": dim, "instance": instance}
    return table | {
        "name": names.spell(name, parameters),
        "dim": dim,
        "f_star": _optimum(int(name.removeprefix("bbob/f")), instance),
        "parameters": parameters,
    }


def _optimum(number: int, instance: int) -> float:
    """BBOB's f*: a Cauchy number with two decimals, within ±1000. Analysis needs it without ioh."""
    seed = {4: 3, 18: 17}.get(number, number) + 10_000 * instance
    hundredths = math.floor(100 * 100 * _normal(seed) / _normal(seed + 1) + 0.5)
    return min(max(hundredths / 100, -1000.0), 1000.0)


def _normal(seed: int) -> float:
    """Box-Muller on BBOB's generator: Park and Miller's, with a Bays-Durham table of 32."""
    modulus = 2**31 - 1
    states = [seed * pow(16807, k, modulus) % modulus for k in range(1, 43)]
    table, drawn = states[39:7:-1], [states[39]]
    for state in states[40:]:
        place = drawn[-1] // 67108865
        drawn.append(table[place])
        table[place] = state
    u, v = drawn[1] / modulus, drawn[2] / modulus
    return math.sqrt(-2 * math.log(u)) * math.cos(2 * math.pi * v)
