"""`profile` against the survey's tables, with their errata, and on users' problems."""

import json
import math
import tracemalloc

import numpy as np
import polars as pl
import pytest

import evoref
from evoref import catalogue
from evoref.problems import properties
from tests.studies.helpers import command
from tests.support import shared

# Tables 1 and 6 of Kusakci and Can: LI, NI, LE, NE, active. A comment has what they print instead.
SURVEY = {
    "g01": (9, 0, 0, 0, 6),
    "g02": (1, 1, 0, 0, 1),  # LI 0, NI 2; Σx ≤ 7.5n is linear
    "g03": (0, 0, 0, 1, 1),
    "g04": (0, 6, 0, 0, 2),
    "g05": (2, 0, 0, 3, 3),
    "g06": (0, 2, 0, 0, 2),
    "g07": (3, 5, 0, 0, 6),
    "g08": (0, 2, 0, 0, 0),
    "g09": (0, 4, 0, 0, 2),
    "g10": (3, 3, 0, 0, 6),
    "g11": (0, 0, 0, 1, 1),
    "g12": (0, 1, 0, 0, 0),
    "g13": (0, 0, 0, 3, 3),
    "g14": (0, 0, 3, 0, 3),
    "g15": (0, 0, 1, 1, 2),
    "g16": (3, 35, 0, 0, 5),  # LI 4, NI 34, 4 active; only g2, g5 and g6 are linear
    "g17": (0, 0, 0, 4, 4),
    "g18": (0, 13, 0, 0, 6),
    "g19": (0, 5, 0, 0, 5),  # 0 active
    "g20": (0, 6, 2, 12, None),  # 16 active, at a point that is infeasible
    "g21": (0, 1, 0, 5, 6),
    "g22": (0, 1, 8, 11, 20),  # 19 active
    "g23": (0, 2, 3, 1, 6),
    "g24": (0, 2, 0, 0, 2),
    "g40": (3, 1, 0, 0, 2),
    "g41": (2, 5, 0, 0, 4),  # 1 active
    "g42": (1, 3, 0, 0, 2),
    "g43": (0, 11, 0, 0, 4),  # LI 2, NI 9; ratios of linear terms are not linear
    "g44": (0, 10, 0, 0, 2),  # 1 active
    "g45": (5, 6, 0, 0, 5),
}


@pytest.fixture(scope="module")
def survey():
    return evoref.profile(list(SURVEY), samples=200_000)


def row_of(objective, lower=(-1, -2, 0.5), upper=(2, 1, 3), samples=1000, **problem):
    found = evoref.profile(evoref.Problem("p", objective, lower, upper, **problem), samples=samples)
    return found.problems.row(0, named=True)


def test_the_counts_are_the_surveys(survey):
    rows = survey.problems.select("problem", "li", "ni", "le", "ne", "active").rows()
    assert {row[0][-3:]: row[1:] for row in rows} == SURVEY


def test_feasible_shares_are_the_references(survey):
    for name, rho in survey.problems.select("problem", "rho").rows():
        suite, member = name.split("/")
        file = shared(f"constrained/{suite}_values.json")
        expected = json.loads(file.read_text())["problems"][member]["rho"]
        assert rho == pytest.approx(expected, abs=5 * math.sqrt(expected / 200_000) + 1e-5), name


def test_the_classes_are_those_of_tables_2_and_3():
    classes = evoref.profile("cec2006", samples=1).classes
    members = [" ".join(name[-2:] for name in row.split(", ")) for row in classes["problems"]]
    assert members == [
        "05 06 08 11 12 15 24",
        "04 09 10 13 16 17 18 21 23",
        "01 02 03 07 14 19 20 22",
        "01 02 04 06 07 08 09 10 12 16 18 19 24",
        "03 11 13 14 15 17",
        "05 20 21 22 23",
    ]


SUITES = ["cec2006", "engineering", "cec2010(instance=1)", "cec2010(dim=30, instance=2)"]
SUITES += ["ravber2025", "classic(dim=100)", "classic(dim=5, rotate=true)"]


@pytest.mark.parametrize("suite", SUITES)
def test_measured_types_and_separability_are_the_catalogues(suite):
    for facts in catalogue.expand(suite):
        problem = evoref.problem(facts.name)
        measured = properties.kinds(problem)[0], properties.separable(problem)[0]
        assert measured == (facts.kind, facts.separable), facts.name


def test_the_guidelines_that_a_selection_lacks(survey):
    def with_status(found, status):
        return [g.split()[0] for g in found.guidelines.filter(status=status)["guideline"]]

    assert with_status(survey, "lacking") == ["noisy", "scalable"]
    wider = evoref.profile(["cec2006", "classic/sphere(dim=5, noise=1)"], samples=100)
    assert len(with_status(wider, "covered")) == 10
    own = evoref.profile(evoref.Problem("own", sum, [0, 0], 1))
    assert with_status(own, "unknown") == ["unimodal", "multimodal", "scalable"]
    assert with_status(own, "covered") == []


