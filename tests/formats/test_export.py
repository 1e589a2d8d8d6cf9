import csv
import json
import subprocess
import sys
import zipfile

import polars as pl
import pytest
from typer.testing import CliRunner

import evoref
from evoref import EvorefError
from evoref.cli import app
from evoref.formats import companion
from tests.formats.support import LABELS, noted, study, values

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_labels_are_no_formulas(tmp_path):
    with evoref.export(study(LABELS), tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    texts = {row[name] for row in rows for name in ("optimizer", "problem", "message")}
    assert "'=1+1" in texts
    assert not any(text.startswith(("=", "+", "-", "@")) for text in texts)
    with zipfile.ZipFile(evoref.export(study(LABELS), tmp_path / "a.xlsx")) as book:
        sheet = book.read("xl/worksheets/sheet1.xml")
    assert b"=1+1" in sheet
    assert b"<f>" not in sheet


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_table_sent_alone_keeps_its_problems_and_labels(name, tmp_path):
    results = study(["=1+1", "ΕΣ", "de", "DE", "<r>x</r>"])
    companion.beside(evoref.export(results, tmp_path / name)).unlink()
    back = evoref.load(tmp_path / name)
    assert back.runs.equals(results.runs)
    assert back.problems.equals(results.problems)


def test_edits_to_an_export_win_over_its_companion(tmp_path):
    folder = evoref.export(study(["a b", "c"]), tmp_path / "out", "ears")
    (folder / "a-b_SixHumpCamelBackD2.txt").write_text("7\n8\n9\n")
    (folder / "new_SixHumpCamelBackD2.txt").write_text("1\n2\n")
    for path in list(folder.rglob("c_SixHump*")):
        path.unlink()
    back = evoref.load(folder)
    found = {key[0]: f for key, f in values(back).items() if key[1] == "ravber2025/f9"}
    assert found == {"a b": [7, 8, 9], "new": [1, 2]}
    assert noted(back, "changed since the export: 5")


def test_overwrite_replaces_a_file_but_never_a_folder(tmp_path):
    evoref.export(study(), tmp_path / "a.csv")
    evoref.export(study(["c"]), tmp_path / "a.csv", overwrite=True)
    assert set(evoref.load(tmp_path / "a.csv").runs["optimizer"]) == {"c"}
    with pytest.raises(EvorefError, match="not an empty folder"):
        evoref.export(study(), tmp_path, "ears", overwrite=True)


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    assert evoref.export(study(), "~/a.csv") == tmp_path / "home/a.csv"
    assert [path.name for path in tmp_path.iterdir()] == ["home"]


def test_cec_matrices_hold_errors_at_the_checkpoints(tmp_path):
    folder = evoref.export(study(), tmp_path / "out", "cec")
    column = [float(line.split()[0]) for line in (folder / "a_1_2.txt").read_text().splitlines()]
    error = study().runs["f"][0] + 1.0316284534898774
    assert column == pytest.approx([error + 1] * 10 + [error] * 4)  # it improves at 70%
    assert (folder / "a_RC03_CV.txt").read_text().splitlines()[-1] == "0.0 0.25 0.0"


def test_a_study_keeps_its_analysis(tmp_path):
    def guess(task):
        task(task.rng.uniform(task.lower, task.upper, (task.budget, task.dim)))

    def half(task):
        task(task.rng.uniform(task.lower, task.upper, (task.budget // 2, task.dim)))

    results = evoref.run(
        [guess, half], ["ravber2025/f9"], runs=3, budget=40, jobs=1, out=tmp_path / "a"
    )
    assert evoref.load(tmp_path / "a").runs.equals(results.runs)
    back = evoref.load(evoref.export(tmp_path / "a", tmp_path / "b", "ioh"))
    assert evoref.measures(back).equals(evoref.measures(results))
    assert evoref.rate(back).equals(evoref.rate(results))
    other = evoref.run([guess], ["ravber2025/f9"], runs=3, budget=40, jobs=1, seed=2)
    merged = evoref.load([tmp_path / "a", other, tmp_path / "b"])
    assert values(merged)["guess", "ravber2025/f9"] == [
        *values(results)["guess", "ravber2025/f9"],
        *other.runs["f"],
    ]


def test_the_command_takes_reading_options_and_prints_notes(save, tmp_path):
    source = save("Name;Function;Gain\nA;p(dim=2);1,500\nA;p(dim=2);n/a\n")
    options = ["--column", "optimizer=Name", "--column", "f=Gain", "--decimal", "comma"]
    options += ["--maximize", "--f-star", "p(dim=2)=3", "--out", str(tmp_path / "b.xlsx")]
    done = CliRunner().invoke(app, ["export", str(source), *options])
    assert done.exit_code == 0, done.exception
    assert "Note: Runs with no finite result" in done.stderr
    back = evoref.load(tmp_path / "b.xlsx")
    assert values(back) == {("A", "p(dim=2)"): [1.5, None]}
    assert back.problems.select("maximize", "f_star").row(0) == (True, 3)


INSPECT = """
import json, sys, warnings, iohinspector
warnings.filterwarnings("error", "Failed to load")
manager = iohinspector.DataManager()
manager.add_folder(sys.argv[1])
rows = manager.load(False, True).sort("evaluations")
last = rows.group_by("algorithm_name", "function_name", "run_id").last()
last = last.select("algorithm_name", "function_name", "run_id", "evaluations", "raw_y")
print(json.dumps(last.rows()))
"""


def test_iohinspector_loads_the_export(tmp_path):
    """iohinspector needs Polars 1, so it gets an environment of its own."""
    uv = [sys.executable, "-m", "uv", "-q"]
    python = tmp_path / "env" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    packages = ["iohinspector==0.0.8", "polars==1.44.*"]
    for step in (
        ["venv", "-p", sys.executable, "env"],
        ["pip", "install", "-p", python, *packages],
    ):
        done = subprocess.run([*uv, *step], cwd=tmp_path, capture_output=True, timeout=600)
        if done.returncode:
            pytest.skip(f"uv could not install iohinspector: {done.stderr[-200:]!r}")
    results = study()
    folder = evoref.export(results, tmp_path / "out", "ioh")
    done = subprocess.run(
        [python, "-c", INSPECT, folder], capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr
    worst = pl.when("maximize").then(-float("inf")).otherwise(float("inf"))
    expected = results.runs.join(results.problems, on="problem").select(
        "optimizer",
        "problem",
        pl.col("run").rank("dense"),
        "evaluations",
        pl.when("feasible").then("f").otherwise(worst),
    )
    assert sorted(map(tuple, json.loads(done.stdout))) == sorted(expected.rows())
