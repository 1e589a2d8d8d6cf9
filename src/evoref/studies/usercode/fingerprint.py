"""A hash of the user's code that changes when its behaviour may, and is the same in any process.

It follows what the code refers to: closures, defaults, globals, attributes and classes. The rest
of its own file or notebook does not count. Another local module counts whole, and a library by
name and version.
"""

import copyreg
import ctypes
import dis
import hashlib
import io
import logging
import random
import sys
from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from importlib import metadata
from pathlib import Path, PurePath
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np
from numba.extending import is_jitted

from evoref.studies.usercode import imports

_DEEPEST = 30  # deeper objects wait their turn, so that a long chain cannot overflow the stack
_PLAIN = (type(None), bool, int, float, complex, str, bytes, range, type(...))
# Their state changes with use, or from process to process, and is no part of a definition.
_BY_TYPE = (io.IOBase, logging.Logger, random.Random, np.random.Generator, np.random.RandomState)
_BOOKKEEPING = {
    *("__dict__", "__weakref__", "__doc__", "__module__", "__firstlineno__", "__slotnames__"),
    *("__annotations__", "__annotate_func__", "__annotations_cache__", "__dataclass_fields__"),
    *("__orig_bases__", "__parameters__", "__abstractmethods__", "_abc_impl"),
}
# These differ with the layout of the source, or with what else its notebook cell imports.
_NO_EFFECT = {"NOP", "PUSH_NULL", "EXTENDED_ARG", "RESUME"}
_UNVERSIONED = {"evoref", "numpy", "numba", "__main__"}  # a manifest has their versions anyway
_WRAPPERS = ("builtins", "functools", "numba")  # their wrappers add only caches
_DRIFTED: dict[str, tuple[str, dict[str, str]]] = {}  # after runs: the digest and parts before


