"""ravber2025 and classic against the study's values and the textbook."""

import csv
import hashlib

import numpy as np
import pytest
from scipy.optimize import rosen

import evoref
from evoref import catalogue
from evoref.problems.ravber2025.large import shifts
from tests.support import shared


def test_the_twelve_equal_the_studys_java_classes():
    with shared("study/problem_values.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len({evoref.problem(row["problem"]).name for row in rows}) == 12
    for row in rows:
        f = evoref.problem(row["problem"]).evaluate(np.array(row["x"].split(), float)).f
        assert f == pytest.approx(float(row["value"]), rel=2e-13, abs=2e-13), row["problem"]


def test_the_shifts_are_the_studys_bit_for_bit():
    digest = hashlib.sha256(shifts().astype("<f8").tobytes()).hexdigest()
    assert digest == "103118f699f88ccf96571a5361991b8b960c3ccd85b4a2da2a812b4016df25c0"


def index(z):
    return np.arange(1, len(z) + 1)


TEXTBOOK = {
    "sphere": lambda z: z @ z,
    "sum_squares": lambda z: index(z) @ z**2,
    "schwefel12": lambda z: (z.cumsum() ** 2).sum(),
    "rastrigin": lambda z: 10 * len(z) + (z**2 - 10 * np.cos(2 * np.pi * z)).sum(),
    "ackley": lambda z: (
        20 + np.e - 20 * np.exp(-0.2 * (z**2).mean() ** 0.5) - np.exp(np.cos(2 * np.pi * z).mean())
    ),
    "griewank": lambda z: 1 + z @ z / 4000 - np.cos(z / index(z) ** 0.5).prod(),
    "rosenbrock": rosen,
}


@pytest.mark.parametrize("dim", [2, 7, 16, 61])
@pytest.mark.parametrize("name", TEXTBOOK)
def test_classic_functions_equal_the_textbook(name, dim):
    plain = evoref.problem(f"classic/{name}(dim={dim}, instance=0)")
    x = plain.sample(20) * np.geomspace(0.01, 1, 20)[:, None]
    assert plain.evaluate(x).f == pytest.approx([TEXTBOOK[name](z) for z in x], rel=1e-11)

    turned = evoref.problem(f"classic/{name}(dim={dim}, instance=4, rotate=true)")
    rotation = turned.objective.rotation
    assert rotation @ rotation.T == pytest.approx(np.eye(dim), abs=1e-12)
    z = (x - turned.x_star) @ rotation + plain.x_star
    assert turned.evaluate(x).f == pytest.approx([TEXTBOOK[name](row) for row in z], rel=1e-9)


@pytest.mark.parametrize(
    "suite", ["ravber2025", "classic", "classic(dim=5, rotate=true, lower=3, upper=4, instance=9)"]
)
def test_the_minimiser_is_in_the_box_and_gives_the_minimum(suite):
    for facts in catalogue.expand(suite):
        problem = evoref.problem(facts.name)
        assert np.all((problem.lower <= problem.x_star) & (problem.x_star <= problem.upper))
        assert problem.evaluate(problem.x_star).f == pytest.approx(problem.f_star, abs=1e-13)
        assert problem.evaluate(problem.sample(2000)).f.min() > problem.f_star


def test_an_unshifted_minimum_outside_the_box_is_not_claimed():
    assert evoref.problem("classic/sphere(instance=0, lower=1, upper=2)").f_star is None


def test_instances_differ_and_never_change():
    first, second = (evoref.problem(f"classic/sphere(dim=2, instance={k})") for k in (1, 2))
    assert not np.allclose(first.x_star, second.x_star)
    assert first.x_star == pytest.approx([16.14722951451877, -39.97210997289308], rel=1e-12)


def test_one_problem_has_one_name():
    spellings = ["classic/sphere(dim=10)", "Classic/Sphere( noise=0, instance=1, dim=1e1)"]
    assert {evoref.problem(text).name for text in spellings} == {"classic/sphere(dim=10)"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("sphere", "classic/sphere"),
        ("ravber2025/f13", "Unknown problem"),
        ("ravber2025", "is a suite"),
        ("ravber2025/f1(dim=3)", "parameter 'dim'"),
        ("classic/rosenbrock(dim=1)", "from 2 to"),
        ("classic/sphere(dim=1e9)", "to 100,000"),
        ("classic/sphere(dim=6000, rotate=true)", "to 5,000"),
        ("classic/sphere(lower=200)", "below upper"),
    ],
)
def test_a_wrong_name_says_why(name, cause):
    with pytest.raises(evoref.EvorefError, match=cause):
        evoref.problem(name)
