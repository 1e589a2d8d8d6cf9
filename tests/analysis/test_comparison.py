import numpy as np
import polars as pl
import pytest
import scikit_posthocs
from scipy import stats

import evoref
from evoref.analysis.significance import critical_difference
from tests.analysis.samples import finals, results_of, table_of, traced


def holm(ps):
    """By its definition."""
    return [min(1, max(q * sum(r >= q for r in ps) for q in ps if q <= p)) for p in ps]


def staggered(shape, seed=0, gap=0.4, ties=False):
    values = (
        np.random.default_rng(seed).normal(size=shape) + gap * np.arange(shape[0])[:, None, None]
    )
    return values.round() if ties else values


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("shape", [(3, 8, 5), (6, 20, 4)])
def test_friedman_and_its_post_hoc_tests_agree_with_scipy_and_scikit_posthocs(shape, ties):
    values = staggered(shape, ties=ties)
    comparison, medians = evoref.compare(results_of(table_of(values))), np.median(values, axis=2)
    assert comparison.friedman_p == pytest.approx(stats.friedmanchisquare(*medians).pvalue)
    ranks = comparison.ranks.sort("optimizer")["mean_rank"].to_numpy()
    assert ranks == pytest.approx(stats.rankdata(medians, axis=0).mean(axis=1))
    oracles = {
        "p": scikit_posthocs.posthoc_siegel_friedman(medians.T),
        "p_adjusted": scikit_posthocs.posthoc_siegel_friedman(medians.T, p_adjust="holm"),
        "p_nemenyi": scikit_posthocs.posthoc_nemenyi_friedman(medians.T),
    }
    assert len(comparison.pairs) == shape[0] * (shape[0] - 1) // 2
    for pair in comparison.pairs.iter_rows(named=True):
        i, j = int(pair["a"][1:]), int(pair["b"][1:])
        for column, oracle in oracles.items():
            assert pair[column] == pytest.approx(oracle.iloc[i, j], abs=1e-9)


def test_the_critical_difference_of_demsar_s_example():
    assert critical_difference(4, 14, 0.05) == pytest.approx(1.25, abs=0.005)


@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("sizes", [(3, 3), (5, 8), (12, 4), (9, 9), (30, 25)])
def test_tests_on_each_problem_agree_with_scipy(sizes, ties):
    values = staggered((3, 6, max(sizes)), gap=1.0, ties=ties)
    runs = table_of(values).filter(
        pl.col("run") <= pl.when(optimizer="a1").then(sizes[0]).otherwise(sizes[1])
    )
    table = evoref.compare(results_of(runs), control="a1").per_problem
    for test in table.iter_rows(named=True):
        problem, rival = int(test["problem"][1:]), int(test["b"][1:])
        oracle = stats.mannwhitneyu(
            values[rival, problem, : sizes[1]], values[1, problem, : sizes[0]]
        )
        assert test["p"] == pytest.approx(oracle.pvalue)
        assert test["effect"] == pytest.approx(oracle.statistic / (sizes[0] * sizes[1]))
    assert len(table) == 12
    assert table["p_adjusted"].to_numpy() == pytest.approx(holm(table["p"]))


def test_tests_can_be_corrected_within_each_problem():
    results = results_of(table_of(staggered((4, 3, 12), gap=1.0)))
    table = evoref.compare(results, control="a0", family="problem").per_problem
    for tests in table.partition_by("problem"):
        expected = holm(tests["p"])
        assert tests["p_adjusted"].to_numpy() == pytest.approx(expected)


def test_two_optimisers_get_a_sign_test():
    a = [1.0] * 10 + [3.0, 2.0]
    cells = {"b": {f"p{i}": [2] for i in range(12)}, "a": {f"p{i}": [f] for i, f in enumerate(a)}}
    comparison = evoref.compare(finals(cells))
    assert comparison.pairs.select("a", "b", "verdict").rows() == [("a", "b", "+")]
    assert comparison.pairs["p"][0] == comparison.friedman_p == pytest.approx(24 / 2**11)
    assert comparison.winner == "a"
    assert "better on 10 of 12 problems and worse on 1" in str(comparison)


def test_a_leader_is_no_winner_until_it_beats_every_other():
    comparison = evoref.compare(results_of(table_of(staggered((5, 12, 9), gap=9))))
    assert comparison.friedman_p < 1e-6
    assert comparison.winner is None
    assert "not shown to be better than a1" in str(comparison)
    assert evoref.compare(results_of(table_of(staggered((5, 60, 3), gap=9)))).winner == "a0"


def test_one_problem_is_decided_by_its_runs():
    comparison = evoref.compare(results_of(table_of(staggered((4, 1, 20), gap=5))))
    assert (comparison.winner, comparison.friedman_p) == ("a0", None)
    assert evoref.compare(finals({"a": [1], "b": [2]})).winner is None


def test_differences_within_the_draw_limit_are_no_evidence():
    comparison = evoref.compare(results_of(table_of(1e-10 * staggered((2, 12, 20), gap=9))))
    assert comparison.friedman_p == 1
    assert set(comparison.per_problem.select("p", "effect", "verdict").rows()) == {(1, 0.5, "=")}


def test_a_chain_of_draws_does_not_hide_a_difference():
    steps = 4e-9 * np.arange(60)
    assert evoref.compare(finals({"a": steps[:30], "b": steps[30:]})).winner == "a"


