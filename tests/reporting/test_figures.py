import matplotlib.figure
import numpy as np
import polars as pl
import pytest

import evoref
from evoref import figures
from evoref.reporting import plot_rankings, style
from tests.analysis.samples import finals, results_of, searches, table_of, traced


@pytest.mark.parametrize("name", figures.__all__)
def test_each_function_returns_a_figure_and_leaves_the_settings_alone(name):
    drawn = searches("abc", 2, 5)
    if name == "ablation":
        drawn = evoref.ablate("de", "de(f=0.9)", ["ravber2025/f9"], runs=10, budget=200, jobs=1)
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        before = dict(matplotlib.rcParams)
        figure = getattr(figures, name)(drawn)
        assert isinstance(figure, matplotlib.figure.Figure)
        assert figure._repr_png_().startswith(b"\x89PNG")
        assert dict(matplotlib.rcParams) == before


@pytest.mark.parametrize(
    "draw", [figures.ratings, figures.critical_difference, figures.profiles, figures.boxplots]
)
def test_twenty_long_labels_stay_inside_the_figure_and_apart(draw):
    labels = [f"CMA-ES-with-restarts-{i}" for i in range(20)]
    figure = draw(searches(labels, 3, 3))
    with style.look():
        figure.draw_without_rendering()
    texts = [t for t in figure.findobj(matplotlib.text.Text) if t.get_text().startswith("CMA")]
    boxes = [text.get_window_extent() for text in texts]
    assert len(boxes) == 20
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_an_optimiser_has_one_style_throughout_and_no_two_share_one():
    results = searches("abc", 1, 3, spread=-0.9)
    colours = [s.color for s in style.styles("abc").values()]
    assert [line.get_color() for line in figures.convergence(results).axes[0].lines] == colours
    by_rating = [colours["abc".index(label)] for label in evoref.rate(results)["optimizer"]]
    assert [line.get_color() for line in figures.ratings(results).axes[0].lines[::2]] == by_rating
    assert len({s[:2] for s in style.styles(map(str, range(32))).values()}) == 32


@pytest.mark.parametrize("seed", range(4))
def test_the_diagram_joins_exactly_the_pairs_that_do_not_differ(seed):
    values = np.random.default_rng(seed).normal(size=(7, 20, 1)) + 0.5 * np.arange(7)[:, None, None]
    group = evoref.compare(results_of(table_of(values))).groups[""]
    place, bars = group.ranks["optimizer"].to_list().index, plot_rankings.alike(group)
    assert set(group.pairs["verdict"]) == {"+", "="}
    for a, b, verdict in group.pairs.select("a", "b", "verdict").rows():
        assert any(i <= place(a) and place(b) <= j for i, j in bars) == (verdict == "=")


def test_choosing_problems_and_groups():
    figure = figures.profiles(searches("ab", 5, 2), problems=["p3", "p1"])
    assert [axes.get_title() for axes in figure.axes] == ["p3", "p1"]
    grouped = results_of(finals({"a": [1], "b": [2]}).runs.with_columns(group=pl.col("optimizer")))
    with pytest.raises(evoref.EvorefError, match="Pass group="):
        figures.ratings(grouped)
    with pytest.raises(evoref.EvorefError, match="needs traces"):
        figures.profile(grouped, group="a")


def test_the_median_run_s_error_is_faint_until_it_is_feasible():
    results = traced({"a": [[(1, 2, 1.0), (3, 5, 0)]]}, f_star=0.0, budget=3)
    solid, faint = figures.convergence(results, run="median").axes[0].lines
    np.testing.assert_array_equal(solid.get_ydata(), [np.nan, np.nan, 5])
    assert (faint.get_ydata().tolist(), faint.get_alpha() < 0.5) == ([2, 2, 5], True)
