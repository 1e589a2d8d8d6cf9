"""Which modules are the user's own, and which others of the kind each one imports."""

import ast
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

import evoref


def file_of(name: str) -> Path | None:
    """The source of a local module: one that is no library's and no script. Imports nothing."""
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names or top in ("evoref", "__main__", "__mp_main__"):
        return None
    origin = getattr(sys.modules[name], "__file__", None) if name in sys.modules else _find(name)
    return Path(origin) if origin and is_local(origin) and Path(origin).is_file() else None


@lru_cache(maxsize=4096)
def is_local(file: str) -> bool:
    return file.endswith(".py") and not any(map(Path(file).resolve().is_relative_to, _libraries()))


def closure(modules: Iterable[str]) -> dict[str, Path]:
    """The local ones among these modules, with every local module that they may import."""
    found: dict[str, Path] = {}
    waiting, seen = list(modules), set()
    while waiting:
        name = waiting.pop()
        if name and name not in seen:
            seen.add(name)
            waiting.append(name.rpartition(".")[0])
            if path := file_of(name):
                found[name] = path
                package = name if path.name == "__init__.py" else name.rpartition(".")[0]
                for module, level, members in _imports(path.read_bytes()):
                    waiting += imported(module, level, members, package)
    return found


def imported(module: str, level: int, members: Iterable[str], package: str | None) -> list[str]:
    """The modules that one import statement may load."""
    try:
        name = resolve_name("." * level + module, package)
    except ImportError:
        return []
    return [name, *(f"{name}.{member}" for member in members)]


@lru_cache(maxsize=512)
def meaning(source: bytes) -> str:
    """The source without comments, docstrings and layout."""
    tree = _parse(source)
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [
                line
                for line in body
                if not (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
            ]
    return ast.unparse(tree)


@lru_cache(maxsize=512)
def _imports(source: bytes) -> tuple[tuple[str, int, tuple[str, ...]], ...]:
    def statements() -> Iterator[tuple[str, int, tuple[str, ...]]]:
        for node in ast.walk(_parse(source)):
            if isinstance(node, ast.Import):
                yield from ((alias.name, 0, ()) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module or "", node.level, tuple(alias.name for alias in node.names)

    return tuple(statements())


def _parse(source: bytes) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):  # the run that imports it will say so
        return ast.Module([], [])


def _find(name: str) -> str | None:
    top, *rest = name.split(".")
    try:
        spec = find_spec(top)
    except (ImportError, ValueError):
        return None
    for part in rest:
        folders = spec and spec.submodule_search_locations
        spec = PathFinder.find_spec(part, list(folders)) if folders else None
    return spec.origin if spec else None


@cache
def _libraries() -> list[Path]:
    standard = [sysconfig.get_path(key) for key in ("stdlib", "platstdlib", "purelib", "platlib")]
    added = [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    places = [*standard, *added, *site.getsitepackages(), site.getusersitepackages()]
    return [Path(place).resolve() for place in (*places, *evoref.__path__)]
