import tarfile

import polars as pl
import pytest

import evoref
from evoref import EvorefError
from tests.formats.support import noted, values
from tests.support import shared


@pytest.fixture(scope="module")
def raw(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for name in ("results_raw.tar.gz", "runs_sample.tar.gz"):
        with tarfile.open(shared(f"study/{name}")) as archive:
            archive.extractall(folder, filter="data")
    return folder


def test_the_study_loads_with_every_run_and_trace(raw):
    results = evoref.load(raw)
    assert results.runs.height == 31_800 + 84 * 50
    assert results.runs["optimizer"].n_unique() == 53
    assert results.problems["problem"].to_list() == [f"ravber2025/f{i}" for i in range(1, 13)]
    ends = (
        results.traces.filter(pl.col("evaluation") <= 15_000)
        .group_by("optimizer", "problem", "run")
        .last()
    )
    assert ends.height == 356
    published = pl.read_parquet(shared("study/trace_final_values.parquet"))
    published = published.filter(problem="ShekelsFoxholesD2", algorithm="CMA-ES")
    pairs = ends.filter(problem="ravber2025/f8").join(
        published, left_on=["optimizer", "run"], right_on=["implementation", "run"]
    )
    assert pairs.height == 250
    assert pairs["f"].equals(pairs["value"])


def test_the_study_gives_its_six_rating_tables(raw):
    ratings = evoref.rate(evoref.load(raw, runs=50, group="prefix"))
    expected = pl.read_csv(shared("study/recomputed_ratings.csv"))
    found = {row["optimizer"].lower(): row for row in ratings.iter_rows(named=True)}
    assert len(found) == expected.height == 53
    for row in expected.iter_rows(named=True):
        ours = found[row["implementation"].lower()]
        assert ours["group"] == row["algorithm"]
        assert ours["rating"] == pytest.approx(row["rating"], abs=0.01)
        assert (ours["wins"], ours["draws"]) == (row["wins"], row["draws"])


def test_traces_alone_give_results(save):
    path = save('"Evaluations","Fitness"\r\n1,5\r\n4,5\r\n9,1E-7', "DE_a_p_vars=3_run=2.csv")
    results = evoref.load(path.parent)
    assert results.runs.select("optimizer", "problem", "run", "f").rows() == [
        ("DE_a", "pD3", 2, 1e-7)
    ]
    assert results.traces["evaluation"].to_list() == [1, 9]


def test_a_bad_line_is_named_and_other_files_are_noted(save):
    save("notes", "readme.txt")
    folder = save("1,5\n\n2,5\n", "DE_pD2.txt").parent
    assert values(evoref.load(folder)) == {("DE", "pD2"): [1.5, 2.5]}
    assert noted(evoref.load(folder), "readme.txt")
    with pytest.raises(EvorefError, match=r"PSO_pD2.txt, line 2: 'oops'"):
        evoref.load(save("1\noops\n", "PSO_pD2.txt").parent)


def test_files_without_a_dimension_are_read_when_the_format_is_named(save):
    folder = save("1\n2\n", "DE_p.txt").parent
    assert values(evoref.load(folder, format="ears")) == {("DE", "p"): [1, 2]}
    with pytest.raises(EvorefError, match="no results"):
        evoref.load(folder)
