"""The parameter of the cec2022 suite. A table's `dims` are those that have constants."""

from evoref import names
from evoref.catalogue.facts import Table
from evoref.errors import EvorefError
from evoref.names import Value


def adjust(table: Table, dim: Value = 10) -> Table:
    name, dims = table["name"], table.pop("dims")
    if dim not in dims:
        allowed = " or ".join(map(str, dims))
        raise EvorefError(f"{name} has constants for dim={allowed}, not {dim!r}.")
    if table.pop("ioh_differs", False):
        table["source"] += "; in ioh 0.4.2 its values differ from those of the organisers' C code"
    parameters = {"dim": dims[dims.index(dim)]}  # 10.0 is 10
    return table | parameters | {"name": names.spell(name, parameters), "parameters": parameters}
