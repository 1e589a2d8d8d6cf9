import json
import re
import shutil

import polars as pl
import pytest

import evoref
from evoref import EvorefError
from tests.formats.support import noted
from tests.support import shared


@pytest.fixture
def copy(tmp_path):
    def copy(source, name):
        folder = shutil.copytree(
            shared(f"formats/ioh/{source}"), tmp_path / name, copy_function=shutil.copyfile
        )
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o700)
        return folder

    return copy


def test_the_samples_give_their_expected_values():
    results = evoref.load(shared("formats/ioh"))
    expected = pl.read_csv(shared("formats/ioh/expected.csv"))
    assert results.runs.height == expected.height
    for row in expected.iter_rows(named=True):
        name = f"bbob/f{row['function_id']}" if "bbob" in row["folder"] else row["function_name"]
        problem = f"{name}(dim={row['dimension']}, instance=1)"
        key = {"optimizer": row["algorithm"], "problem": problem, "run": row["run"]}
        run = results.runs.filter(**key).row(0, named=True)
        assert run["evaluations"] == row["evaluations"]
        assert results.traces.filter(**key)["f"][-1] == run["f"]
        if not row["violation"]:
            assert run["feasible"]
            assert run["f"] == pytest.approx(row["best_logged"], abs=1e-10, rel=0)
        elif run["feasible"]:  # an infeasible point never counts as a result
            assert run["f"] >= row["best_feasible_f"] - 1e-10
        else:
            assert run["violation"] > 0
    facts = {
        row[0][:4]: row[1:]
        for row in results.problems.select("problem", "maximize", "f_star").rows()
    }
    assert facts == {"bbob": (False, 0), "Hill": (True, None), "CutS": (False, None)}


def test_a_constrained_log_without_violations_is_refused(copy):
    folder = copy("constrained/ES", "ES")
    for path in folder.rglob("*.dat"):
        path.write_text(re.sub(r"(?m)^(\S+ \S+) .*", r"\1", path.read_text()))
    with pytest.raises(EvorefError, match="VIOLATION"):
        evoref.load(folder)


def test_a_killed_experiment_and_its_repeat_count_once(copy, tmp_path):
    killed = copy("maximise/ES", "ES")
    path = next(killed.glob("*.json"))
    index = json.loads(path.read_text())
    index["scenarios"][0]["runs"].pop()
    path.write_text(json.dumps(index))
    data = next(killed.rglob("*.dat"))
    data.write_text(data.read_text()[:-14])
    whole = evoref.load(copy("maximise/ES", "ES-1"))
    results = evoref.load(tmp_path)
    assert results.runs.equals(whole.runs)
    assert results.traces.equals(whole.traces)
    assert noted(results, "unfinished")


def test_one_name_with_other_settings_is_another_optimiser(copy, tmp_path):
    copy("maximise/ES", "a")
    path = next(copy("maximise/RS", "b").glob("*.json"))
    path.write_text(path.read_text().replace('"RS", "info": "sample"', '"ES", "info": "big"'))
    assert set(evoref.load(tmp_path).runs["optimizer"]) == {"ES (sample)", "ES (big)"}


def test_an_index_cannot_name_a_file_elsewhere(copy):
    path = next(copy("maximise/ES", "ES").glob("*.json"))
    path.write_text(path.read_text().replace('"data_f', '"../data_f'))
    with pytest.raises(EvorefError, match="outside its folder"):
        evoref.load(path)


def test_what_ioh_logs_today_is_read_as_errors(tmp_path):
    ioh = pytest.importorskip("ioh")
    logger = ioh.logger.Analyzer(root=str(tmp_path), folder_name="mine")
    errors, raw = [], []
    for instance in (1, 2):
        problem = ioh.get_problem(3, instance, 2)
        problem.attach_logger(logger)
        raw.append(min(problem([x, x]) for x in (1.0, 0.0, 3.0)))
        errors.append(raw[-1] - problem.optimum.y)
        problem.reset()
    logger.close()
    pooled = evoref.load(tmp_path).runs
    assert pooled.select("optimizer", "problem").unique().rows() == [
        ("mine", "bbob/f3(dim=2, instance=pooled)")
    ]
    assert pooled["f"].to_list() == pytest.approx(errors)
    ours = pl.DataFrame({"optimizer": "b", "problem": "bbob/f3(dim=2, instance=2)", "f": [0.0]})
    assert evoref.load([tmp_path, ours]).runs["f"][1] == pytest.approx(raw[1])
