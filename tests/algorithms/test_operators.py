"""Shared operators, on values worked by hand or by NumPy."""

import numba
import numpy as np
import pytest

from evoref.algorithms.cmaes import covariance, folding
from evoref.algorithms.operators import mutation, ordering, sbx
from evoref.core.native import MATRIX, VECTOR
from evoref.core.state import RUN, copy, flat
from evoref.core.workspace import indices
from tests.support import compiled, idle_referee


@compiled(VECTOR)
def mutate(v):
    v[0] = mutation.mutated(v[0], 0.0, 4.0, v[1], 1.0, int(v[2]))


@pytest.mark.parametrize(
    ("u", "form", "expected"),
    [
        (0.125, "range", 1 + 4 * ((0.25 + 0.75 * 0.75**2) ** 0.5 - 1)),
        (0.875, "range", 1 + 4 * (1 - (0.25 + 0.75 * 0.25**2) ** 0.5)),
        (0.125, "distance", 0.5),
        (0.875, "distance", 2.5),
        (0.0, "range", 0.0),
        (0.5, "range", 1.0),
    ],
)
def test_polynomial_mutation_of_1_in_0_to_4_with_eta_1(u, form, expected):
    values = np.array([1.0, u, mutation.MutationForm[form]])
    mutate.call(values)
    assert values[0] == pytest.approx(expected, abs=1e-13)


@compiled(VECTOR, VECTOR, numba.boolean)
def spread(beta, u, bounded):
    sbx._spread(beta, u, 1.0, bounded)


def test_sbx_spread_with_eta_1():
    u, beta = np.array([0.25, 0.8]), np.array([2.0, 2.0])
    spread.call(beta, u, True)  # A = 2 − 1/4
    assert beta == pytest.approx([0.4375**0.5, 0.6**-0.5], rel=1e-13)
    spread.call(beta, u, False)  # A = 2
    assert beta == pytest.approx([0.5**0.5, 0.4**-0.5], rel=1e-13)


@compiled(RUN, MATRIX, VECTOR)
def rank_and_number(run, pairs, out):
    scores, order = ordering.new_scores(run, len(pairs)), indices(run, len(pairs))
    for i in range(len(pairs)):
        scores[i] = ordering.Score(pairs[i, 0], pairs[i, 1])
    if run.handling == ordering.Handling.epsilon:
        ordering.tighten(run, scores)
    ordering.rank(run, scores, order, indices(run, len(pairs)))
    copy(out[: len(pairs)], order)
    ordering.as_numbers(run, scores, out[len(pairs) :])


def ranked(pairs, **state):
    referee, out = idle_referee([0], [1]), np.empty(2 * len(pairs))
    for key, value in state.items():
        referee.state[key] = value
    rank_and_number.call(referee.state, np.array(pairs, float), out)
    return out[: len(pairs)].tolist(), out[len(pairs) :].tolist(), referee.state["level"]


@pytest.mark.parametrize("size", [1, 30, 256, 1001])
@pytest.mark.parametrize("violations", [1, 3])
def test_ranking_is_a_stable_sort_by_violation_and_then_f(size, violations):
    random = np.random.default_rng(size)
    f = random.choice([-np.inf, -2.5, -0.0, 0.0, 1e-300, 3, np.inf], size)
    violation = random.integers(violations, size=size)
    assert ranked(np.c_[f, violation])[0] == np.lexsort((f, violation)).tolist()


def test_an_infeasible_point_counts_as_the_worst_feasible_f_plus_its_violation():
    assert ranked([(1, 0), (-9, 0.5), (4, 0)])[1] == [1, 4.5, 4]


def test_the_epsilon_level_starts_at_the_fifth_and_ends_at_a_fifth_of_the_budget():
    pairs = [(-k, k + 1) for k in range(10)]
    order, _, level = ranked(pairs, handling=ordering.Handling.epsilon)
    assert (level, order[:3]) == (2, [1, 0, 2])  # within the level, f decides
    assert ranked(pairs, handling=ordering.Handling.epsilon, evaluations=100)[2] == 2 / 32
    assert ranked(pairs, handling=ordering.Handling.epsilon, evaluations=200)[2] == 0


@compiled(RUN, VECTOR, numba.boolean)
def bound_map(run, x, forward):
    if forward:
        folding.fold(run, x)
    else:
        folding.unfold(run, x)


def test_the_bound_map_is_pycmas():
    transformations = pytest.importorskip("cma.transformations")
    lower, upper = [-100, 0, 3, -5.12], [100, 0.01, 1000, 5.12]
    theirs = transformations.BoxConstraintsLinQuadTransformation(
        list(zip(lower, upper, strict=True))
    )
    referee, random = idle_referee(lower, upper), np.random.default_rng(0)
    for _ in range(300):
        z = lower + np.subtract(upper, lower) * random.uniform(-4, 5, 4)
        x = z.copy()
        bound_map.call(referee.state, x, True)
        assert x == pytest.approx(theirs.transform(z), abs=1e-10)
        expected = theirs.inverse(x)
        bound_map.call(referee.state, x, False)
        assert x == pytest.approx(expected, abs=1e-10)


@compiled(RUN, MATRIX, VECTOR, numba.float64, VECTOR)
def whiten(run, c, y, length, out):
    cov = covariance.new_covariance(run)
    copy(flat(cov.c), flat(c))
    covariance.whiten(cov, covariance.refresh(cov), y, length, out)


@pytest.mark.parametrize("dim", [1, 2, 20, 60])
@pytest.mark.parametrize("condition", [1, 1e3, 1e6, 1e10, 1e12])
def test_the_inverse_root_agrees_with_the_eigendecomposition(dim, condition):
    random = np.random.default_rng(dim)
    basis, spreads = (
        np.linalg.qr(random.normal(size=(dim, dim)))[0],
        np.geomspace(1, condition**0.5, dim),
    )
    z, out, referee = random.normal(size=dim), np.empty(dim), idle_referee([0] * dim, 1)
    c, y = (basis * spreads**2) @ basis.T, basis @ (spreads * z)
    whiten.call(referee.state, np.ascontiguousarray(c), y, np.linalg.norm(z), out)
    error = np.linalg.norm(out - basis @ z) / np.linalg.norm(z)
    assert error < (1e-4 if condition <= 1e6 else 1e-2)
