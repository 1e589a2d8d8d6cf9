"""The parameters of the cec2010 suite: the official constants, or seeded ones in any dimension.

The competition published no optima. Besides its facts, a problem's table has:

- `f_star` and `z_star`, every coordinate of z = x − o at the optimum, where they are proven for any
  constants: f is never below f*, and that point is feasible.
- Or else `best_found`, by official dimension. Local search found these, so they are model-labelled.
- `condition`, the condition number of its matrix, if it has one.
"""

from evoref import limits, names
from evoref.catalogue.facts import Table
from evoref.errors import EvorefError
from evoref.names import Value

_OWN_KEYS = ("z_star", "over_dim", "best_found", "condition")


def adjust(table: Table, dim: Value = 10, instance: Value | None = None) -> Table:
    name, largest = table["name"], limits.MATRIX_DIM if "condition" in table else limits.DIM
    dim = limits.whole_number(f"dim of {name}", dim, 2, largest)
    parameters = {"dim": dim}
    if instance is not None:
        parameters["instance"] = limits.whole_number("instance", instance, 1, 2**31 - 1)
        table["source"] += ", but with seeded constants: not the competition's problem"
    elif dim not in (10, 30):
        raise EvorefError(
            f"The official cec2010 problems have dim=10 or dim=30, not {dim}. For seeded constants "
            f"in any dimension, name an instance: {name}(dim={dim}, instance=1)."
        )
    if proven := proven_optimum(table, dim):
        table |= {"f_star": proven[0], "f_star_status": "proven"}
    elif instance is None:
        table |= {"f_star": table["best_found"][str(dim)], "f_star_status": "best_found"}
    table |= {"name": names.spell(name, parameters), "dim": dim, "parameters": parameters}
    return {key: value for key, value in table.items() if key not in _OWN_KEYS}


def proven_optimum(table: Table, dim: int) -> tuple[float, float] | None:
    """f*, and every coordinate of z where it is reached."""
    if "f_star" not in table:
        return None
    divisor = dim if table.get("over_dim") else 1
    return table["f_star"] / divisor, table["z_star"] / divisor
