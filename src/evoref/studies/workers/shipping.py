"""Pack a study for workers that may share no disk with this process, and unpack it there.

The user's objects travel by value, as they are now. The sources of their modules travel too, for
what is imported during a run and for objects that cannot be pickled.
"""

import contextlib
import hashlib
import pickle
import sys
import uuid
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import ClassVar

from evoref._version import __version__
from evoref.errors import EvorefError
from evoref.frameworks.adapter import Adapter
from evoref.paths import cache_folder
from evoref.studies.playing import Player
from evoref.studies.usercode import loading, pickling
from evoref.studies.usercode.fingerprint import Fingerprint
from evoref.studies.workers.messages import Parcel

_VERSIONS = f"evoref {__version__} on Python {sys.version_info[0]}.{sys.version_info[1]}"


def pack(player: Player, fingerprints: Sequence[Fingerprint]) -> Parcel:
    files = {name: path for mark in fingerprints for name, path in mark.files.items()}
    code = {name: (str(path), loading.source(name, path)) for name, path in files.items()}
    try:
        pickled = pickling.dumps(player, files)
    except Exception as error:  # pickling runs the objects' own code, which may raise anything
        unambiguous = all(mark.files.items() <= files.items() for mark in fingerprints)
        pickled = _by_reference(player, None if unambiguous else error)
    imported = [name for name in files if loading.has_imported(name)]
    data = pickle.dumps((_VERSIONS, _frameworks(player), code, imported, pickled))
    digest = hashlib.sha256(repr(sorted(code.items())).encode()).hexdigest()
    return Parcel(uuid.uuid4().hex, digest, player.timeout, data)


def unpack(data: bytes) -> Player:
    versions, frameworks, code, imported, pickled = pickle.loads(data)
    if versions != _VERSIONS:
        raise EvorefError(f"It has {_VERSIONS}, but the study needs {versions}.")
    _Shipped.code = code
    if _Shipped not in sys.meta_path:
        sys.meta_path.insert(0, _Shipped)
    for name in imported:  # for what they set up; their data files may not be on this machine
        with contextlib.suppress(Exception, SystemExit):
            import_module(name)
    player = pickling.loads(pickled)
    for name, version in _frameworks(player).items():
        if version != frameworks[name]:
            raise EvorefError(f"Its {name} is version {version}, not {frameworks[name]}.")
    return player


def _frameworks(player: Player) -> dict[str, str]:
    """Each machine has its own copy of a framework."""
    return {o.name: o.describe().version for o in player.optimizers if isinstance(o, Adapter)}


def _by_reference(player: Player, failure: Exception | None) -> bytes:
    """Leave the workers to import what cannot be pickled, unless `failure` rules that out."""
    culprit = "The study"
    named = [*zip(player.labels, player.optimizers, strict=True)]
    try:
        for name, item in [*named, *((problem.name, problem) for problem in player.problems)]:
            culprit = name
            pickling.dumps(item, {})
        culprit = "The study"
        if failure:
            raise failure
        return pickling.dumps(player, {})
    except Exception as error:
        raise EvorefError(
            f"{culprit} cannot be sent to worker processes: {error}. Create that object inside "
            "the function, or run in this process with jobs=1 and no timeout."
        ) from error


class _Shipped:
    """Imports the user's modules as they were when the study began."""

    code: ClassVar[dict[str, tuple[str, bytes]]] = {}

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        if name not in cls.code:
            if not any(module.startswith(f"{name}.") for module in cls.code):
                return None
            found = PathFinder.find_spec(name, path)  # it is a package without an __init__.py
            return found if found and not found.origin else ModuleSpec(name, None, is_package=True)
        file, source = Path(cls.code[name][0]), cls.code[name][1]
        if not file.is_file():  # Numba's cache and tracebacks need one
            with contextlib.suppress(OSError):
                file = _copy(file.name, source)
        loader = _Loader(name, str(file))
        loader.source = source
        return spec_from_file_location(name, file, loader=loader)


class _Loader(loading.SourceLoader):
    """A run may import a module that has a stand-in, as `pickle` and `multiprocessing` do.

    It then gets that very module, with the objects and values that were sent.
    """

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return pickling.stand_ins.get(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        sent = {key: value for key, value in vars(module).items() if not key.startswith("__")}
        try:
            super().exec_module(module)
        finally:
            vars(module).update(sent)


def _copy(name: str, source: bytes) -> Path:
    file = cache_folder() / "sources" / hashlib.sha256(source).hexdigest()[:20] / name
    if not file.is_file():
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_name(uuid.uuid4().hex)
        draft.write_bytes(source)
        draft.replace(file)
    return file
