"""A resumed study adds work, or refuses and names what has changed."""

import dataclasses
import json
import os
from functools import partial

import polars as pl
import pytest

import evoref
from evoref import EvorefError, Problem, algorithms, catalogue
from evoref.results import store
from tests.studies.helpers import F9, assert_same, contents, search

F10 = "ravber2025/f10"


@pytest.fixture
def run(tmp_path):
    return partial(evoref.run, runs=2, budget=60, jobs=1, out=tmp_path / "out")


def test_more_runs_problems_and_optimisers_only_add_work(run, tmp_path):
    seeds = []

    def logged(task):
        seeds.append(task.seed)
        search(task)

    small = run(logged, F9)
    whole = run([logged, "de"], [F9, F10], runs=3)
    assert len(seeds) == len(set(seeds)) == 6
    assert whole.runs.head(2).equals(small.runs)  # the clock too
    assert_same(whole, store.read(tmp_path / "out"))
    assert_same(whole, run([logged, "de"], [F9, F10], runs=3, out=None))
    assert run("de", F10, runs=1).runs.select("optimizer", "problem").rows() == [("de", F10)]
    assert store.read(tmp_path / "out").runs.equals(whole.runs)


def test_an_interrupted_study_resumes_to_the_same_bits(run, monkeypatch):
    def fragile(task):
        if os.environ.get("STOP_AT") == str(task.seed):
            raise KeyboardInterrupt
        search(task)

    study = partial(run, {"mine": "de(f=0.5)", "fragile": fragile}, F9, runs=5)
    unbroken = study(out=None)
    monkeypatch.setenv("STOP_AT", str(unbroken.runs["seed"][3]))
    with pytest.raises(KeyboardInterrupt, match="resume"):
        study()
    monkeypatch.delenv("STOP_AT")
    assert_same(study(), unbroken)
    with pytest.raises(EvorefError, match=r"(?s)mine: f changed from 0.5 to 0.7.*--replace mine"):
        run({"mine": "de(f=0.7)"}, F9)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"seed": 2}, "seed changed from 1 to 2"),
        ({"budget": 61}, "budget changed from 60 to 61"),
        ({"outside": "accept"}, "outside changed from reject to accept"),
        ({"stop_at": 0.1}, "stop_at changed from unset to 0.1"),
        ({"optimizers": {"a": "pso"}}, "it was de and is now pso"),
        ({"optimizers": {"a": "de(bounds=reflect)"}}, "bounds changed from clip to reflect"),
        ({"optimizers": {"a": search}}, "it was de and is now search"),
    ],
)
def test_a_change_is_named_and_replace_is_the_way_on(run, tmp_path, change, words):
    first = run({"a": "de"}, F9)
    before, changed = contents(tmp_path), {"optimizers": {"a": "de"}, "problems": F9} | change
    with pytest.raises(EvorefError, match=words):
        run(**changed)
    assert contents(tmp_path) == before
    assert_same(run(**changed, replace="a"), run(**changed, out=None))
    assert_same(store.read(tmp_path / "out"), run(**changed, out=None))
    assert_same(first, run({"a": "de"}, F9, out=None))  # earlier results outlast their files


def test_replacing_one_label_keeps_the_others_and_excuses_no_new_seed(run):
    first = run(["de", "pso"], F9)
    assert run(["de", "pso"], F9, replace="pso").runs.head(2).equals(first.runs.head(2))
    with pytest.raises(EvorefError, match="--replace all"):
        run("pso", F9, replace="pso", seed=9)
    assert_same(run("pso", F9, replace="all", seed=9), run("pso", F9, seed=9, out=None))


def test_what_changes_no_number_may_change(run):
    first = run({"a": "de"}, F9)
    again = run({"a": {"use": "DE(f=0.5)", "group": "G"}}, "ravber2025/F9", timeout=9, jobs=2)
    assert again.runs.equals(first.runs.with_columns(group=pl.lit("G")))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"objective": lambda x: 2 * x[0]}, "the function <lambda>"),
        ({"upper": [2]}, "upper"),
        ({"maximize": True}, "maximize"),
        ({"inequalities": lambda x: x}, "a change in"),
        ({"discrete": {0: [0, 1]}}, "discrete"),
    ],
)
def test_a_changed_problem_is_refused(run, change, words):
    given = {"name": "line", "objective": lambda x: x[0], "lower": [0], "upper": [1]}
    run("de", [Problem(**given), F9])
    run("de", Problem(**given))
    changed = [Problem(**given | change), F9]
    with pytest.raises(EvorefError, match=f"line: .*{words}"):
        run("de", changed)
    assert_same(run("de", changed, replace="line"), run("de", changed, out=None))


