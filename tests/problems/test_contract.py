"""What every compiled problem must do. A new one is tested here without another line."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

import evoref
from evoref import catalogue
from evoref.core.play import play

BY_IOH = ("bbob", "cec2013", "cec2022")  # these have test_ioh_suites.py
PARAMETERS = {"cec2010": "(dim=7, instance=3)"}  # its default needs a download
SUITES = [suite + PARAMETERS.get(suite, "") for suite in catalogue.suites() if suite not in BY_IOH]


@pytest.fixture(params=[facts.name for suite in SUITES for facts in catalogue.expand(suite)])
def problem(request):
    return evoref.problem(request.param)


def test_its_name_and_aliases_lead_to_it_alone(problem):
    assert pickle.loads(pickle.dumps(problem)).facts == problem.facts
    for alias in problem.facts.aliases:
        assert catalogue.find(alias).name.partition("(")[0] == problem.name.partition("(")[0]


def test_its_facts_use_the_known_words(problem):
    facts = problem.facts
    assert facts.kind in ("linear", "quadratic", "cubic", "polynomial", "nonlinear", None)
    assert facts.modality in ("unimodal", "multimodal", None)
    statuses = (
        (None,) if facts.f_star is None else ("proven", "official", "best_found", "infeasible")
    )
    assert facts.f_star_status in statuses


def test_it_writes_as_many_constraints_as_it_declares(problem):
    """Compiled code checks no index, so the formula gets spare room, which must stay as it is."""
    declared, spare = problem.facts.n_ineq + problem.facts.n_eq, 100
    roomy = replace(problem.objective, n_ineq=declared + spare, n_eq=0)
    g = evoref.Problem("roomy", roomy, problem.lower, problem.upper).evaluate(problem.sample(20)).g
    written = [len(np.unique(column)) > 1 for column in g.T]
    assert written == [True] * declared + [False] * spare


def test_random_points_have_finite_values_and_none_beats_the_best(problem):
    at = problem.evaluate(problem.sample(500))
    assert np.isfinite(np.column_stack([at.f, at.g, at.h])).all()
    if problem.f_star is not None:
        f = at.f[at.feasible]
        assert (f <= problem.f_star if problem.maximize else f >= problem.f_star).all()


def test_the_best_point_is_feasible_and_gives_the_best_value(problem):
    assert (problem.x_star is None) == (problem.f_star is None)
    if problem.x_star is not None:
        assert ((problem.lower <= problem.x_star) & (problem.x_star <= problem.upper)).all()
        at = problem.evaluate(problem.x_star)
        assert at.f == pytest.approx(problem.f_star, rel=1e-9, abs=1e-10)
        if problem.facts.f_star_status != "infeasible":  # on the boundary, rounding decides
            assert (at.g < 1e-9).all()
            assert (abs(at.h) < 1e-4 + 1e-8).all()


def test_wild_points_never_crash_or_win(problem):
    points = problem.sample(5 * problem.dim)
    for i, point in enumerate(points):
        point[i // 5] = (np.nan, np.inf, -np.inf, 1e300, -1e300)[i % 5]
    outcome = play(lambda task: task.evaluate(points), problem, len(points) + 1, 1)
    assert (outcome.status, outcome.f, outcome.out_of_bounds) == ("ok", None, len(points))
