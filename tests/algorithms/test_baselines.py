"""εDE, εDEag and L-SHADE: against plain versions, and against their authors' results."""

import csv
import math
from functools import partial

import numpy as np
import pytest
from scipy.stats import fisher_exact, gmean

import evoref
from evoref import algorithms, catalogue
from evoref.core.play import play, run_seed
from tests.algorithms import plain_baselines as plain
from tests.support import shared, tape

BASELINES = ["ede", "edeag", "lshade"]
BOX = ([-2, -1, -3, 0, -2], [3, 4, 2, 5, 1])
# Both are curved: a gradient step lands on a linear one so exactly that rounding picks the side.
INEQUALITIES = {"inequalities": lambda x: [x @ x - 9, np.exp(-x[0]) - x[3]]}
BOTH = INEQUALITIES | {"equalities": lambda x: [x[0] * x[1] - x[2] - 1, np.sin(x[4]) + x[3] - 1]}


def bumpy(x):
    return x @ x + 3 * np.cos(3 * x).sum()


def runs(optimizer, name, budget, count=25, **options):
    optimizer, problem = algorithms.optimizer(optimizer), evoref.problem(name)
    seeds = [run_seed(1, problem.name, run) for run in range(1, count + 1)]
    outcomes = [play(optimizer, problem, budget, seed, **options) for seed in seeds]
    assert {outcome.status for outcome in outcomes} == {"ok"}
    feasible = [outcome for outcome in outcomes if outcome.violation == 0]
    return feasible, [outcome for outcome in feasible if outcome.f - problem.f_star <= 1e-4]


def published(file):
    with shared(f"constrained/{file}").open() as rows:
        return list(csv.DictReader(rows))


@pytest.mark.parametrize(
    ("name", "twin", "budget", "constraints"),
    [
        ("ede", partial(plain.ede, gradient_rate=0.01), 2000, {}),
        ("ede", partial(plain.ede, gradient_rate=0.01), 2000, INEQUALITIES),
        ("ede(gradient_rate=0.03)", partial(plain.ede, gradient_rate=0.03), 1500, BOTH),
        ("edeag(gradient_rate=0)", plain.edeag_without_gradients, 5000, BOTH),
        ("lshade", plain.lshade, 2000, {}),
        ("lshade", plain.lshade, 2000, INEQUALITIES),
    ],
)
def test_every_point_equals_a_plain_versions(name, twin, budget, constraints):
    ours, theirs = (tape(each, bumpy, *BOX, budget, **constraints) for each in (name, twin))
    np.testing.assert_allclose(ours, theirs, atol=1e-4)  # differences magnify rounding


@pytest.mark.parametrize("name", ["ede(gradient_rate=1)", "edeag(gradient_rate=1)"])
@pytest.mark.parametrize("rows", [[[1, 2, 3]], [[1, 2, 3], [-1, -2, -3]], np.eye(3).tolist() * 2])
def test_a_gradient_step_is_charged_and_takes_the_shortest_way(name, rows):
    """Also where the equalities repeat each other, or outnumber the variables."""
    a = np.array(rows, float)
    points = tape(name, sum, [-1] * 3, [1] * 3, 3000, equalities=lambda x: a @ x)
    lengths = abs(np.diff(points, axis=0)).max(axis=1)
    start = np.flatnonzero((lengths > 0) & (lengths < 1e-7))[0]
    u, differences, moved = points[start], points[start + 1 : start + 4], points[start + 4]
    assert np.array_equal(differences != u, np.eye(3))
    assert moved == pytest.approx((u - np.linalg.pinv(a) @ a @ u).clip(-1, 1), abs=2e-3)


def test_ede_under_the_cec2006_protocol_matches_the_winner():
    feasible_on, ratios = [], {}
    for row in published("cec2006_competition.csv"):
        name = row["problem"]
        feasible, solved = runs("ede", f"cec2006/{name}", 500_000, stop_at=1e-4)
        feasible_on += [name] * (len(feasible) == 25)
        if row["ede_sp"]:
            assert len(solved) >= 0.9 * 25, name
            performance = np.mean([o.evaluations for o in solved]) * 25 / len(solved)
            ratios[name] = performance / float(row["ede_sp"])
    assert (len(feasible_on), len(ratios)) == (23, 22)
    assert all(1 / 4 < ratio < 4 for ratio in ratios.values()), ratios
    assert gmean(list(ratios.values())) <= 1.25


