"""The parameters of the classic suite: any dimension and box, seeded shifts, rotations and noise.

Besides its facts, a function's table may have `z_star`, every coordinate of the plain function's
minimiser; `min_dim`; and `isotropic`, if a rotation leaves the function as it is.
"""

import math

from evoref import limits, names
from evoref.catalogue.facts import Table
from evoref.errors import EvorefError
from evoref.names import Value


def adjust(
    table: Table,
    dim: Value = 30,
    instance: Value = 1,
    rotate: Value = False,
    noise: Value = 0.0,
    lower: Value | None = None,
    upper: Value | None = None,
) -> Table:
    name, z_star, isotropic = table["name"], table.pop("z_star"), table.pop("isotropic", False)
    if not isinstance(rotate, bool):
        raise EvorefError(f"rotate must be true or false, not {rotate!r}.")
    smallest, largest = table.pop("min_dim", 1), limits.MATRIX_DIM if rotate else limits.DIM
    dim = limits.whole_number(f"dim of {name}", dim, smallest, largest)
    instance = limits.whole_number("instance", instance, 0, 2**31 - 1)
    noise = _number("noise", noise)
    low = _number("lower", table["lower"] if lower is None else lower)
    high = _number("upper", table["upper"] if upper is None else upper)
    if noise < 0:
        raise EvorefError(f"noise is a standard deviation, so it cannot be {noise}.")
    if not 0 < high - low < math.inf:
        raise EvorefError(f"lower must be below upper, but they are {low} and {high}.")

    defaults = table | {"instance": 1, "rotate": False, "noise": 0.0}
    given = {"instance": instance, "rotate": rotate, "noise": noise, "lower": low, "upper": high}
    shown = {"dim": dim} | {key: value for key, value in given.items() if value != defaults[key]}
    if instance == 0 and not low <= z_star <= high:
        del table["f_star"], table["f_star_status"]
    if rotate and not isotropic:
        table["separable"] = False
    return table | {
        "name": names.spell(name, shown),
        "dim": dim,
        "lower": low,
        "upper": high,
        "parameters": {"dim": dim} | given,
    }


def _number(what: str, value: Value) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise EvorefError(f"{what} must be a finite number, not {value!r}.")
    return float(value) + 0.0  # −0.0 and 0.0 are one name
