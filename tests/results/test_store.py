"""The results folder: damage, full disks, other people's files, versions and merging."""

import errno
import json
import os
import shutil
from functools import partial
from pathlib import Path

import polars as pl
import pytest

import evoref
from evoref import EvorefError
from evoref.results import schema, store, writing
from tests.studies.helpers import assert_same, contents, search

F9 = "ravber2025/f9"
FIXTURES = Path(__file__).parent / "folders"
run = partial(evoref.run, ["de", search], [F9, "cec2006/g06"], runs=6, budget=60, jobs=1)


def part_files(folder):
    return [folder / store.PARTS / part["file"] for part in store.read_manifest(folder)["parts"]]


def test_serial_parallel_and_overlapping_parts_give_the_same_records_once(tmp_path, capsys):
    serial = run(out=tmp_path / "serial")
    assert_same(serial, run(out=tmp_path / "parallel", jobs=2))
    shards = [tmp_path / f"[{i}]*" for i in (1, 2, 3)]
    sizes = [len(run(out=out, shard=(i, 3)).runs) for i, out in enumerate(shards, 1)]
    assert sizes == [8, 8, 8]
    run(out=tmp_path / "overlap", runs=4, only="de")
    before = {path: contents(path) for path in shards}
    assert len(evoref.merge(shards[:2], tmp_path / "all").runs) == 16
    assert "8 of the study's 24 runs are missing" in capsys.readouterr().err
    assert_same(evoref.merge([tmp_path / "overlap", *shards, shards[0]], tmp_path / "all"), serial)
    merged = store.read(tmp_path / "all")
    assert_same(merged, serial)
    assert run(out=tmp_path / "all").runs.equals(merged.runs)
    assert {path: contents(path) for path in shards} == before


def test_merging_refuses_other_terms_and_prefers_a_finished_copy(tmp_path, monkeypatch):
    def flaky(task):
        assert "BROKEN" not in os.environ
        search(task)

    study = partial(evoref.run, problems=F9, runs=2, budget=20, jobs=1)
    good = study({"a": flaky}, out=tmp_path / "good")
    monkeypatch.setenv("BROKEN", "")
    assert set(study({"a": flaky}, out=tmp_path / "bad").runs["status"]) == {"error"}
    assert_same(evoref.merge(tmp_path / "good", tmp_path / "bad"), good)
    study({"a": "de"}, out=tmp_path / "other")
    study({"b": "de"}, out=tmp_path / "seed", seed=2)
    for name, words in (("other", "it was flaky and is now de"), ("seed", "seed changed")):
        with pytest.raises(EvorefError, match=words):
            evoref.merge([tmp_path / "good", tmp_path / name], tmp_path / "new")
    with pytest.raises(EvorefError, match="no results folder"):
        evoref.merge(tmp_path, tmp_path / "new")


