import pickle

import cloudpickle
import numba
import numpy as np
import pytest

import evoref


def total(x):
    return x.sum(axis=-1)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((total, total, [0], [1]), {}, "first argument is its name"),
        (("p", 3, [0], [1]), {}, "must be a function"),
        (("p", total, [0, 2], [1, 1]), {}, "Variable 1 runs from 2"),
        (("p", total, [0], [np.inf]), {}, "must be finite"),
        (("p", total, [0, 0], [1, 1, 1]), {}, "one value for each variable"),
        (("p", total, [], []), {}, "number of variables"),
        (("p", total, [0], [1]), {"inequalities": [total]}, "one function"),
        (("p", total, [0], [1]), {"discrete": {1: [0]}}, "indices 0..0"),
        (("p", total, [0], [1]), {"discrete": {0: [0, 2]}}, "all from 0.0 to 1.0"),
        (("p", total, [0], [1]), {"discrete": [0]}, "index and values"),
        (("p", total, [0], [1]), {"discrete": {0: 1}}, "index and values"),
        (("p", total, [0], [1]), {"x_star": [[0], [1]]}, "1 coordinates"),
        (("p", total, [0], [1]), {"f_star": np.nan}, "f_star must be a finite"),
        (("p", total, [0], [1]), {"noise": -1}, "at least 0"),
        (("p", total, [0], [1]), {"x_star": [1, 2]}, "1 coordinates"),
    ],
)
def test_a_wrong_definition_names_its_cause(arguments, options, cause):
    with pytest.raises(evoref.EvorefError, match=cause):
        evoref.Problem(*arguments, **options)


@pytest.mark.parametrize("value", [2, np.float32(2), np.array(2.0), np.array([2.0]), [2]])
def test_an_objective_may_return_any_kind_of_one_number(value):
    assert evoref.Problem("p", lambda x: value, [0], [1]).evaluate([0]).f == 2.0


@pytest.mark.parametrize("value", [None, "2", 2j, np.complex128(2j), [1, 2]])
def test_an_objective_that_returns_anything_else_is_named(value):
    with pytest.raises(evoref.EvorefError, match="objective"):
        evoref.Problem("p", lambda x: value, [0], [1]).evaluate([0])


def test_constraints_that_change_their_number_are_named():
    problem = evoref.Problem("p", total, [0], [1], inequalities=lambda x: [0] * (1 + (x[0] == 1)))
    with pytest.raises(evoref.EvorefError, match="inequalities returned shape"):
        problem.evaluate([1])


def test_vectorized_constraints_may_not_come_transposed():
    problem = evoref.Problem(
        "p", total, [0, 0], 1, inequalities=lambda x: [x[:, 0], x[:, 1]], vectorized=True
    )
    with pytest.raises(evoref.EvorefError, match="a row for each point"):
        problem.evaluate(np.eye(2))


@pytest.mark.parametrize("vectorized", [False, True])
def test_evaluate_gives_a_point_or_rows_in_the_problems_own_sense(vectorized):
    problem = evoref.Problem(
        "p",
        total,
        [0, 0],
        [9, 9],
        inequalities=lambda x: x - 2,
        equalities=lambda x: x[..., 0] - 1,
        maximize=True,
        noise=1.0,
        vectorized=vectorized,
    )
    one, rows = problem.evaluate([1, 2]), problem.evaluate([[1, 2], [4, 3]])
    assert (one.f, one.g.tolist(), one.h.tolist(), one.feasible) == (3, [-1, 0], [0], True)
    assert (rows.f.tolist(), rows.violation.tolist()) == ([3, 7], [0, 6])
    assert (rows.g.shape, rows.h.shape, rows.feasible.tolist()) == ((2, 2), (2, 1), [True, False])


def test_problems_travel_without_their_addresses():
    mine, built_in = evoref.Problem("p", lambda x: x[0], [0], [1]), evoref.problem("ravber2025/f9")
    for problem, dump in ((mine, cloudpickle.dumps), (built_in, pickle.dumps)):
        value = problem.evaluate(problem.upper).f
        assert pickle.loads(dump(problem)).evaluate(problem.upper).f == value
    assert "layout" not in vars(pickle.loads(cloudpickle.dumps(mine)))


def test_a_masked_value_is_undefined_and_not_zero():
    point = evoref.Problem("p", lambda x: np.ma.log(x).sum(), [-2], [2]).evaluate([-1])
    assert np.isnan(point.f)
    assert not point.feasible


@pytest.mark.parametrize("kind", ["inequalities", "equalities"])
def test_a_constraint_written_as_a_comparison_is_refused(kind):
    with pytest.raises(evoref.EvorefError, match="True or False"):
        evoref.Problem("p", total, [0], [1], **{kind: lambda x: [x[0] <= 1]}).evaluate([0])


def test_a_compiled_objective_divides_by_zero_as_it_does_by_itself():
    objective = numba.njit(lambda x: 1 / x[0])
    for call in (evoref.Problem("p", objective, [0], [1]).evaluate, objective):
        with pytest.raises(ZeroDivisionError):
            call(np.zeros(1))


def test_discrete_values_that_are_set_later_are_checked_too():
    problem = evoref.Problem("p", total, [0], [9])
    problem.discrete = {0: [9, 1, 5]}
    assert problem.evaluate([4]).f == 5
    problem.discrete = {7: [1]}
    with pytest.raises(evoref.EvorefError, match="indices 0"):
        problem.evaluate([4])
