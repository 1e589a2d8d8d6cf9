"""The four programs of examples/protocol."""

import math
import subprocess
from pathlib import Path

import numpy as np
import pytest

import evoref
from evoref import frameworks
from evoref.core.play import play
from tests.frameworks.support import HANG, need, recorded, sphere

EXAMPLES = Path(__file__).parents[2] / "examples" / "protocol"
COMMANDS = {"java": "Search.java", "Rscript": "search.R", "octave-cli": "-qfH search.m", "cc": ""}


@pytest.fixture(scope="module", params=COMMANDS)
def example(request, tmp_path_factory):
    need(request.param)
    if request.param == "cc":
        folder = tmp_path_factory.mktemp("c")
        build = ["cc", "-O2", "-Wall", "-Werror", "-o", "search", EXAMPLES / "search.c", "-lm"]
        subprocess.run(build, cwd=folder, check=True)
        optimizer = frameworks.optimizer("exec:./search", folder)
    else:
        optimizer = frameworks.optimizer(
            f"exec:{request.param} {COMMANDS[request.param]}", EXAMPLES
        )
    yield optimizer
    optimizer.close()


def test_it_solves_a_sphere_within_the_budget_and_repeats(example):
    first, other, again = (recorded(example, 1505, seed) for seed in (1, 2, 1))
    assert first[0].status == "ok", first[0].message
    assert first[0].evaluations == 1505
    assert first[0].f < 1e-6
    assert first[0].out_of_bounds == 0
    assert np.array_equal(first[1], again[1])
    assert not np.array_equal(first[1], other[1])


def test_it_follows_constraints_and_survives_nan(example):
    problem = evoref.Problem(
        "corner",
        lambda x: math.nan if x[0] > 3 else sphere(x),
        [-4, -4],
        [4, 4],
        inequalities=lambda x: [x[0] + 1, x[1] - 9],
        equalities=lambda x: [x[1] - 3],
        tolerance=1,
    )
    outcome = play(example, problem, 2000, 1, timeout=HANG)
    assert outcome.status == "ok", outcome.message
    assert outcome.x == pytest.approx([-1, 2], abs=0.01)