class Fingerprint:
    """`digest` is the hash. `parts` has one for each named piece, to say what has changed."""

    def __init__(self, *roots: object) -> None:
        self.parts: dict[str, str] = {}
        self.modules: set[str] = set()  # all that were met, local or not
        self.imported: set[str] = set()  # those that a function imports when it is called
        self._roots = roots
        self._homes = {_home(root) for root in roots}
        self._seen: dict[int, tuple[object, str]] = {}
        self._names: list[tuple[str, ...]] = [()]  # the attributes that the current code mentions
        self._folder: Path | None = None
        self._depth, self._deferred = 0, list[object]()
        whole = self._of(roots)
        for value in self._deferred:  # it grows meanwhile
            whole = _hash(whole, *self._pieces(value))
        for name, path in imports.closure(self.modules - self._homes).items():
            if name not in self._homes:
                self.parts[f"the module {name}"] = _hash(imports.meaning(path.read_bytes()))
        for top in {name.partition(".")[0] for name in self.modules} - _UNVERSIONED:
            if top not in sys.stdlib_module_names and not imports.file_of(top):
                self.parts[f"the version of {top}"] = _version(top)
        self.files = imports.closure(self.modules)
        self._seen, self._deferred = {}, []
        self._found = _hash(whole, *sorted(map(str, self.parts.items())))
        self.digest, self.parts = _DRIFTED.get(self._found, (self._found, self.parts))

    def allow_drift(self) -> None:
        """Call it after runs in this process: what they did to counters and logs is no edit."""
        if (found := Fingerprint(*self._roots)._found) != self._found:
            _DRIFTED[found] = self.digest, self.parts

    def _of(self, value: Any) -> str:
        if type(value) in _PLAIN:
            return hex(value) if type(value) is int else repr(value)
        if isinstance(value, ModuleType):
            return self._module(value)
        if isinstance(value, tuple | frozenset):  # whether equal ones are one object is chance
            return _hash(*self._pieces(value))
        if id(value) in self._seen:
            return self._seen[id(value)][1]
        digest = f"object {len(self._deferred)}"  # stands for it in a cycle, or if it is put off
        self._seen[id(value)] = value, digest  # the value is kept, so that its id is too
        if self._depth == _DEEPEST:
            self._deferred.append(value)
            return digest
        self._depth += 1
        digest = _hash(*self._pieces(value))
        self._depth -= 1
        self._seen[id(value)] = value, digest
        return digest

    def _named(self, part: str, digest: str) -> str:
        self.parts[part] = _hash(self.parts.get(part, ""), digest)
        return digest

    def _pieces(self, value: Any) -> Iterator[str | bytes]:
        if is_jitted(value):
            yield from (self._of(value.py_func), self._of(value.targetoptions))
        elif isinstance(value, FunctionType | type) and not self._is_users(value):
            yield f"{value.__module__}.{value.__qualname__}"
            if isinstance(value, FunctionType):  # a library's decorator may hold the user's code
                yield from (self._of(v) for _, v in _cells(value) if callable(v) or _plain(v))
        elif isinstance(value, FunctionType):
            yield from self._function(value)
        elif isinstance(value, type):
            members = {k: v for k, v in vars(value).items() if k not in _BOOKKEEPING}
            yield self._named(f"the class {value.__name__}", self._of((value.__bases__, members)))
        elif isinstance(value, MethodType):
            yield from map(self._of, (value.__func__, value.__self__))
        elif isinstance(value, property):
            yield from map(self._of, (value.fget, value.fset))
        elif isinstance(value, cached_property):
            yield self._of(value.func)
        elif isinstance(value, PurePath):  # a project may be moved
            inside = self._folder is not None and value.is_relative_to(self._folder)
            yield str(value.relative_to(self._folder or "") if inside else value)
        elif isinstance(value, ctypes.CDLL):
            library = Path(value._name or "")
            yield library.read_bytes() if library.is_file() else library.name
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
            yield f"{value.dtype} {value.shape}"
            yield hashlib.sha256(
                np.ascontiguousarray(value).reshape(-1).view(np.uint8).data
            ).digest()
        elif type(value) in (list, tuple):
            yield from map(self._of, value)
        elif type(value) is dict:
            yield from (self._of(item) for pair in list(value.items()) for item in pair)
        elif isinstance(value, set | frozenset):
            yield from sorted(map(self._of, value))
        else:
            yield self._of(type(value))
            if not isinstance(value, _BY_TYPE):
                yield from map(self._of, _state(value))

    def _is_users(self, value: FunctionType | type) -> bool:
        name = value.__module__ or "__main__"
        self.modules.add(name)
        if name in self._homes or name == "__main__" or name not in sys.modules:
            return True
        return imports.file_of(name) is not None

    def _function(self, function: FunctionType) -> Iterator[str]:
        code, scope = _read(function.__code__), function.__globals__
        if self._folder is None and scope.get("__file__"):
            self._folder = Path(scope["__file__"]).parent
        for statement in code.imports:
            self.imported.update(imports.imported(*statement, scope.get("__package__")))
        self.modules |= self.imported
        self._names.append(code.names)
        defaults = self._of((function.__defaults__, function.__kwdefaults__, vars(function)))
        yield self._named(f"the function {function.__name__}", _hash(code.digest, defaults))
        used = [(name, scope[name]) for name in code.globals if name in scope]
        if {"globals", "eval", "exec"} & set(code.globals):  # it may use any of them by name
            used += [(k, v) for k, v in scope.items() if k[0] != "_" and (callable(v) or _plain(v))]
        for name, value in (*_cells(function), *used):
            digest = self._of(value)
            is_code = isinstance(value, FunctionType | type | ModuleType)
            yield digest if is_code else self._named(f"the value of {name}", digest)
        self._names.pop()

    def _module(self, module: ModuleType) -> str:
        """Its name, and the present values of the attributes in use, which a script may set."""
        name, mentioned = module.__name__, self._names[-1]
        self.modules.add(name)
        members = vars(module)
        is_folder = "__path__" in members and not members.get("__file__")
        if not (is_folder or imports.is_local(members.get("__file__") or "")):
            return name
        if name.partition(".")[0] == "evoref":
            return name
        self._names.append(tuple(n for n in mentioned if n != name.rpartition(".")[2]))
        used = [self._of(members[n]) for n in mentioned if n in members and n[:2] != "__"]
        self._names.pop()
        return _hash(name, *used)


