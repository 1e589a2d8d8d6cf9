"""The compiled optimisers: an algorithm a module, and presets that imitate other frameworks.

Start with `random.py`, the smallest, and then `gwo.py`. `algorithm.py` says what a module defines.
"""

import pkgutil
from functools import cache, lru_cache
from importlib import import_module

from evoref import names
from evoref.algorithms.algorithm import Algorithm
from evoref.algorithms.configuration import Configuration
from evoref.algorithms.presets import presets
from evoref.errors import EvorefError, unknown

_MACHINERY = ("algorithm", "configuration", "operators", "parameters", "presets")


@cache
def references() -> tuple[str, ...]:
    return tuple(m.name for m in pkgutil.iter_modules(__path__) if m.name not in _MACHINERY)


def algorithm(name: str) -> Algorithm:
    if name not in references():
        raise unknown("algorithm", name, references())
    return import_module(f"{__name__}.{name}").ALGORITHM


def knows(base: str) -> bool:
    """Whether this is the name of a reference or a preset."""
    return base.lower() in references() or base.lower() in presets()


@lru_cache(maxsize=1024)
def optimizer(text: str) -> Configuration:
    """The reference or preset that a name such as `de(f=0.7)` or `de-like-pymoo` stands for."""
    base, given = names.parse(text)
    if not knows(base):
        error = unknown("optimiser", base, [*references(), *presets()])
        raise EvorefError(f"{error} `evoref list optimizers` shows them all.")
    if base.lower() in references():
        return Configuration(algorithm(base.lower()), given)
    preset = presets()[base.lower()]
    return Configuration(algorithm(preset.algorithm), given, preset)