def test_edeag_matches_the_authors_logs():
    """In 10 dimensions, and on the one in 30 that a wrong gradient step leaves infeasible."""
    rows = published("cec2010_competition.csv")
    rows = [row for row in rows if row["n"] == "10" or row["problem"] == "C04"]
    for row in rows:
        name = f"cec2010/{row['problem']}(dim={row['n']})"
        found = runs("edeag", name, 20_000 * int(row["n"]), stop_at=1e-4)
        for ours, rate in zip(map(len, found), (row["edeag_fr"], row["edeag_sr"]), strict=True):
            theirs = round(25 * float(rate))
            p = fisher_exact([[ours, 25 - ours], [theirs, 25 - theirs]]).pvalue
            assert p > 0.01 / (2 * len(rows)), (name, ours, theirs)


@pytest.mark.parametrize(
    ("function", "median"),
    [("schwefel12", 0.9054), ("rastrigin", 42.04), ("ackley", 0.001531), ("rosenbrock", 26.35)],
)
def test_lshade_matches_the_authors_code(function, median):
    """The medians are of 200 runs of Tanabe's C++ code 1.0.1, with the paper's parameters."""
    outcomes, _ = runs("lshade", f"classic/{function}(dim=30, instance=0)", 30_000, count=100)
    below = sum(outcome.f < median for outcome in outcomes)
    assert abs(below - 50) < 3.3 * math.sqrt(25 + 100**2 * 0.25 / 200)  # both samples' noise


@pytest.mark.parametrize(
    "facts", [catalogue.find(f"g{k}") for k in range(40, 46)], ids=lambda f: f.member
)
@pytest.mark.parametrize("name", BASELINES)
def test_the_design_problems_are_solved_on_their_discrete_values(name, facts):
    feasible, _ = runs(name, facts.name, 50_000, count=5)
    best = min(feasible, key=lambda outcome: outcome.f)
    assert facts.f_star * (1 - 1e-9) <= best.f <= facts.f_star * (1 + 1e-4)
    assert all(best.x[j] in values for j, values in facts.discrete.items())


@pytest.mark.parametrize("handling", ["feasibility", "epsilon", "penalty"])
def test_lshade_takes_each_way_of_handling_constraints(handling):
    assert len(runs(f"lshade(constraints={handling})", "cec2006/g09", 100_000, count=3)[1]) == 3


AWKWARD = {
    "a fixed variable": (lambda x: x[0] + x[1] - 3.5, [-1, 3], [1, 3]),
    "narrower than a difference": (lambda x: 1e13 * x[0] - 0.5, [0, 0], [1e-13, 1]),
    "far from the origin": (lambda x: x[0] - x[1], [1e9, 1e9], [2e9, 2e9]),
    "undefined in places": (lambda x: math.nan if x[0] * 1e8 % 1 < 0.5 else x[1], [0, -1], [1, 1]),
    "undefined everywhere": (lambda x: math.nan, [0, 0], [1, 1]),
    "never satisfied": (lambda x: 1.0, [0, 0], [1, 1]),
    "huge": (lambda x: [1e308 * x[0], 1e308 * x[1]], [-1, -1], [1, 1]),
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("name", ["ede(gradient_rate=0.5)", "edeag(gradient_rate=1)", "lshade"])
def test_awkward_equalities_give_sound_points(name, case):
    equalities, lower, upper = AWKWARD[case]
    points = tape(name, sum, lower, upper, 3000, equalities=equalities)
    assert len(points) == 3000
    assert np.all((lower <= points) & (points <= upper))


@pytest.mark.parametrize("name", BASELINES)
@pytest.mark.parametrize(("dim", "budget"), [(2, 1), (2, 5), (2, 41), (30, 999), (20_000, 300)])
def test_any_budget_and_dimension(name, dim, budget):
    problem = evoref.problem(f"cec2010/c18(dim={dim}, instance=1)")
    outcome = play(algorithms.optimizer(name), problem, budget, 1)
    assert (outcome.status, outcome.evaluations, outcome.out_of_bounds) == ("ok", budget, 0)


@pytest.mark.parametrize("name", ["ede(elites=41)", "edeag(population=50, archive=20)"])
def test_sizes_that_contradict_each_other_are_refused(name):
    with pytest.raises(evoref.EvorefError, match="population"):
        algorithms.optimizer(name)
