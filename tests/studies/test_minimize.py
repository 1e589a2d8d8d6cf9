"""`minimize`: its answers, SciPy's forms of input, and its refusals."""

import math

import numpy as np
import pytest
from scipy import optimize

import evoref


def test_the_default_solves_rosenbrock_and_counts_honestly():
    calls = []
    result = evoref.minimize(lambda x: calls.append(1) or optimize.rosen(x), [(-5, 5)] * 5)
    assert isinstance(result, optimize.OptimizeResult)
    assert result.x == pytest.approx(np.ones(5), abs=1e-6)
    assert (result.success, result.nfev, len(calls)) == (True, 10_000, 10_000)
    assert result.fun == optimize.rosen(result.x)


@pytest.mark.parametrize("scale", [1e-18, 1, 1e18])
def test_neither_the_scale_of_f_nor_that_of_the_variables_matters(scale):
    units = np.array([1e-9, 1, 1e9])
    result = evoref.minimize(
        lambda x: scale * ((x / units - 0.3) ** 2).sum(), np.c_[0 * units, units]
    )
    assert result.x / units == pytest.approx(0.3, abs=1e-9)


def test_restarts_find_the_global_minimum_that_one_start_mostly_misses():
    def solved(optimizer):
        runs = (
            evoref.minimize("classic/rastrigin(dim=5)", None, optimizer, 100_000, s)
            for s in range(10)
        )
        return sum(result.fun < 1e-8 for result in runs)

    assert solved("cmaes") >= 9
    assert solved("cmaes(restarts=off)") <= 3


def test_a_seed_repeats_and_any_optimiser_will_do():
    def own(task):
        task([0.5, 0.5])

    first, again, other = (
        evoref.minimize(sum, [(0, 1)] * 2, "random", 50, s).fun for s in (0, 0, 1)
    )
    assert first == again != other
    assert evoref.minimize(sum, optimize.Bounds([0, 0], [1, 1]), own).fun == 1


def test_args_and_a_start():
    points = []
    evoref.minimize(
        lambda x, a: points.append(x) or a,
        [(-9, 9)] * 2,
        "cmaes(sigma=1e-3)",
        5,
        args=(1,),
        x0=[2, 3],
    )
    assert np.allclose(points, [2, 3], atol=0.01)


@pytest.mark.parametrize(
    "form",
    [
        {"inequalities": lambda x: 2 - x[0], "equalities": lambda x: x[1] - 1},
        {"constraints": optimize.LinearConstraint(np.eye(2), [2, 1], [np.inf, 1])},
        {"constraints": optimize.NonlinearConstraint(lambda x: -x, [-4, -1], [-2, -1])},
        {
            "constraints": [{"type": "ineq", "fun": lambda x, a: x[0] - a, "args": (2,)}],
            "equalities": lambda x: x[1] - 1,
        },
    ],
)
def test_constraints_in_any_form_bring_in_ede(form):
    result = evoref.minimize(lambda x: x @ x, [(-5, 5)] * 2, **form)
    assert (result.optimizer, result.feasible) == ("ede", True)
    assert result.x == pytest.approx([2, 1], abs=2e-4)


def test_no_answer_is_no_success():
    assert not evoref.minimize(lambda x: math.nan, [(0, 1)], budget=100).success
    result = evoref.minimize(sum, [(0, 1)], inequalities=lambda x: 2 - x, budget=2000)
    assert (result.success, result.violation) == (False, pytest.approx(1, abs=1e-3))


def test_the_functions_own_exception_comes_out():
    with pytest.raises(ZeroDivisionError):
        evoref.minimize(lambda x: 1 / 0, [(0, 1)])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"bounds": None}, "pair for each variable"),
        ({"bounds": [0, 1]}, "pair for each variable"),
        ({"bounds": [(0, None)]}, "real numbers"),
        ({"budget": 0}, "budget"),
        ({"constraints": lambda x: x}, "goes in inequalities"),
        ({"optimizer": "de", "x0": [0.5]}, "starts from a point"),
        ({"x0": [2]}, "outside the box"),
    ],
)
def test_mistakes_are_named(arguments, cause):
    with pytest.raises(evoref.EvorefError, match=cause):
        evoref.minimize(sum, **{"bounds": [(0, 1)]} | arguments)
