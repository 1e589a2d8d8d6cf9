"""A change in the numbers that a seed gives must come with a new `revision`.

Resuming compares revisions, so this is what keeps runs of different releases apart. After raising
one, store the new numbers with `python -m tests.test_revisions`.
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
SUITES = {"ravber2025": "", "classic": "(dim=3, rotate=true)", "cec2006": "", "engineering": ""}
SUITES |= {"cec2010": "(instance=1)"}


def of_optimizer(name):
    """A short run, so that rounding on another processor cannot grow into another run."""
    points = tape(name, lambda x: (x - 1) @ (x - 1), [-5] * 3, [4] * 3, 600)
    return [algorithms.optimizer(name).algorithm.revision, float(np.abs(points).sum())]


def of_suite(name):
    problems = [evoref.problem(facts.name) for facts in catalogue.expand(name + SUITES[name])]
    values = [problem.evaluate(problem.sample(1)[0]) for problem in problems]
    digest = sum(np.arcsinh([value.f, *value.g, *value.h]).sum() for value in values)
    return [catalogue.suites()[name].revision, float(digest)]


CURRENT = dict.fromkeys([*algorithms.references(), *presets()], of_optimizer)
CURRENT |= dict.fromkeys(SUITES, of_suite)


@pytest.mark.parametrize("name", CURRENT)
def test_a_revision_always_gives_the_same_numbers(name):
    assert CURRENT[name](name) == pytest.approx(json.loads(STORED.read_text())[name], rel=1e-8)


if __name__ == "__main__":
    lines = [f'"{name}": {measure(name)}' for name, measure in CURRENT.items()]
    STORED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
