import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import evoref
from evoref.analysis.rating import glicko
from tests.analysis.samples import finals, published, results_of, table_of
from tests.support import shared


def record(results, **options):
    table = evoref.rate(results, **options)
    return {row[0]: row[1:] for row in table.select("optimizer", "wins", "draws", "losses").rows()}


def test_all_53_ratings_of_the_study():
    expected = pl.read_csv(shared("study/recomputed_ratings.csv"))
    table = evoref.rate(published())
    assert table["optimizer"].to_list() == expected["implementation"].to_list()
    assert (table["rating"] - expected["rating"]).abs().max() < 0.001
    assert_frame_equal(table["wins", "draws", "losses"], expected["wins", "draws", "losses"])
    assert (table["upper"] - table["lower"]).to_list() == pytest.approx([120] * 53)


def test_published_counts_give_published_ratings():
    table = pl.read_csv(shared("study/published_ratings.csv"))
    games = table["wins"] + table["draws"] + table["losses"]
    rating, rd = glicko(table["wins"], table["losses"], games)
    assert rating == pytest.approx(table["rating"].to_numpy(), abs=0.051)
    assert (rd.min(), rd.max()) == pytest.approx((5.9, 10.6), abs=0.05)


def test_one_game_between_new_players():
    table = evoref.rate(finals({"b": [2], "a": [1]}))
    assert table.columns[:6] == ["optimizer", "group", "rating", "rd", "lower", "upper"]
    assert table["rating"].to_list() == pytest.approx([1662.31, 1337.69], abs=0.01)
    assert table["rd"].to_list() == pytest.approx([290.32] * 2, abs=0.01)


def test_the_same_data_gives_the_same_ratings_in_any_order():
    runs = table_of(np.random.default_rng(1).integers(0, 4, (5, 4, 9)).astype(float))
    tables = [
        evoref.rate(results_of(runs.sample(fraction=1, shuffle=True, seed=s))) for s in range(3)
    ]
    assert tables[0].equals(tables[1])
    assert tables[0].equals(tables[2])


def test_failed_and_infeasible_runs_lose():
    results = finals({"a": [0, None, (-5, 1.0), (0, 2.0), None], "b": [9, 9, 9, (9, 1.0), None]})
    assert record(results) == {"a": (1, 1, 3), "b": (3, 1, 1)}
    assert record(results, infeasible="draw") == {"a": (1, 2, 2), "b": (2, 2, 1)}


def test_the_problem_sets_the_draw_limit_and_the_sense():
    cells = {"a": [1e-12, 5e-12], "b": [3e-12, 5.5e-12]}
    assert record(finals(cells))["a"] == (0, 2, 0)
    assert record(finals(cells, draw=1e-12))["a"] == (1, 1, 0)
    assert record(finals(cells, draw=1e-12, maximize=True))["a"] == (0, 1, 1)


def test_runs_play_by_position_and_missing_cells_play_nobody():
    runs = finals({"a": {"p": [1, 5, 1], "q": [1]}, "b": {"p": [2, 2]}}).runs
    renumbered = runs.with_columns(pl.col("run") + 50 * (pl.col("optimizer") == "b"))
    assert record(results_of(renumbered)) == {"a": (1, 0, 1), "b": (1, 0, 1)}


def test_groups_do_not_meet():
    runs = finals({"a": [1], "b": [2], "c": [0]}).runs.with_columns(group=pl.Series(list("xxy")))
    assert record(results_of(runs)) == {"a": (1, 0, 0), "b": (0, 0, 1), "c": (0, 0, 0)}


@pytest.mark.parametrize("option", [{"min_rd": -1}, {"min_rd": np.nan}, {"infeasible": "ears"}])
def test_bad_options_are_refused(option):
    with pytest.raises(evoref.EvorefError):
        evoref.rate(finals({"a": [1]}), **option)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory as Linux reports it")
@pytest.mark.parametrize("shape", [(10, 100, 1000), (100_000, 1, 10)])
def test_a_million_runs_take_under_a_gigabyte_and_no_heavy_import(shape):
    script = f"""
import sys, numpy, evoref
from tests.analysis.samples import results_of, table_of
table = evoref.rate(results_of(table_of(numpy.random.default_rng(0).random({shape}))))
assert table["wins"].sum() == table["losses"].sum() > 0
assert not {{"numba", "scipy", "matplotlib"}} & set(sys.modules)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    root = Path(__file__).parents[2]
    kilobytes = subprocess.check_output([sys.executable, "-c", script], cwd=root, timeout=300)
    assert int(kilobytes) < 1_000_000
