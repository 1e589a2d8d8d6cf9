"""Where a framework is on this machine: set up in evoref's cache, or installed beside evoref."""

import json
import shutil
import sys
from dataclasses import asdict, dataclass, field
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from evoref.errors import EvorefError
from evoref.frameworks.catalogue import Framework
from evoref.paths import cache_folder

RUNTIMES = {
    "Java": {"java": "a JDK, 17 or later", "javac": "a JDK, 17 or later"},
    "R": {"Rscript": "R"},
    "Octave": {"octave-cli": "GNU Octave"},
}
_RECORD = "install.json"


class NotReady(EvorefError):
    """A framework that has an adapter cannot run here yet. `command` sets it up."""

    def __init__(self, message: str, command: str = "") -> None:
        super().__init__(message)
        self.command = command


@dataclass(frozen=True)
class Install:
    version: str
    # Python: the interpreter, then any checkout. Java: the class path. R and Octave: the landmarks.
    paths: list[str]
    libraries: dict[str, str] = field(default_factory=dict)  # versions that its numbers rest on


def folder(framework: Framework, version: str = "") -> Path:
    version = version or framework.version
    name = framework.file.stem + (f"@{version}" if version else "")
    return cache_folder() / "frameworks" / name


def setup_command(framework: Framework, version: str = "") -> str:
    family, slash, algorithm = framework.name.partition("/")
    name = family + (f"@{version}" if version else "") + slash + algorithm
    return f"evoref setup {name}" + (" --path PATH" if framework.copy else "")


def find(framework: Framework, version: str = "") -> Install:
    """What `evoref setup` made, or else a Python package that is already installed."""
    command = setup_command(framework, version)
    install = recorded(framework, version) or _installed(framework, version)
    needed = missing_runtime(framework)
    if install and not needed:
        return install
    title = f"{framework.title} {version}".strip()
    first = f"Install {needed}. Then run" if needed else "Run"
    where = f" (PATH is {framework.copy})" if framework.copy else ""
    raise NotReady(f"{title} is not set up. {first}: {command}{where}", command)


def missing_runtime(framework: Framework) -> str:
    for program, what in RUNTIMES.get(framework.language, {}).items():
        if not shutil.which(program):
            return f"{what}, so that {program} is on the PATH"
    return ""


def recorded(framework: Framework, version: str = "") -> Install | None:
    try:
        install = Install(**json.loads((folder(framework, version) / _RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    return install if all(Path(path).exists() for path in install.paths) else None


def record(install: Install, home: Path) -> None:
    """The last step of a set-up, so that one that broke off never counts as done."""
    draft = home / f"{_RECORD}.new"
    draft.write_text(json.dumps(asdict(install), indent=1), "utf-8")
    draft.replace(home / _RECORD)


def python_install(framework: Framework, python: str, search: list[str]) -> Install | None:
    """The framework as that interpreter finds it on that module path."""
    versions: dict[str, str] = {}
    for name in (framework.package, "numpy", "scipy", "cma"):
        for distribution in metadata.distributions(name=name, path=search):
            versions.setdefault(name, distribution.version)
    if framework.package not in versions:
        return None
    version = versions.pop(framework.package)
    if "cma" not in framework.also:
        versions.pop("cma", None)
    return Install(version, [python], versions)


def _installed(framework: Framework, version: str) -> Install | None:
    if framework.language != "Python":
        return None
    install = python_install(framework, sys.executable, sys.path)
    if install is None or version not in ("", install.version):
        return None
    if metadata.distribution(framework.package).read_text("direct_url.json"):
        spec = find_spec(framework.package)  # from a checkout, where code changes under one version
        install.paths.extend((spec and spec.submodule_search_locations) or ())
    return install
