"""`Adapter`: one algorithm of a real framework, with its parameters set."""

import math
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from evoref import algorithms, names
from evoref.algorithms.parameters import Number
from evoref.core.optimizer import Description
from evoref.errors import EvorefError, unknown
from evoref.frameworks import catalogue, copies, installs, launching, pool, wire
from evoref.frameworks.bridge import Bridged
from evoref.frameworks.child import Child, Launch
from evoref.frameworks.installs import NotReady
from evoref.frameworks.wire import ChildFailed
from evoref.names import Value, spell_value

if TYPE_CHECKING:
    from evoref.core.problem import Problem
    from evoref.core.task import Task

_WRAPPER = ("constraints", "penalty")  # the parameters of evoref's wrapper for constraints
_PENALTY = Number(1e6, "the weight of the violation")
_SHOWN_DIGITS: dict[str, Any] = {"rtol": 1e-5, "atol": 1e-6}  # pagmo shows no more than six
_RESTARTS = {"off": 0, "ipop": 30}  # a population that doubles 30 times outlasts any budget


class Adapter(Bridged):
    def __init__(self, text: str) -> None:
        base, given = names.parse(text)
        parts = catalogue.split(base)
        found = catalogue.matching(parts)
        if not parts.algorithm:
            choices = ", ".join(f"{f.family}/{name}" for f in found for name in f.algorithms)
            raise EvorefError(f"{base} is a framework. Name one of its algorithms: {choices}.")
        self.framework, self.pinned, self.algorithm = found[0], parts.version, parts.algorithm
        self.implementation = self.framework.algorithms[self.algorithm]
        self.worst = self.implementation.worst
        self.base = f"{parts.framework}{'@' if self.pinned else ''}{self.pinned}/{self.algorithm}"
        self._reference = algorithms.algorithm(self.algorithm)
        self.fixed = self.implementation.fixed | self._edits()
        try:
            self.values = self._resolve(given)
        except EvorefError as error:
            raise EvorefError(f"{names.spell(self.base, given)}: {error}") from None
        self.name = names.spell(self.base, {k: v for k, v in self.values.items() if k in given})
        self.read_back: dict[str, Any] = {}  # what the framework held in its latest run
        self._sent: dict[str, Any] = {}
        self._launch: Launch | None = None

    def launch(self) -> Launch:
        if self._launch is None:
            install = installs.find(self.framework, self.pinned)
            self._launch = launching.launch(self.framework, install)
        return self._launch

    def check(self, problem: "Problem") -> None:
        installs.find(self.framework, self.pinned)
        try:
            self._fit(problem)
        except EvorefError as error:
            raise EvorefError(f"{self.name} cannot run on {problem.name}: {error}") from None

    def prepare(self) -> None:
        child = pool.borrow(self.launch())
        try:
            if not child.await_task():
                raise ChildFailed(child.ending() or "it ended at once.")
        except ChildFailed as failure:
            command = installs.setup_command(self.framework, self.pinned)
            message = f"{self._failed(child, failure)}\nTo set it up afresh, run: {command}"
            raise NotReady(message, command) from None
        finally:
            pool.give_back(child)

    def close(self) -> None:
        if self._launch is not None:
            super().close()

    def describe(self) -> Description:
        framework, implementation, install = self.framework, self.implementation, None
        with suppress(NotReady):
            install = installs.find(framework, self.pinned)
        version = install.version if install else self.pinned or framework.version
        fixed = [
            f"{name}={spell_value(value)} is fixed in {framework.title}."
            for name, value in self.fixed.items()
        ]
        notes = list(implementation.notes)
        if "penalty" in self.values:
            notes.append("evoref hands it f + penalty * violation, and no constraints.")
        elif implementation.constraints:
            notes.append(f"Constraints go through {implementation.constraints}.")
        if math.isfinite(self.worst):
            notes.append(
                f"Infinity upsets it, so a value that is not finite becomes {self.worst:g}."
            )
        if install and install.libraries:
            libraries = (f"{name} {number}" for name, number in install.libraries.items())
            notes.append(f"It runs with {', '.join(libraries)}.")
        return Description(
            name=self.name,
            kind="framework",
            title=f"{implementation.entry} of {framework.title}",
            source=f"{framework.title} {version}".strip(),
            version=version,
            generator=implementation.generator or framework.generator,
            algorithm=self.algorithm,
            parameters=dict(self.values),
            departures=tuple(fixed),
            notes=tuple(notes),
            code=launching.code(framework, install),
        )

    def _edits(self) -> dict[str, Value]:
        """Fixed values that have been changed in the source of the user's copy."""
        edited = self.implementation.edited
        install = installs.recorded(self.framework, self.pinned) if edited else None
        if install is None:
            return {}
        found = {
            name: copies.stated(where, Path(install.paths[0])) for name, where in edited.items()
        }
        return {name: int(text) for name, text in found.items() if text}

    def _resolve(self, given: dict[str, Value]) -> dict[str, Value]:
        """The reference's defaults, which are the study's, unless given or fixed."""
        own, fixed = catalogue.PARAMETERS[self.algorithm], self.fixed
        values = {name: self._reference.defaults[name] for name in own} | fixed
        for name, value in given.items():
            if name in fixed:
                if str(value).lower() != str(fixed[name]).lower() and value != fixed[name]:
                    raise EvorefError(
                        f"{self.framework.title} fixes {name} at {spell_value(fixed[name])}, so "
                        f"it cannot be {spell_value(value)}. Leave {name} out."
                    )
            elif name in own:
                values[name] = self._reference.parameters[name].checked(name, value)
                self._within_limits(name, values[name])
            elif name in _WRAPPER:
                continue
            elif name in self._reference.parameters:
                raise EvorefError(
                    f"{self.framework.title} cannot set {name}. It takes "
                    f"{', '.join(key for key in own if key not in fixed)}; evoref's own "
                    f"{self.algorithm} has every option."
                )
            else:
                raise unknown("parameter", name, [*own, *_WRAPPER])
        if "tournament_size" in own and values["tournament_size"] > values["population"]:  # type: ignore[operator]
            raise EvorefError("tournament_size cannot exceed population.")
        if given.keys() & _WRAPPER:
            if str(given.get("constraints")).lower() != "penalty":
                raise EvorefError("The one wrapper for constraints is constraints=penalty.")
            weight = _PENALTY.checked("penalty", given.get("penalty", _PENALTY.default))
            values |= {"constraints": "penalty", "penalty": weight}
        return values

    def _within_limits(self, name: str, value: Any) -> None:
        title = self.framework.title
        if isinstance(value, str) and name != "x0" and value not in _RESTARTS:
            allowed = " or ".join(_RESTARTS) if name == "restarts" else "a number"
            raise EvorefError(f"{title} takes {allowed} for {name}, not {value}.")
        if name in self.implementation.ranges:
            low, high = self.implementation.ranges[name]
            if not low <= value <= high:
                span = f"from {low:g} to {high:g}" if high < math.inf else f"of at least {low:g}"
                raise EvorefError(f"{title} needs a {name} {span}, not {value:g}.")
        if name == "population" and self.implementation.even and value % 2:
            raise EvorefError(f"{title} needs an even population, not {value}.")

    def _fit(self, problem: "Problem | Task") -> None:
        self._within_limits("dim", problem.dim)
        x0 = self._x0(problem.dim)
        if len(x0) and not ((problem.lower <= x0) & (x0 <= problem.upper)).all():
            raise EvorefError("x0 lies outside the box.")
        handled = self.implementation.constraints or "penalty" in self.values
        if problem.n_ineq + problem.n_eq and not handled:
            raise EvorefError(
                f"this algorithm of {self.framework.title} has no interface for constraints. "
                f"Choose a wrapper: {self.base}(constraints=penalty, penalty=1e6) minimises "
                "f + penalty * violation."
            )

    def _x0(self, dim: int) -> np.ndarray:
        """The start point that the user chose. Empty if there is none."""
        if "x0" not in self.values or "x0" in self.fixed:
            return np.zeros(0)
        return self._reference.points["x0"].array("x0", self.values["x0"], dim)

    def _constraints(self, task: "Task") -> tuple[int, int]:
        """To a framework all are inequalities, or there are none if the penalty hides them."""
        n_ineq = 0 if "penalty" in self.values else task.n_ineq + task.n_eq
        return n_ineq, 0

    def _table(self, task: "Task", x: np.ndarray) -> np.ndarray:
        seen = task.evaluate(x)
        if "penalty" in self.values:
            with np.errstate(all="ignore"):
                return (seen.f + self.values["penalty"] * seen.violation)[:, None]
        return np.column_stack([seen.f, seen.g, np.abs(seen.h) - task.tolerance])

    def _relay(self, child: Child, task: "Task") -> object:
        self._fit(task)
        return super()._relay(child, task)

    def _hear(self, child: Child, task: "Task", word: bytes, rest: bytes) -> None:
        if word == b"settings":
            self._sent, self.read_back = self._settings(task), {}
            child.send(wire.settings(self.algorithm, self._sent))
        elif word == b"set":
            name, _, digits = rest.decode().partition(" ")
            held = wire.decode(digits.encode())
            meant = self._sent.get(name, self.values[name])
            if isinstance(meant, str) or not np.allclose(held, meant, **_SHOWN_DIGITS):
                raise ChildFailed(
                    f"{self.framework.title} holds {name}={spell_value(held.squeeze().tolist())}, "
                    f"not {spell_value(self.values[name])}. evoref's adapter does not fit this "
                    "version or copy."
                )
            self.read_back[name] = held if name == "x0" else held.item()
        else:
            super()._hear(child, task, word, rest)

    def _settings(self, task: "Task") -> dict[str, Any]:
        own = catalogue.PARAMETERS[self.algorithm]
        sent: dict[str, Any] = {k: self.values[k] for k in own if k not in self.fixed}
        if "restarts" in sent:
            sent["restarts"] = _RESTARTS[sent["restarts"]]
        if "x0" in sent:
            x0 = self._x0(task.dim)
            apart = np.random.default_rng([task.seed, 1])  # from a framework's default_rng(seed)
            sent["x0"] = x0 if len(x0) else apart.uniform(task.lower, task.upper)
        return sent

    def __reduce__(self) -> Any:
        """By name: another machine has the framework in another place."""
        return Adapter, (self.name,)
