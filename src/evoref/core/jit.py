"""How evoref compiles: the options, decided once, and a cache that cannot go stale.

Compiled code runs without reference counts, which is most of its speed in few dimensions, so it
cannot allocate: see `workspace`. That option and the cache classes are private to Numba. With
`native` and `pipeline`, this is all that depends on its version: they are tested with Numba 0.68.
"""

import contextlib
import hashlib
import sys
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import llvmlite
import numba
from numba.core import caching
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from evoref.core.interrupts import through_callbacks
from evoref.core.pipeline import DisjointCompiler, EntryCompiler, Helper, HelperCompiler
from evoref.errors import EvorefError
from evoref.paths import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

_CONFIG: Any = numba.config
_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",  # x / 0 is inf or NaN, for the referee to judge
    "fastmath": {"contract"},  # never `nnan` or `ninf`, which would remove the checks for NaN
    "no_cfunc_wrapper": True,
    "pipeline_class": EntryCompiler,
}


def _internal(function: F, **options: Any) -> F:
    options = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": HelperCompiler, **options}
    dispatcher: Any = numba.njit(**options)(function)
    if not _CONFIG.DISABLE_JIT:
        dispatcher.__class__ = Helper
    return dispatcher


def inline(function: F) -> F:
    """A small compiled helper, merged into its callers so that their loops vectorise."""
    return _internal(function, forceinline=True)


def disjoint(function: F) -> F:
    """`inline`, with a promise that saves checks: no array that it writes overlaps another."""
    return _internal(function, forceinline=True, pipeline_class=DisjointCompiler)


def kernel(function: F) -> F:
    """A compiled helper that is large or rarely run. It is never merged into its callers."""
    return _internal(function, forceinline=False)  # unset, it would be its first caller's


def summing(function: F) -> F:
    """A helper whose sums and products may be taken in any order, so that they vectorise."""
    return _internal(function, forceinline=True, fastmath={"contract", "reassoc"})


class Entry:
    """A compiled function with one signature. It is compiled or loaded on first use."""

    def __init__(self, function: Callable[..., Any], signature: Any, **options: Any) -> None:
        self.function, self.signature = function, signature
        self._options = _OPTIONS | options
        self.dispatcher: Any = None
        _source_hash(function.__module__)  # read the sources now, before anyone can edit them

    @cached_property
    def call(self) -> Callable[..., Any]:
        """The function for Python. It checks no types: its caller must."""
        return self._compiled.entry_point

    @cached_property
    def address(self) -> int:
        """The function for `native.call_formula`."""
        library, name = self._compiled.library, self._compiled.fndesc.llvm_func_name
        return library.get_pointer_to_function(name)

    @cached_property
    def _compiled(self) -> Any:
        if _CONFIG.DISABLE_JIT:
            raise EvorefError("evoref's referee is compiled code. Unset NUMBA_DISABLE_JIT.")
        # Threads may come here together, and must share one copy.
        with through_callbacks(), global_compiler_lock:
            if self.dispatcher is None:
                self.dispatcher = numba.njit(**self._options)(self.function)
                if self.function.__closure__ is None:
                    self.dispatcher._cache = _Cache(self.function)
            self.dispatcher.compile(self.signature)
            return self.dispatcher.overloads[tuple(self.signature.args)]


def entry(signature: Any, **options: Any) -> Callable[[Callable[..., Any]], Entry]:
    return lambda function: Entry(function, signature, **options)


def _source_hash(module: str) -> str:
    """A hash of all that a kernel may call: `core`, and the package or file that holds it."""
    core = Path(__file__).parent
    if module.startswith("evoref."):
        return _hash_sources(core, core.parent / module.split(".")[1])
    return _hash_sources(core, Path(getattr(sys.modules[module], "__file__", core)))


@cache
def _hash_sources(*places: Path) -> str:
    digest = hashlib.sha256()
    for place in places:
        for path in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            digest.update(path.read_bytes())
    return digest.hexdigest()


@cache
def _machine() -> str:
    """All else that shapes machine code. Machines that share a home folder keep apart."""
    codegen, config = cpu_target.target_context.codegen(), _CONFIG
    settings = (config.OPT, config.BOUNDSCHECK, config.LOOP_VECTORIZE, config.SLP_VECTORIZE)
    return repr((numba.__version__, llvmlite.__version__, codegen.magic_tuple(), settings))


class _CacheFiles(caching.CompileResultCacheImpl):
    """Numba checks only a function's own file. Here the folder's name covers its callees too."""

    def __init__(self, function: Callable[..., Any]) -> None:
        key = hashlib.sha256((_source_hash(function.__module__) + _machine()).encode())
        folder = cache_folder() / "kernels" / key.hexdigest()[:20]
        self._lineno = function.__code__.co_firstlineno
        self._filename_base = f"{function.__module__}.{function.__name__}.py{sys.version_info[1]}"
        self._locator = SimpleNamespace(
            get_cache_path=lambda: str(folder),
            get_source_stamp=lambda: 0,
            ensure_cache_path=lambda: folder.mkdir(parents=True, exist_ok=True),
        )


class _Cache(caching.FunctionCache):
    """A cache that cannot be written, or is damaged, costs a compilation and nothing more."""

    _impl_class = _CacheFiles

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)
