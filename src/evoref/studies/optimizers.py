"""Turn whatever a user may call an optimiser into an `Optimizer`."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from numba.extending import is_jitted

from evoref import algorithms, frameworks, names
from evoref.core.optimizer import Description, Optimizer
from evoref.core.task import Task
from evoref.errors import EvorefError
from evoref.names import Value
from evoref.studies.usercode import loading
from evoref.studies.usercode.fingerprint import Fingerprint

Spec: TypeAlias = str | Optimizer | Callable[..., object]

# A path may hold brackets and colons of its own, so only what follows the name is parsed.
_OWN = re.compile(r"(.+?\.py|[^(]+)\s*:\s*([\w.]+\s*(?:\(.*)?)", re.S)


class UserFunction(Optimizer):
    """The user's own callable, which takes the task and perhaps keyword parameters."""

    def __init__(
        self,
        function: Callable[..., object],
        parameters: Mapping[str, Value] | None = None,
        source: str = "",
    ) -> None:
        self.function, self.parameters, self.source = function, dict(parameters or {}), source
        base = source.rpartition(":")[2] or _name_of(function)
        self.name = names.spell(source or base, self.parameters)
        self.label = names.spell(base, self.parameters)
        self._check_signature()

    def __call__(self, task: Task) -> object:
        return self.function(task, **self.parameters)

    def describe(self) -> Description:
        return self.description(Fingerprint(self.function))

    def description(self, fingerprint: Fingerprint) -> Description:
        inner = self.function.func if isinstance(self.function, partial) else self.function
        return Description(
            name=self.name,
            kind="function",
            title=(inner.__doc__ or "").strip().partition("\n")[0] or "The user's own function",
            source=self.source,
            generator="task.rng (NumPy's PCG64) and the global generators, seeded for each run",
            parameters=self.parameters,
            code=fingerprint.digest,
        )

    def _check_signature(self) -> None:
        function, fault = self.function, None
        if inspect.isclass(function) and any("__call__" in vars(c) for c in function.__mro__):
            fault = "it is a class, so pass an instance of it"
        elif inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
            fault = "with `yield` or `async`, calling it runs nothing"
        elif is_jitted(function):
            fault = "compiled code cannot take the task, so call it from a plain function"
        else:
            try:
                inspect.signature(function).bind(None, **self.parameters)
            except TypeError as error:
                fault = str(error)
            except ValueError:  # written in C, with no signature to check
                pass
        if fault:
            call = ", ".join(["task", *(f"{key}=..." for key in self.parameters)])
            raise EvorefError(
                f"{self.name} cannot be an optimiser: {fault}. An optimiser is called as f({call})."
            )


def resolve(spec: Spec, folder: Path | None = None) -> Optimizer:
    """The optimiser that a name or callable stands for. Relative paths start at `folder`."""
    if isinstance(spec, Optimizer):
        return spec
    if callable(spec):
        return UserFunction(spec)
    if not isinstance(spec, str):
        raise EvorefError(f"An optimiser is a name such as 'de' or a function, not {spec!r}.")
    text = spec.strip()
    if text.startswith("exec:"):
        return frameworks.optimizer(text, folder)
    if own := _OWN.fullmatch(text[: 2 * 4096]) if ":" in text else None:
        return _users(own[1], text[own.start(2) :], folder)
    if text.partition("(")[0].endswith(".py"):
        raise EvorefError(f"Name the function in that file too, as in {text}:my_search.")
    if frameworks.knows(text):
        return frameworks.optimizer(text, folder)
    return algorithms.optimizer(text)


def _users(place: str, call: str, folder: Path | None) -> Optimizer:
    attribute, parameters = names.parse(call)
    source = f"{place}:{attribute}"
    found = loading.load(source, folder)
    if not callable(found):
        raise EvorefError(f"{source} is a {type(found).__name__}, not a function of the task.")
    if isinstance(found, Optimizer) and not parameters:
        return found
    return UserFunction(found, _as_declared(found, parameters), source)


def _as_declared(function: Any, parameters: dict[str, Value]) -> dict[str, Value]:
    """Names are read in lower case, but a function may call its parameters F and CR."""
    try:
        declared = list(inspect.signature(function).parameters)
    except ValueError:
        return parameters
    spelling = {name.lower(): name for name in declared}
    return {k if k in declared else spelling.get(k, k): v for k, v in parameters.items()}


def _name_of(function: Any) -> str:
    if isinstance(function, partial):
        plain = {k: v for k, v in function.keywords.items() if isinstance(v, int | float | str)}
        return names.spell(_name_of(function.func), plain)
    return getattr(function, "__name__", type(function).__name__).strip("<>")
