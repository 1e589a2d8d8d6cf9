"""What every format must do. A new one is picked up from the registry."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

import evoref
from evoref import EvorefError, limits
from evoref.cli import app
from evoref.formats import companion, files
from evoref.formats.options import Options
from evoref.formats.registry import formats
from evoref.results import schema
from tests.formats.support import LABELS, export, noted, sample, study, values

WRITABLE = [name for name, form in formats().items() if form.write]
each_writable = pytest.mark.parametrize("name", WRITABLE)


@each_writable
def test_export_then_load_gives_the_same_tables(name, tmp_path):
    results = study(LABELS)
    back = evoref.load(export(results, tmp_path, name))
    assert_frame_equal(back.runs, results.runs, check_exact=True)
    assert_frame_equal(back.traces, results.traces, check_exact=True)
    assert_frame_equal(back.problems, results.problems, check_exact=True)
    assert back.manifest["study"] == {"protocol": "cec2006"}
    assert back.manifest["notes"] == []
    assert [path.name for path in tmp_path.iterdir() if "out" not in path.name] == []


@each_writable
def test_the_files_alone_hold_every_digit_and_no_infeasible_result(name, tmp_path):
    results = study()
    path = export(results, tmp_path, name)
    next(filter(companion.is_one, files.under(tmp_path))).unlink()
    back = evoref.load(path)
    assert back.runs.schema == schema.RUNS
    assert back.runs.height == results.runs.height
    assert back.runs["feasible"].sum() == results.runs["feasible"].sum()
    beam = results.runs.filter("feasible", pl.col("problem").str.contains("beam"))
    assert set(beam["f"]) <= set(back.runs["f"])


@each_writable
def test_an_export_merges_with_its_source_as_copies(name, tmp_path):
    results = study()
    merged = evoref.load([results, export(results, tmp_path, name)])
    assert_frame_equal(merged.runs, results.runs)
    assert_frame_equal(merged.traces, results.traces)
    assert noted(merged, "Copies")


@each_writable
def test_a_noisy_trace_that_rises_is_kept(name, tmp_path):
    plain = study()
    lucky = pl.when(pl.col("evaluation") < 700).then(-5.0).otherwise("f")
    noisy = evoref.Results(plain.runs, plain.traces.with_columns(f=lucky), plain.problems)
    back = evoref.load(export(noisy, tmp_path, name))
    assert_frame_equal(back.runs, noisy.runs)
    assert_frame_equal(back.traces, noisy.traces)


@each_writable
def test_bare_results_and_means_export_too(name, tmp_path):
    means = evoref.load(pl.DataFrame({"problem": ["p", "q"], "a": [1.5, 2.5], "b": [3.5, 1e-300]}))
    back = evoref.load(export(means, tmp_path, name))
    assert values(back) == values(means)
    assert back.manifest["summary"]


@each_writable
def test_nothing_of_the_user_is_replaced(name, tmp_path):
    mine = tmp_path / f"out.{name}"
    if formats()[name].folder:
        mine.mkdir()
        mine /= "thesis.tex"
    mine.write_text("mine")
    with pytest.raises(EvorefError, match="exists"):
        export(study(), tmp_path, name)
    assert mine.read_text() == "mine"
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [mine]


@each_writable
def test_the_command_writes_it_under_a_name_that_loads_again(name, tmp_path):
    source, out = export(study(), tmp_path, "csv"), tmp_path / "b.dat"
    done = CliRunner().invoke(app, ["export", str(source), "--to", name, "--out", str(out)])
    if done.exit_code:
        assert f"ends in .{name}" in str(done.exception)
    else:
        assert_frame_equal(evoref.load(out).runs, study().runs)
    assert bool(done.exit_code) == (name != "csv" and not formats()[name].folder)


@pytest.mark.parametrize("name", formats())
def test_a_file_past_the_limit_is_refused_unread(name, tmp_path):
    sample(name, tmp_path)
    path = next(filter(formats()[name].claims, files.under(tmp_path)))
    with path.open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)  # sparse
    with pytest.raises(EvorefError, match="limit for one file"):
        formats()[name].read([path], Options())
    path.unlink()
