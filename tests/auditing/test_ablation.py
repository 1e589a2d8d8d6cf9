import polars as pl
import pytest

import evoref
from evoref.analysis.rating import glicko


def effects(result, option):
    return result.table.filter(option=option).select("switched", "with", "verdict").rows()


def test_the_update_is_the_cause_of_mealpys_gap():
    result = evoref.ablate("de", "de-like-mealpy", jobs=1)
    assert result.causes[0] == "update"
    assert effects(result, "update") == [("alone", "", "helps"), ("left out", "", "helps")]
    assert {verdict for *_, verdict in effects(result, "ties")} == {"none found"}


def test_sorting_under_sync_has_no_effect():
    result = evoref.ablate("de", "de(reorder=sort)", jobs=1)
    assert result.causes == []
    assert result.table.select((pl.col("lower") < 0) & (pl.col("upper") > 0)).to_series().all()


def test_an_effect_is_the_rating_gap_of_all_games_between_different_seeds():
    result = evoref.ablate("de", "de(f=0.6)", "classic(dim=5)", runs=10, budget=500, jobs=1)
    a, b = (result.results.runs.filter(optimizer=name) for name in ("de", "de(f=0.6)"))
    games = a.join(b, on="problem").filter(pl.col("run") != pl.col("run_right"))
    surplus = (games["f"] - games["f_right"]).sign().mean() * len(a)
    gap = glicko(surplus, 0, len(a))[0] - glicko(0, surplus, len(a))[0]
    assert result.table["effect"][0] == pytest.approx(gap)


def test_the_interval_is_as_wide_as_the_effect_varies_between_seeds():
    study = {"problems": "classic(dim=5)", "runs": 15, "budget": 300, "jobs": 1}
    rows = pl.concat(evoref.ablate("de", "de(f=0.6)", seed=s, **study).table[0] for s in range(40))
    error = (rows["upper"] - rows["effect"]).mean() / 2.576  # one interval at 99%
    assert rows["effect"].std() == pytest.approx(error, rel=0.35)


def test_an_option_that_needs_another_is_switched_with_it():
    small = {"problems": "ravber2025/f9", "runs": 2, "budget": 200, "jobs": 1}
    late = evoref.ablate("de", "de(bounds=clip_late, reevaluate=yes, cr=0.5)", **small)
    assert [row[1] for row in effects(late, "bounds")] == ["reevaluate", ""]
    assert [row[1] for row in effects(late, "reevaluate")] == ["", "bounds"]
    clamped = evoref.ablate("pso", "pso-like-deap", **small)
    assert [row[1] for row in effects(clamped, "v_max")] == ["velocity_limit", ""]


@pytest.mark.parametrize(
    ("b", "cause"),
    [
        ("pso", "no options in common"),
        ("de(f=0.5)", "no option to switch"),
        (sum, "references and"),
    ],
)
def test_what_cannot_be_ablated_is_named(b, cause):
    with pytest.raises(evoref.EvorefError, match=cause):
        evoref.ablate("de", b)