def test_a_release_that_gives_other_numbers_is_kept_apart(run, monkeypatch, tmp_path):
    run("de", F9)
    path = tmp_path / "out" / store.MANIFEST
    manifest = json.loads(path.read_text())
    manifest["versions"]["evoref"] = "0.0.0"
    manifest["optimizers"]["de"]["version"] = "evoref 0.0.0"
    path.write_text(json.dumps(manifest))
    assert run("de", F9, runs=3).manifest["earlier_versions"][0]["evoref"] == "0.0.0"
    with monkeypatch.context() as patch:
        patch.setattr(algorithms.algorithm("de"), "revision", 99)
        with pytest.raises(EvorefError, match="de: this release of evoref gives other numbers"):
            run("de", F9)
    suite = dataclasses.replace(catalogue.suites()["ravber2025"], revision=99)
    monkeypatch.setitem(catalogue.suites(), "ravber2025", suite)
    with pytest.raises(EvorefError, match="f9: a change in evoref's definition"):
        run("de", F9)


def test_each_way_out_of_an_older_revision_is_named_and_works(run, monkeypatch, tmp_path):
    old, new = tmp_path / "out", tmp_path / "new"
    before = run(["de", search], F9)
    monkeypatch.setattr(algorithms.algorithm("de"), "revision", 99)
    with pytest.raises(EvorefError, match=r"To keep them.*--only.*another label.*--replace de "):
        run(["de", search], F9)
    run(["de", search], F9, only="search", runs=3)
    run({"de 2": "de"}, F9)
    assert store.read(old).runs.filter(optimizer="de").equals(before.runs.filter(optimizer="de"))
    run("de", F9, out=new)
    with pytest.raises(EvorefError, match="--replace de,"):
        evoref.merge([old, new], tmp_path / "all")
    run("de", F9, replace="de")
    assert len(evoref.merge([old, new], tmp_path / "all").runs) == 7


def test_another_version_of_a_framework_is_refused(run, tmp_path):
    run("scipy/de", F9, runs=1)
    path = tmp_path / "out" / store.MANIFEST
    manifest = json.loads(path.read_text())
    manifest["optimizers"]["scipy/de"]["version"] = "0.9"
    path.write_text(json.dumps(manifest))
    with pytest.raises(EvorefError, match=r"its version changed from .?0\.9"):
        run("scipy/de", F9)


def test_failures_stay_until_they_are_retried(run, monkeypatch, capsys):
    def flaky(task):
        if os.environ.get("BAD") == str(task.seed):
            raise OSError("the licence server is down")
        search(task)

    clean = run(flaky, F9, out=None)
    monkeypatch.setenv("BAD", str(clean.runs["seed"][1]))
    first = run(flaky, F9)
    assert "the licence server is down" in capsys.readouterr().err
    monkeypatch.delenv("BAD")
    assert run(flaky, F9).runs["status"].to_list() == ["ok", "error"]
    assert run(flaky, F9, retry_failed=True, shard="1/2").runs["status"][1] == "error"
    retried = run(flaky, F9, retry_failed=True)
    assert_same(retried, clean)
    assert retried.runs.row(0) == first.runs.row(0)


@pytest.mark.parametrize("where", ["mine", "eager", "late", "deep"])
def test_an_edit_to_a_file_or_its_local_modules_is_seen(run, tmp_path, where):
    files = {
        "mine": "import eager\ndef at(task):\n import late\n task([eager.f() + late.X + 0.1] * 2)",
        "eager": "def f(): return 0.1",
        "late": "from deep import Y\nX = Y + 0.1",
        "deep": "Y = 0.1",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.py").write_text(text)
    spec, edited = f"{tmp_path}/mine.py:at", tmp_path / f"{where}.py"
    run(spec, F9)
    edited.write_text(f'"""Words."""\n# and a comment\n\n{files[where]}\n')
    with (tmp_path / "mine.py").open("a") as file:
        file.write("\ndef another(task): pass\n")
    run(spec, F9, runs=3)
    edited.write_text(edited.read_text().replace("0.1", "0.2"))
    with pytest.raises(EvorefError, match=f"the module {where}|the function at"):
        run(spec, F9)
    assert run(spec, F9, replace="at").runs["x"][0][0] == pytest.approx(0.5)