def test_failed_and_infeasible_runs_are_not_dropped():
    flaky = [0.0, 0.1, 0.2, *[None] * 9, *[(-1.0, 1.0 + i) for i in range(8)]]
    cells = {"flaky": flaky, "steady": list(np.linspace(5, 6, 20))}
    comparison = evoref.compare(
        finals({o: {f"p{i}": r for i in range(8)} for o, r in cells.items()})
    )
    assert comparison.winner == "steady"
    assert comparison.per_problem["effect"].to_list() == pytest.approx([0.85] * 8)


def test_missing_cells_are_named():
    runs = table_of(staggered((3, 5, 6))).remove(optimizer="a2", problem="p3")
    comparison = evoref.compare(results_of(runs), control="a0")
    assert "leave out p3" in str(comparison)
    assert comparison.ranks.equals(evoref.compare(results_of(runs.remove(problem="p3"))).ranks)
    assert dict(comparison.per_problem.filter(problem="p3")["b", "verdict"].rows())["a2"] is None
    assert dict(comparison.tally["b", "untested"].rows()) == {"a1": 0, "a2": 1}


def test_nothing_to_test():
    apart = evoref.compare(finals({"a": {"p": [1, 2]}, "b": {"q": [1, 2]}}))
    alone = evoref.compare(finals({"a": [1, 2]}))
    for comparison in (apart, alone):
        assert (comparison.winner, comparison.friedman_p, len(comparison.pairs)) == (None, None, 0)
    assert "no problem was run by every optimiser" in repr(apart)
    assert alone.per_problem.is_empty()


def test_too_few_runs_are_said_to_be():
    comparison = evoref.compare(results_of(table_of(staggered((2, 12, 3), gap=50))))
    assert "too few runs" in str(comparison)


def test_a_table_of_means_has_ranks_but_no_tests_of_runs():
    comparison = evoref.compare(results_of(table_of(staggered((3, 9, 1))), None, {"summary": True}))
    assert comparison.ranks["mean_rank"].sum() == pytest.approx(6)
    for table in ("per_problem", "ert"):
        with pytest.raises(evoref.EvorefError, match="single runs"):
            getattr(comparison, table)


def test_groups_are_compared_apart_and_the_user_s_optimiser_is_the_control():
    runs = table_of(staggered((4, 8, 5), gap=9))
    runs = runs.with_columns(group=pl.when(pl.col("optimizer") < "a2").then(1).otherwise(2))
    results = results_of(runs, None, {"optimizers": {"a1": {"kind": "function"}}})
    comparison = evoref.compare(results)
    assert comparison.winner == {"1": "a0", "2": "a2"}
    assert comparison.control == {"1": "a1", "2": "a2"}
    assert comparison.ranks["mean_rank"].to_list() == [1, 2, 1, 2]
    assert evoref.compare(results, control="a3").control == {"1": "a1", "2": "a3"}


def test_expected_running_time_and_the_profile():
    comparison = evoref.compare(
        traced({"a": [[(10, 0)], [(1, 5)]]}, f_star=0.0, budget=100, typical=1.0)
    )
    assert comparison.ert["ert"].to_list() == [110]
    assert comparison.profiles.select("evaluation", "share").row(-1) == (100, 0.5)


@pytest.mark.parametrize("option", [{"control": "c"}, {"alpha": 5}, {"family": "none"}])
def test_bad_options_are_refused(option):
    with pytest.raises(evoref.EvorefError):
        evoref.compare(finals({"a": [1], "b": [2]}), **option)


def test_too_many_optimisers_are_refused():
    with pytest.raises(evoref.EvorefError, match="at most 500"):
        evoref.compare(results_of(table_of(np.zeros((501, 1, 1)))))


@pytest.mark.parametrize("shape", [(2, 12, 10), (5, 12, 20), (8, 1, 20)])
def test_equal_optimisers_are_seldom_called_different(shape):
    """A guard. The rates themselves come from the larger simulation in benchmarks/."""
    rng, studies, alarms = np.random.default_rng(0), 200, np.zeros(2, int)
    for _ in range(studies):
        comparison = evoref.compare(results_of(table_of(rng.lognormal(size=shape))))
        alarms += [(t["verdict"] != "=").any() for t in (comparison.pairs, comparison.per_problem)]
    assert alarms.max() <= stats.binom.ppf(0.99, studies, 0.05)


def test_notebooks_show_labels_as_text():
    results = finals({"<b>x": [1, 2], "y": [3, 4]}, {"study": {"title": "<i>"}})
    assert "4 runs of 2 optimisers on 1 problem" in repr(results)
    for shown in (results, evoref.compare(results)):
        assert "&lt;b&gt;x" in shown._repr_html_()
        assert "<b>x" not in shown._repr_html_()
    assert "<i>" not in results._repr_html_()


def test_the_p_value_of_one_comparison_is_no_bound():
    runs = {"a": [1, 2, 3, 4, 5], "b": [6, 7, 8, 9, 10]}
    assert "(p = 0.00794)" in str(evoref.compare(finals(runs)))
    assert "(p ≤ 0.0238)" in str(evoref.compare(finals(runs | {"c": [11, 12, 13, 14, 15]})))
