"""The three constrained suites against the official code's values."""

import csv
import json
from functools import cache

import numpy as np
import pytest

import evoref
from evoref import catalogue
from evoref.core.play import play
from evoref.problems.cec2010 import constants
from tests.support import shared

FIXED = [f"cec2006/g{k:02}" for k in range(1, 25)] + [f"engineering/g{k}" for k in range(40, 46)]
OFFICIAL = [f.name for dim in (10, 30) for f in catalogue.expand(f"cec2010(dim={dim})")]


@cache
def values(suite):
    return json.loads(shared(f"constrained/{suite}_values.json").read_text())["problems"]


def reference(name):
    facts = catalogue.find(name)
    key = f"{facts.member.upper()}_{facts.dim}D" if facts.suite == "cec2010" else facts.member
    return values(facts.suite)[key]


@pytest.mark.parametrize("name", FIXED + OFFICIAL)
def test_values_equal_the_reference(name):
    expected = reference(name)
    problem, points = evoref.problem(name), [*expected["points"], expected["best"]]
    got = problem.evaluate([point["x"] for point in points])
    tolerance = 1e-7 if name == "cec2006/g22" else 1e-9
    for key in "fgh":
        wanted = np.array([point[key] for point in points])
        assert getattr(got, key) == pytest.approx(wanted, rel=tolerance, abs=tolerance)
    assert got.feasible[:-1].tolist() == [point["feasible"] for point in points[:-1]]
    assert (problem.lower.tolist(), problem.upper.tolist()) == (
        expected["lower"],
        expected["upper"],
    )
    assert {str(j): v.tolist() for j, v in problem.discrete.items()} == expected["discrete"]


def test_best_known_values_and_their_status():
    with shared("constrained/best_known.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == len(FIXED + OFFICIAL)
    for row in rows:
        size = f"(dim={row['n']})" if row["suite"] == "cec2010" else ""
        facts = catalogue.find(f"{row['suite']}/{row['problem']}{size}")
        assert (facts.dim, facts.f_star_status) == (int(row["n"]), row["status"])
        assert facts.f_star == pytest.approx(float(row["f_star"]), rel=1e-15)


@pytest.mark.parametrize(
    ("name", "x"),
    [
        ("g02", [0] * 20),
        ("g08", [0, 4]),
        ("g14", [2, 0, 0, 1, 0, 0, 0, 1, 0, 0]),  # it satisfies all three equalities
        ("g20", [0] * 24),
        ("g42", [0.3, 0.3, 5]),
    ],
)
def test_a_point_where_the_formula_is_undefined_never_wins(name, x):
    problem = evoref.problem(name)
    other = problem.sample(1)[0]
    outcome = play(lambda task: task.evaluate([x, other, x]), problem, 10, 1)
    assert not problem.evaluate(x).feasible
    assert (outcome.non_finite, outcome.x.tolist()) == (2, other.tolist())


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("CEC2006/G06", "cec2006/g06"),
        ("g06", "cec2006/g06"),
        ("cec2010/C01", "cec2010/c01(dim=10)"),
        ("cec2010/c01(instance=2, dim=30)", "cec2010/c01(dim=30, instance=2)"),
        ("pressure vessel", "engineering/g40"),
        ("engineering/Welded-Beam", "engineering/g41"),
    ],
)
def test_names(text, name):
    assert catalogue.find(text).name == name


def test_another_dimension_needs_an_instance():
    with pytest.raises(evoref.EvorefError, match=r"c05\(dim=20, instance=1\)"):
        catalogue.find("cec2010/c05(dim=20)")


def test_seeded_instances_differ_and_are_never_called_official():
    first, second = (evoref.problem(f"cec2010/c08(instance={k})") for k in (1, 2))
    assert not np.allclose(first.x_star, second.x_star)
    for facts in catalogue.expand("cec2010(instance=1)"):
        assert facts.f_star_status in ("proven", None)
        assert "not the competition's" in facts.source


@pytest.mark.parametrize("member", ["c06", "c08", "c10", "c11", "c15"])
def test_seeded_matrices_have_the_official_range_of_singular_values(member):
    shared("constrained/CEC2010.mat")
    official = constants.official(catalogue.find(f"cec2010/{member}"))[1]
    seeded = constants.seeded(catalogue.find(f"cec2010/{member}(instance=1)"))[1]
    ends = [np.linalg.svd(matrix)[1][[0, -1]] for matrix in (official, seeded)]
    assert ends[1] == pytest.approx(ends[0], rel=1e-5)


def test_a_product_of_a_thousand_coordinates_does_not_make_a_point_undefined():
    assert evoref.problem("cec2010/c01(dim=1000, instance=1)").evaluate([5.0] * 1000).feasible