class _Code:
    """What a code object does, and the names that it uses, with the functions nested in it."""

    def __init__(self, code: CodeType) -> None:
        self.names, self.globals = code.co_names, list[str]()
        self.imports: list[tuple[str, int, tuple[str, ...]]] = []
        steps = [step for step in dis.get_instructions(code) if step.opname not in _NO_EFFECT]
        offsets = [step.offset for step in steps]
        words = [f"{code.co_argcount} {code.co_kwonlyargcount} {code.co_varnames}"]
        for i, step in enumerate(steps):
            argument = step.argval
            if step.opcode in dis.hasconst and step.arg is not None:
                argument = code.co_consts[step.arg]
            if isinstance(argument, CodeType):
                inner = _read(argument)
                self.names += inner.names
                self.globals += inner.globals
                self.imports += inner.imports
                argument = inner.digest
            elif isinstance(argument, frozenset):
                argument = sorted(map(repr, argument))
            elif step.opcode in dis.hasjrel:
                argument = int(np.searchsorted(offsets, argument))
            elif step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and argument[:2] != "__":
                self.globals.append(argument)
            elif step.opname == "IMPORT_NAME":
                self.imports.append((argument, steps[i - 2].argval, steps[i - 1].argval or ()))
            words.append(f"{step.opname.replace('LOAD_METHOD', 'LOAD_ATTR')} {argument!r}")
        self.globals = list(dict.fromkeys(self.globals))
        if {"import_module", "__import__"} & set(code.co_names):
            texts = [text for text in code.co_consts if isinstance(text, str)]
            self.imports += [(t, 0, ()) for t in texts if t.replace(".", "_").isidentifier()]
        self.digest: str = _hash(*words)


_read = lru_cache(maxsize=4096)(_Code)


def _state(value: Any) -> list[object]:
    """What pickling would keep of an object, less what it has merely cached."""
    kind = type(value)
    if kind.__module__.partition(".")[0] in _WRAPPERS and hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if kind is MappingProxyType:
        return [dict(value)]
    try:
        reducer = copyreg.dispatch_table.get(kind)
        reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    except Exception:  # such as a lock: its type is all that can be known
        return [getattr(value, "__dict__", None), getattr(value, "__name__", None)]
    if isinstance(reduced, str):
        return [reduced, getattr(value, "__wrapped__", None)]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced[1:]]


def _cells(function: FunctionType) -> Iterator[tuple[str, object]]:
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            yield name, cell.cell_contents
        except ValueError:  # not yet assigned
            continue


def _plain(value: object) -> bool:
    return type(value) in _PLAIN or isinstance(value, np.ndarray)


def _home(root: Any) -> str:
    """The module that defines it, unless that is one of evoref's."""
    while isinstance(root, partial):
        root = root.func
    name = getattr(root, "__module__", None) or ""
    return "" if name.partition(".")[0] in ("evoref", "numpy", "builtins") else name


@lru_cache(maxsize=256)
def _version(package: str) -> str:
    try:
        return metadata.version(package)
    except (metadata.PackageNotFoundError, ValueError):
        distributions = _distributions().get(package)
        return metadata.version(distributions[0]) if distributions else ""


_distributions = lru_cache(metadata.packages_distributions)


def _hash(*pieces: str | bytes) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        data = piece if isinstance(piece, bytes) else piece.encode(errors="surrogatepass")
        digest.update(len(data).to_bytes(8) + data)
    return digest.hexdigest()[:16]
