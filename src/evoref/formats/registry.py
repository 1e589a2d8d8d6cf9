"""The formats: every module of this package that defines `FORMAT`."""

import pkgutil
from functools import cache
from importlib import import_module

from evoref import formats as package
from evoref.formats.contract import Format

TEXT = "csv"  # the format of a file that none claims


@cache
def formats() -> dict[str, Format]:
    """By name. Folder formats come first, because they claim some files that end in .csv."""
    names = [module.name for module in pkgutil.iter_modules(package.__path__)]
    modules = {name: import_module(f"{package.__name__}.{name}") for name in names}
    found = {name: module.FORMAT for name, module in modules.items() if hasattr(module, "FORMAT")}
    return dict(sorted(found.items(), key=lambda item: not item[1].folder))