@pytest.mark.parametrize(
    ("objective", "kind", "separable"),
    [
        (lambda x: 4.0, "constant", True),
        (lambda x: 0.0, "constant", True),
        (lambda x: 1e-20 * (x[0] - 3 * x[2]), "linear", True),
        (lambda x: 1e9 + x[1] ** 2, "quadratic", True),
        (lambda x: x[0] + 1e-6 * x[1] * x[2], "quadratic", False),
        (lambda x: x.prod(), "cubic", False),
        (lambda x: x[0] ** 9 + x[1], "polynomial", True),
        (lambda x: math.exp(x[0] / 10) + x[1], "nonlinear", True),
        (lambda x: x[0] / x[2], "nonlinear", False),
        (lambda x: abs(x).sum(), "nonlinear", True),
        (lambda x: x.max(), "nonlinear", True),
        (lambda x: math.log(x[0]) + x[1] if x[0] > 0 else math.nan, "nonlinear", True),
    ],
)
def test_type_and_separability_of_a_users_objective(objective, kind, separable):
    row = row_of(objective)
    assert (row["type"], row["separable"]) == (kind, separable)


@pytest.mark.parametrize(("maximize", "active"), [(True, 1), (False, 0)])
def test_without_x_star_a_search_finds_what_is_active(maximize, active):
    row = row_of(
        lambda x: x[:, 0] ** 2 + (x[:, 1] + 0.1) ** 2,
        [-2, -2],
        [2, 2],
        samples=100_000,
        inequalities=lambda x: np.column_stack([(x**2).sum(axis=1) - 1, x[:, 0] - 1.5]),
        vectorized=True,
        maximize=maximize,
    )
    assert (row["li"], row["ni"], row["active"], row["active_at"]) == (1, 1, active, "search")
    assert row["rho"] == pytest.approx(math.pi / 16, abs=0.006)


def test_noise_does_not_move_the_optimum_off_its_constraint():
    assert row_of(sum, [0], [1], inequalities=lambda x: 0.5 - x, noise=0.1)["active"] == 1


def test_a_search_that_misses_f_star_claims_nothing():
    assert row_of(sum, [0], [1], inequalities=lambda x: 0.5 - x, f_star=0.1)["active"] is None


def test_discrete_values_are_equally_likely_and_may_be_all_that_a_function_takes():
    price = {1.0: 5, 2.0: 1, 10.0: 3}
    row = row_of(
        lambda x: price[x[0]] + x[1],
        [1, 0],
        [10, 1],
        samples=5000,
        discrete={0: price},
        inequalities=lambda x: x[0] - 2,
        x_star=[2, 0],
    )
    assert (row["type"], row["li"], row["separable"], row["active"]) == (None, None, True, 1)
    assert row["rho"] == pytest.approx(2 / 3, abs=0.03)


def test_sampling_stops_at_the_time_limit_and_says_how_far_it_got():
    table = evoref.profile("cec2006/g06", samples=10**12, timeout=0.05).problems
    assert 0 < table["samples"].item() < 10**12


def test_sampling_keeps_to_little_memory():
    problem = evoref.problem("cec2010/c17(dim=200, instance=1)")
    problem.evaluate(problem.lower)
    tracemalloc.start()
    try:
        assert properties.feasible_share(problem, 100_000, 600)[1] == 100_000
        assert tracemalloc.get_traced_memory()[1] < 60e6  # all the points would take 160 MB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("problems", "options", "cause"),
    [
        ([], {}, "Name a suite"),
        ("g06", {"samples": 0}, "samples must"),
        ("g06", {"timeout": math.nan}, "timeout must"),
        ([evoref.Problem("p", f, [0], [1]) for f in (sum, max)], {}, "Two problems"),
        (evoref.Problem("p", lambda x: math.log(x[0]), [-1], [1]), {}, "p raised ValueError"),
    ],
)
def test_mistakes_are_named(problems, options, cause):
    with pytest.raises(evoref.EvorefError, match=cause):
        evoref.profile(problems, **options)


def test_the_command_on_a_users_file(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import evoref\nprint('loaded')\n"
        "beam = evoref.Problem('[b]/x', sum, [0, 0], 1, equalities=lambda x: x[0] - x[1] ** 2)\n"
    )

    def output(*flags):
        arguments = "profile", "mine.py:beam", "g06", "--samples", 100, *flags
        code, out, err = command(*arguments, cwd=tmp_path)
        assert code == 0, err
        return out

    table = pl.read_csv(output("--format", "csv").encode())
    assert table.select("problem", "ne").rows() == [("[b]/x", 1), ("cec2006/g06", 0)]
    assert list(json.loads(output("--format", "json"))) == ["problems", "classes", "guidelines"]
    text = output()
    assert all(word in text for word in ("[b]/x", "%", "only equalities", "lacking"))
