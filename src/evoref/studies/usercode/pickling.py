"""Pickle the user's objects by value, so that in a worker they behave as they do at home.

Plain cloudpickle gives a module and its functions separate globals, leaves them where `pickle`,
and so `multiprocessing`, cannot find them by name, and drops their file from tracebacks.
"""

import io
import marshal
import pickle
import sys
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

_IDENTITY = ("__package__", "__path__", "__file__")
_MACHINERY = ("__builtins__", "__spec__", "__loader__")

# In a worker, by name: modules that hold only what was sent. Importing one fills in the rest.
stand_ins: dict[str, ModuleType] = {}


def dumps(value: object, files: Mapping[str, Path]) -> bytes:
    """`value`, with all that it uses of the modules in `files` and of the script or notebook."""
    modules = [sys.modules[name] for name in files if name in sys.modules]
    registered = cloudpickle.list_registry_pickle_by_value()
    added = [module for module in modules if module.__name__ not in registered]
    pickler = _Pickler(data := io.BytesIO(), [*modules, sys.modules["__main__"]], files)
    try:
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        pickler.dump(value)
        pickler.dump(pickler.definitions)
    finally:
        for module in added:
            cloudpickle.unregister_pickle_by_value(module)
    return data.getvalue()


def loads(data: bytes) -> Any:
    """Only for a worker: it replaces `__main__`, and what imported modules have defined."""
    sys.modules["__main__"] = main = ModuleType("__main__")
    main.__spec__ = ModuleSpec("__main__", None)  # or a spawned process would run the script again
    stand_ins.clear()
    unpickler = pickle.Unpickler(io.BytesIO(data))
    value = unpickler.load()
    for scope, definition in unpickler.load():
        scope[definition.__name__] = definition
    return value


class _Reduced:
    """Is unpickled as `function(*arguments)`."""

    def __init__(self, function: Any, *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> Any:
        return self._call


class _Pickler(cloudpickle.Pickler):
    def __init__(
        self, file: io.BytesIO, modules: Sequence[ModuleType], files: Mapping[str, Path]
    ) -> None:
        super().__init__(file)
        self.definitions: list[tuple[_Reduced, object]] = []  # top-level functions and classes
        self._homes: dict[ModuleType, _Reduced] = {}
        for module in modules:
            scope, name = vars(module), module.__name__
            is_namesake = name in files and files[name] != Path(scope.get("__file__") or "")
            identity = {key: scope[key] for key in _IDENTITY if key in scope}
            self._homes[module] = home = _Reduced(_home, name, identity, is_namesake)
            self.globals_ref[id(scope)] = _Reduced(vars, home)  # its functions' globals

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, ModuleType) and value in self._homes and value.__name__ != "__main__":
            members = {k: v for k, v in vars(value).items() if k not in _MACHINERY}
            return _same, (self._homes[value],), members
        if isinstance(value, FunctionType | type):
            module = sys.modules.get(value.__module__)
            if module and module in self._homes and vars(module).get(value.__name__) is value:
                self.definitions.append((self.globals_ref[id(vars(module))], value))
        return super().reducer_override(value)


def _home(name: str, identity: dict[str, Any], is_namesake: bool) -> ModuleType:
    """The worker's own import of the module, or else a stand-in: importing may do anything."""
    if is_namesake:  # another folder's module has this name
        module = ModuleType(name)
    else:
        module = sys.modules.get(name) or stand_ins.setdefault(name, ModuleType(name))
    if not hasattr(module, "__file__"):
        vars(module).update(identity)
    return module


def _same(module: ModuleType) -> ModuleType:
    return module
