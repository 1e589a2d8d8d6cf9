"""Import the user's own files, named as `file.py:name` or `package.module:name`.

They are always read from source, never from `__pycache__`, whose check misses a quick edit, and
they are read again once one of them has changed.
"""

import hashlib
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import ClassVar

import evoref
from evoref.errors import EvorefError, unknown
from evoref.paths import expanded

importing: list[str] = []  # the references that are being imported just now
_loaded: dict[str, tuple[Path, bytes]] = {}  # by module: the file and the source that ran


class SourceLoader(SourceFileLoader):
    """Runs the given source, or else the file's."""

    source: bytes | None = None

    def get_code(self, fullname: str) -> CodeType:
        source = Path(self.path).read_bytes() if self.source is None else self.source
        _loaded[fullname] = Path(self.path), source
        return self.source_to_code(source, self.path)


class _Neighbours:
    """Finds the modules beside the user's file, as Python does beside a script."""

    folder = ""
    added: ClassVar[list[str]] = []  # to sys.path, latest first: a study may span several folders
    bare: ClassVar[set[str]] = set()  # the packages without an __init__.py that it has found

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names or top == "evoref":
            return None
        if path is None:
            spec = cls._top_level(name)
        else:
            spec = PathFinder.find_spec(name, path) if top in _loaded or top in cls.bare else None
        if spec is None:
            return None
        if spec.origin is None:
            cls.bare.add(name)
            spec.submodule_search_locations = list(spec.submodule_search_locations or ())
        elif isinstance(spec.loader, SourceFileLoader):
            spec.loader = SourceLoader(name, spec.origin)
        return spec

    @classmethod
    def _top_level(cls, name: str) -> ModuleSpec | None:
        """A module beside the file comes first. A mere folder, or an earlier file's, comes last."""
        spec = PathFinder.find_spec(name, [cls.folder])
        if spec and spec.origin:
            return spec
        spec = spec or PathFinder.find_spec(name, cls.added)
        others = (finder for finder in sys.meta_path if finder not in (cls, PathFinder))
        elsewhere = [entry for entry in sys.path if entry not in (cls.folder, *cls.added)]
        rival = spec and PathFinder.find_spec(name, elsewhere)
        if spec is None or (rival and rival.origin):
            return None
        if rival and not spec.origin:  # folders of one name form one package
            spec.submodule_search_locations = [
                place for s in (spec, rival) for place in s.submodule_search_locations or ()
            ]
        return None if any(finder.find_spec(name, None) for finder in others) else spec


def load(reference: str, folder: Path | None = None) -> object:
    """The object that a reference names. A relative path starts at `folder`."""
    place, _, attribute = (part.strip() for part in reference.rpartition(":"))
    if not place or not all(part.isidentifier() for part in attribute.split(".")):
        raise EvorefError(
            f"Cannot read {reference!r}. Name something in a file, as in mine.py:my_search, or in "
            "a module, as in package.module:my_search."
        )
    found: object = _import(place, (folder or Path()).absolute())
    for part in attribute.split("."):
        if not hasattr(found, part):
            raise unknown(f"name in {place}", part, _offered(found))
        found = getattr(found, part)
    return found


def has_imported(module: str) -> bool:
    return module in _loaded


def source(module: str, path: Path) -> bytes:
    """A module's source as it was imported here, or else as it is on disk."""
    loaded, text = _loaded.get(module, (None, b""))
    return text if loaded == path else path.read_bytes()


def _import(place: str, folder: Path) -> ModuleType:
    path = (folder / expanded(place)).resolve()
    is_module = all(part.isidentifier() for part in place.split(".")) and path.suffix != ".py"
    if not is_module and not path.is_file():
        raise EvorefError(f"There is no file {path}. Check the path in {place!r}.")
    _look_in(folder if is_module else path.parent)
    importing.append(place)
    try:
        return import_module(place) if is_module else _import_file(path)
    except (Exception, SystemExit) as error:
        raise EvorefError(f"Importing {place} failed:\n{explain(error)}") from error
    finally:
        importing.pop()


def _look_in(folder: Path) -> None:
    """Forget what was imported, if it came from another folder or has been edited since."""
    edited = any(not p.is_file() or p.read_bytes() != source for p, source in _loaded.values())
    if edited or str(folder) != _Neighbours.folder:
        for name in (*_loaded, *_Neighbours.bare):
            sys.modules.pop(name, None)
        _loaded.clear()
        _Neighbours.bare.clear()
    _Neighbours.folder = str(folder)
    if _Neighbours not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _Neighbours)
    added = _Neighbours.added  # for workers, and for processes that the user's code starts
    own = [entry for entry in sys.path if entry not in added]
    if str(folder) not in own:
        added[:] = dict.fromkeys([str(folder), *added])
    sys.path[:] = own + added
    invalidate_caches()


def _import_file(path: Path) -> ModuleType:
    for name, (loaded, _) in _loaded.items():
        if loaded == path and name in sys.modules:
            return sys.modules[name]
    name = path.stem
    if not name.isidentifier() or name in sys.modules or name in sys.stdlib_module_names:
        name = "_evoref_" + hashlib.sha256(bytes(path)).hexdigest()[:12]
    loader = SourceLoader(name, str(path))
    spec = spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    sys.modules[name] = module = module_from_spec(spec)
    try:
        loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _offered(owner: object) -> list[str]:
    """The names that it defines, without those that it merely imports from a library."""
    homes = (getattr(owner, "__name__", None), "evoref.core.problem", "functools")
    return [
        name
        for name in dir(owner)
        if not name.startswith("_") and getattr(getattr(owner, name), "__module__", "") in homes
    ]


def explain(error: BaseException) -> str:
    """The error with the line of the user's code that raised it."""
    ours = ("<frozen", *evoref.__path__, str(Path(traceback.__file__).parent))
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    lines = traceback.format_list(theirs[-1:]) + traceback.format_exception_only(error)
    return "".join(lines).rstrip()