def test_damaged_files_are_named_and_only_their_runs_are_redone(tmp_path, capsys):
    out = tmp_path / "out"
    for runs in range(1, 7):
        whole = run(out=out, runs=runs)
    cut, padded, flipped, missing, *intact = part_files(out)
    kept = pl.read_parquet(intact)
    cut.write_bytes(cut.read_bytes()[:-100])
    padded.write_bytes(padded.read_bytes() + bytes(512))
    data = bytearray(flipped.read_bytes())
    data[len(data) // 3] ^= 1
    flipped.write_bytes(data)
    missing.unlink()
    names = [path.name for path in (cut, padded, flipped, missing)]
    with pytest.raises(EvorefError, match=", ".join(names)):
        evoref.load(out)
    assert len(evoref.merge(out, tmp_path / "salvaged").runs) == len(kept)
    capsys.readouterr()
    resumed = run(out=out)
    assert ", ".join(names) in capsys.readouterr().err
    assert_same(resumed, whole)
    assert len(resumed.runs.join(whole.runs, on=[*schema.RUN_KEY, "seconds"])) == len(kept)
    assert set(part_files(out)) == set(out.rglob("*.parquet"))


@pytest.mark.parametrize("content", [b"", b'{"format": "evoref res', bytes(99), b"[]", None])
def test_a_damaged_manifest_is_named_and_loses_nothing(tmp_path, content, capsys):
    whole, manifest = run(out=tmp_path), tmp_path / store.MANIFEST
    manifest.unlink() if content is None else manifest.write_bytes(content)
    assert store.MANIFEST in store.read(tmp_path).manifest["notes"][0]
    assert run(out=tmp_path).runs.equals(whole.runs)
    assert store.MANIFEST in capsys.readouterr().err
    assert "notes" not in store.read(tmp_path).manifest


def test_the_users_own_files_are_never_touched(tmp_path):
    names = ["manifest.json", "report.html", "runs.parquet", "runs/a.tmp", ".lock"]
    names += [f"{store.PARTS}/notes.txt", f"{store.PARTS}/{'0' * 24}.parquet"]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("mine")
    run(out=tmp_path)
    assert_same(run(out=tmp_path, seed=2, replace="all"), evoref.load(tmp_path))
    assert [(tmp_path / name).read_text() for name in names] == ["mine"] * len(names)


def test_a_file_in_the_way_is_left_alone(tmp_path):
    (tmp_path / store.MANIFEST).write_text('{"mine": 1}')
    with pytest.raises(EvorefError, match="is not evoref's"):
        run(out=tmp_path)
    with pytest.raises(EvorefError, match="Cannot write to"):
        run(out=tmp_path / store.MANIFEST)
    assert contents(tmp_path) == {tmp_path / store.MANIFEST: b'{"mine": 1}'}


@pytest.mark.parametrize("nth", range(16))
def test_a_disk_that_fills_at_any_write_loses_nothing(tmp_path, monkeypatch, nth):
    monkeypatch.setattr(writing, "_MOST_SMALL", 2)
    first, left = run(out=tmp_path, runs=2), [nth]

    def sync(descriptor):
        left[0] -= 1
        if left[0] < 0:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", sync)
        with pytest.raises(EvorefError, match="No space left"):  # noqa: PT012
            run(out=tmp_path, replace="search")
            run(out=tmp_path)
    assert (
        store.read(tmp_path)
        .runs.filter(optimizer="de")
        .filter(pl.col("run") <= 2)
        .equals(first.runs.filter(optimizer="de"))
    )
    assert_same(run(out=tmp_path), run())


def test_small_parts_are_joined_and_large_results_are_read_lazily(tmp_path, monkeypatch):
    for runs in range(1, 41):
        results = evoref.run("de", F9, runs=runs, budget=50, out=tmp_path)
    assert len(list(tmp_path.rglob("*.parquet"))) < 16
    monkeypatch.setattr(store, "_HELD_WEIGHT", 0)
    monkeypatch.setattr(store, "FULL", 2000)
    lazy = store.read(tmp_path)
    assert lazy.runs.equals(results.runs)
    assert lazy.traces.equals(results.traces)
    assert lazy.scan_traces().sort("run", maintain_order=True).collect().equals(results.traces)


def test_a_newer_format_is_refused_and_left_as_it_is(tmp_path):
    (tmp_path / store.MANIFEST).write_text(
        json.dumps({"format": store.FORMAT, "format_version": 2})
    )
    for action in (evoref.load, lambda out: run(out=out)):
        with pytest.raises(EvorefError, match=r"format version 2.*upgrade evoref"):
            action(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [store.MANIFEST]


@pytest.mark.parametrize(
    "change",
    [
        {"parts": [{"file": "../outside.parquet", "weight": 1}]},
        {"parts": [7]},
        {"problems": [{"problem": "a", "budget": "many"}]},
        {"optimizers": []},
        {"optimizers": {}},
        {"groups": {"de": 1, "Mine": []}},
        {"fingerprints": {}},
        {"format_version": "one"},
    ],
    ids=str,
)
def test_a_manifest_that_was_edited_badly_is_refused(tmp_path, change):
    folder = shutil.copytree(FIXTURES / "version-1", tmp_path / "copy")
    (folder / store.SPARE).unlink()
    path = folder / store.MANIFEST
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(EvorefError, match="damaged"):
        store.read(folder)


def test_there_is_a_stored_folder_of_every_version():
    versions = [store.read(folder).manifest["format_version"] for folder in FIXTURES.iterdir()]
    assert sorted(versions) == list(range(1, store.FORMAT_VERSION + 1))


def test_a_folder_of_version_1_opens_whole():
    results = evoref.load(FIXTURES / "version-1")
    assert results.runs.select("optimizer", "group", "problem", "status").rows() == [
        *[("de", "", problem, "ok") for problem in ("cec2006/g06", "line") for _ in range(2)],
        *[("Mine", "G", "cec2006/g06", "ok")] * 2,
        *[("Mine", "G", "line", "error")] * 2,
    ]
    mine = results.traces.filter(optimizer="Mine", run=1).drop(schema.RUN_KEY)
    # g06 at (14, 1) is 4³ − 19³, and 100 − 9² − 4² = 3 is its one violation.
    assert mine.rows() == [(1, -6795.0, 3.0, 1, 1, 1, 1), (1, 0.5, 0.0, None, None, None, None)]
    assert results.runs["x"][4].to_list() == [14, 1]
    assert results.runs["message"][6].endswith("on purpose")
    assert results.problems.select("maximize", "budget").rows() == [(False, 40), (True, 40)]
    assert results.manifest["optimizers"]["de"]["parameters"]["cr"] == 0.9


def test_loading_runs_none_of_the_studys_code(tmp_path):
    (tmp_path / "mine.py").write_text("def idle(task): pass")
    evoref.run(["de", f"{tmp_path}/mine.py:idle"], F9, runs=2, budget=9, jobs=1, out=tmp_path)
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert len(evoref.rate(evoref.load(tmp_path))) == 2
    assert not (tmp_path / "ran").exists()
    for path in part_files(tmp_path):
        assert pl.Binary not in pl.read_parquet_schema(path).values()
