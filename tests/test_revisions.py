"""A change in the numbers that a seed gives must come with a new `revision`.

Resuming compares revisions, so this is what keeps runs of different releases apart. After raising
one, or adding an algorithm or a problem, store the numbers with `python -m tests.test_revisions`.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import evoref
from evoref import algorithms, catalogue
from evoref.algorithms.presets import presets
from tests.support import tape

STORED = Path(__file__).with_name("revisions.json")
VARIANTS = {"classic": "(dim=3, rotate=true)", "cec2010": "(instance=1)"}
FROM_IOH = ("bbob", "cec2013", "cec2022")  # their numbers go with its version


def of_optimizer(name):
    """A short run, so that rounding on another processor cannot grow into another run."""
    points = tape(name, lambda x: (x - 1) @ (x - 1), [-5] * 3, [4] * 3, 600)
    return [algorithms.optimizer(name).algorithm.revision, float(np.abs(points).sum())]


def of_problem(name):
    problem = evoref.problem(name)
    value = problem.evaluate(problem.sample(1)[0])
    digest = np.arcsinh([value.f, *value.g, *value.h]).sum()
    return [catalogue.suites()[problem.facts.suite].revision, float(digest)]


def measure(name):
    return of_problem(name) if "/" in name else of_optimizer(name)


@pytest.mark.parametrize("name", json.loads(STORED.read_text()))
def test_a_revision_always_gives_the_same_numbers(name):
    assert measure(name) == pytest.approx(json.loads(STORED.read_text())[name], rel=1e-8)


if __name__ == "__main__":
    suites = [s + VARIANTS.get(s, "") for s in catalogue.suites() if s not in FROM_IOH]
    problems = [facts.name for suite in suites for facts in catalogue.expand(suite)]
    names = [*algorithms.references(), *presets(), *problems]
    lines = [f'"{name}": {measure(name)}' for name in names]
    STORED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
