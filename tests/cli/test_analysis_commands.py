import io
import json

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from evoref import EvorefError
from evoref.cli import app
from tests.analysis.samples import table_of

LONG = "[bold]an optimiser with a name that is far longer than any terminal is wide " * 2 + "end"


@pytest.fixture
def source(tmp_path):
    values = np.random.default_rng(0).uniform(0, 1, (2, 7, 10)) + np.array([[[0]], [[2]]])
    table_of(values, ["=1+1", LONG]).write_csv(tmp_path / "runs.csv")
    return str(tmp_path / "runs.csv")


def run(*arguments):
    result = CliRunner().invoke(app, list(arguments), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_rate_in_every_format(source):
    assert LONG in run("rate", source).stdout
    assert run("rate", source, "--format", "latex").stdout.startswith(r"\begin{tabular}")
    rows = json.loads(run("rate", source, "--format", "json", "--min-rd", "100").stdout)
    assert (rows[0]["optimizer"], rows[0]["wins"], rows[0]["rd"]) == ("=1+1", 70, 100)
    table = pl.read_csv(io.StringIO(run("rate", source, "--format", "csv").stdout))
    assert table.select("optimizer", "rating").row(0) == ("'=1+1", rows[0]["rating"])


def test_measures_with_targets(source):
    rows = json.loads(run("measures", source, "--target", "p0=1.5", "--format", "json").stdout)
    assert [row["sr"] for row in rows[:3]] == [1, 0, None]
    with pytest.raises(EvorefError, match="--target takes"):
        run("measures", source, "--target", "low")


def test_compare_prints_the_verdict_or_one_table(source):
    assert run("compare", source).stdout.startswith("=1+1 wins.")
    assert json.loads(run("compare", source, "--format", "json").stdout)["winner"] == "=1+1"
    options = ["--table", "per-problem", "--control", LONG, "--format", "json"]
    assert {row["verdict"] for row in json.loads(run("compare", source, *options).stdout)} == {"-"}
    for table in ("ranks", "pairs", "tally", "ert", "profiles", "checks"):
        assert "\n---" in run("compare", source, "--table", table).stdout


def test_compare_warns_of_what_the_checks_find(source):
    result = run("compare", source, "--f-star", "0.5")
    assert "Warning: Better than the optimum: =1+1" in result.stderr
    assert "Warning" not in result.stdout


def test_report_prints_the_page_s_path(source, tmp_path):
    page = tmp_path / "paper" / "report.html"
    assert run("report", source, "--out", str(page.parent)).stdout == f"{page}\n"
    assert "=1+1 wins." in page.read_text("utf-8")
