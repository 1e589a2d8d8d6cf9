"""`Configuration`: an algorithm with its values set. It is the optimiser that a study runs."""

from collections.abc import Mapping
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np

from evoref import names
from evoref._version import __version__
from evoref.algorithms.algorithm import Algorithm
from evoref.algorithms.presets import Preset
from evoref.core.optimizer import Description, Optimizer
from evoref.core.problem import Problem
from evoref.core.stream import GENERATOR
from evoref.core.task import Task
from evoref.errors import EvorefError
from evoref.names import Value


class Configuration(Optimizer):
    compiled = True

    def __init__(
        self, algorithm: Algorithm, given: Mapping[str, Value], preset: Preset | None = None
    ) -> None:
        self.algorithm, self.preset = algorithm, preset
        base = preset.name if preset else algorithm.name
        inherited = algorithm.resolve(preset.options if preset else {})
        try:
            self.values = algorithm.resolve(_overlay(algorithm, inherited, given))
        except EvorefError as error:
            raise EvorefError(f"{names.spell(base, given)}: {error}") from None
        self.name = names.spell(base, {k: self.values[k] for k in self.values if k in given})
        self._options = algorithm.record(self.values)

    def __call__(self, task: Task) -> None:
        task._saw_constraints = self.algorithm.reads_constraints
        with self.algorithm.context():
            task._compiled_run(self.algorithm.entry.call, self._options, *self._points(task.dim))

    def prepare(self) -> None:
        self.algorithm.entry.call  # noqa: B018

    def check(self, problem: Problem) -> None:
        try:
            self._points(problem.dim)
            for reason in self.algorithm.misfits(SimpleNamespace(**self.values), problem):
                raise EvorefError(reason)
        except EvorefError as error:
            raise EvorefError(f"{self.name} cannot run on {problem.name}: {error}") from None

    def describe(self) -> Description:
        algorithm, preset = self.algorithm, self.preset
        idle = algorithm.idle(self.values)
        changes = tuple(
            f"{name}={names.spell_value(value)}: {algorithm.parameters[name].in_words(value)}."
            for name, value in self.values.items()
            if value != algorithm.defaults[name]
        )
        return Description(
            name=self.name,
            kind="preset" if preset else "reference",
            title=algorithm.title + (f", set up like {preset.framework}" if preset else ""),
            source=f"{preset.framework}, {preset.version}" if preset else algorithm.source,
            version=f"evoref {__version__}",
            generator=GENERATOR,
            algorithm=algorithm.name,
            parameters={name: value for name, value in self.values.items() if name not in idle},
            departures=changes if preset else changes + algorithm.departures,
            notes=preset.notes if preset else algorithm.notes,
            code=f"{algorithm.name} revision {algorithm.revision}",
        )

    def _points(self, dim: int) -> list[np.ndarray]:
        return [p.array(name, self.values[name], dim) for name, p in self.algorithm.points.items()]

    def __reduce__(self) -> Any:
        return import_module(__package__).optimizer, (self.name,)


def _overlay(
    algorithm: Algorithm, inherited: Mapping[str, Value], given: Mapping[str, Value]
) -> dict[str, Value]:
    """`given` on top of a preset, less those of its values that `given` leaves without effect."""
    checked = {
        name: algorithm.parameters[name].checked(name, value)
        for name, value in given.items()
        if name in algorithm.parameters
    }
    idle = algorithm.idle({**inherited, **checked})
    return {name: value for name, value in inherited.items() if name not in idle} | dict(given)
