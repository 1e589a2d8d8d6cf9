import polars as pl
import pytest

import evoref
from evoref import EvorefError
from tests.support import shared


@pytest.mark.parametrize("instances", ["pool", "apart"])
def test_the_samples_give_their_expected_values(instances):
    results = evoref.load(shared("formats/coco"), instances=instances)
    expected = pl.read_csv(shared("formats/coco/expected.csv"))
    assert results.runs.height == expected.height
    assert set(results.problems["f_star"]) == {0}
    for row in expected.iter_rows(named=True):
        instance, number = (
            ("pooled", row["instance"]) if instances == "pool" else (row["instance"], 1)
        )
        problem = f"{row['folder'][:-3]}/f{row['function_id']}(dim=2, instance={instance})"
        run = results.runs.filter(optimizer=row["algorithm"], problem=problem, run=number)
        f, violation, feasible, evaluations = run.select(
            "f", "violation", "feasible", "evaluations"
        ).row(0)
        assert evaluations == row["f_evaluations"]
        assert feasible == (row["best_feasible_f"] is not None)
        assert max(f, 0) + violation == pytest.approx(row["best_logged"], rel=1e-8)


def test_an_infeasible_best_gives_way_to_a_feasible_point(save):
    header = (
        "% f evaluations | g evaluations | best noise-free fitness - Fopt (1.0e+01) + sum g_i+\n"
    )
    save(f"{header}1 1 8 18 00\n5 5 0.5 9 09\n9 9 0.5 9 9.0e+00\n", "data/f1.dat")
    save(f"{header}1 1 8 18 00\n7 7 0.5 13 00\n8 8 0.5 2 90\n", "data/f1.tdat")
    index = (
        "suite = 'bbob-constrained', funcId = 1, DIM = 2, algId = 'a, b'\n%\ndata\\f1.dat, 1:9|5e-1"
    )
    results = evoref.load(save(index, "f1.info"))
    assert results.runs.select("optimizer", "f", "feasible").rows() == [("a, b", 3, True)]
    assert results.traces.select("evaluation", "f").rows() == [(1, 8), (7, 3)]


def test_two_objectives_are_refused(save):
    with pytest.raises(EvorefError, match="two objectives"):
        evoref.load(save("suite = 'bbob-biobj', algorithm = 'a', indicator = 'hyp'\n", "a.info"))
