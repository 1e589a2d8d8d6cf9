"""What the adapters say of themselves.

Each file in `adapters/` runs in a child process, and opens with a comment that holds TOML between
the lines `/// adapter` and `///`: the fields of `Framework`, then a table for each algorithm.
"""

import math
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evoref.catalogue import comments
from evoref.errors import EvorefError, unknown
from evoref.names import Value

ADAPTERS = Path(__file__).with_name("adapters")
LANGUAGES = {".py": "Python", ".java": "Java", ".R": "R", ".m": "Octave"}

# What an adapter sets, under the references' names and in their units.
PARAMETERS = {
    "abc": ("population", "limit"),
    "cmaes": ("population", "sigma", "x0", "restarts"),
    "de": ("population", "f", "cr"),
    "ga": ("population", "pc", "pm", "eta_c", "eta_m", "tournament_size"),
    "gwo": ("population",),
    "pso": ("population", "w", "c1", "c2"),
}


@dataclass(frozen=True)
class Implementation:
    entry: str  # the framework's class or function
    fixed: dict[str, Value] = field(default_factory=dict)  # parameters that cannot be set
    edited: dict[str, str] = field(default_factory=dict)  # where a copy may fix another number
    ranges: dict[str, list[float]] = field(default_factory=dict)  # of parameters, and of `dim`
    even: bool = False  # the population must be
    worst: float = math.inf  # what stands for NaN; finite where the framework fails on infinity
    generator: str = ""  # if not the framework's usual one
    constraints: str = ""  # the framework's own interface for them, if it has one
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Framework:
    name: str  # what `evoref setup` takes: pymoo, or author/abc for the file author_abc
    file: Path
    program: str  # the file without its header
    algorithms: dict[str, Implementation]
    title: str
    generator: str
    version: str = ""  # the one that set-up installs
    package: str = ""  # a Python distribution, or Maven's group:artifact
    also: list[str] = field(default_factory=list)  # further requirements of a Python package
    numpy_2_since: str = ""  # releases before this one need NumPy 1, but do not say so
    landmarks: list[str] = field(default_factory=list)  # in a copy: "file" or "file: pattern"
    copy: str = ""  # what the user's copy is, in words
    version_in: str = ""  # "file: pattern", from the first landmark, where a copy states it

    @property
    def family(self) -> str:
        return self.name.partition("/")[0]

    @property
    def language(self) -> str:
        return LANGUAGES[self.file.suffix]


class Parts(NamedTuple):
    framework: str
    version: str
    algorithm: str


def split(base: str) -> Parts:
    """The parts of `pymoo@0.6.1.5/de`. Those that are left out are empty."""
    head, _, algorithm = base.strip().partition("/")
    framework, _, version = head.partition("@")
    return Parts(framework.lower(), version, algorithm.lower())


@cache
def frameworks() -> dict[str, Framework]:
    files = sorted(ADAPTERS.glob("[!_]*.*"))
    read = [_read(file) for file in files if file.suffix in LANGUAGES]
    return {framework.name: framework for framework in read}


def families() -> list[str]:
    return list(dict.fromkeys(framework.family for framework in frameworks().values()))


def matching(parts: Parts) -> list[Framework]:
    """The adapter files that a name refers to: one, or all of the authors' for `author`."""
    if parts.framework not in families():
        raise unknown("framework", parts.framework, families())
    family = [f for f in frameworks().values() if f.family == parts.framework]
    found = [f for f in family if not parts.algorithm or parts.algorithm in f.algorithms]
    if not found:
        choices = [f"{f.family}/{name}" for f in family for name in f.algorithms]
        raise unknown("optimiser", f"{parts.framework}/{parts.algorithm}", choices)
    if parts.version and not re.fullmatch(r"[0-9][0-9A-Za-z.+-]{0,63}", parts.version):
        raise EvorefError(f"{parts.version!r} is no version. Write one as in pymoo@0.6.1.5/de.")
    return found


def _read(file: Path) -> Framework:
    data, program = comments.read(file, "adapter")
    if not data:
        raise EvorefError(f"{file} lacks the `/// adapter` block.")
    algorithms = {name: Implementation(**data.pop(name)) for name in PARAMETERS if name in data}
    return Framework(file.stem.replace("_", "/"), file, program, algorithms, **data)
