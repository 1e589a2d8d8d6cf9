import errno
import json
from pathlib import Path

import pytest

from evoref import EvorefError
from evoref.reporting import files
from evoref.reporting.files import write_files


def contents(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.name[0] != ".")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def test_its_own_files_are_replaced_or_removed_and_others_stay(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    write_files(tmp_path, {"page": b"1", "t/old": b"1", "t/edited": b"1"}, "report")
    (tmp_path / "t/edited").write_bytes(b"mine")
    write_files(tmp_path, {"page": b"2"}, "report")
    assert contents(tmp_path) == {"notes.txt": b"mine", "page": b"2", "t/edited": b"mine"}


@pytest.mark.parametrize("earlier", [{}, {"page": b"1", "references.bib": b"1"}])
def test_a_foreign_or_edited_file_stops_everything(tmp_path, earlier):
    write_files(tmp_path, earlier, "report")
    (tmp_path / "references.bib").write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(EvorefError, match=r"references\.bib was not written by evoref"):
        write_files(tmp_path, {"page": b"2", "references.bib": b"2"}, "report")
    assert contents(tmp_path) == before


def test_an_interrupted_write_can_be_repeated(tmp_path, monkeypatch):
    write_files(tmp_path, {"a": b"1", "b": b"1"}, "report")
    replace = files._replace

    def interrupted(path, content):
        if path.name == "b":
            raise KeyboardInterrupt
        replace(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(files, "_replace", interrupted)
        with pytest.raises(KeyboardInterrupt):
            write_files(tmp_path, {"a": b"2", "b": b"2"}, "report")
    write_files(tmp_path, {"a": b"3", "b": b"3"}, "report")
    assert contents(tmp_path) == {"a": b"3", "b": b"3"}


def test_a_ledger_cannot_reach_outside_its_folder(tmp_path):
    (tmp_path / "precious").write_bytes(b"1")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/.evoref-report.json").write_text(
        json.dumps({"../precious": [files._hash(b"1")]})
    )
    write_files(tmp_path / "out", {"page": b"1"}, "report")
    assert (tmp_path / "precious").exists()


def test_a_file_in_place_of_the_folder_is_explained(tmp_path):
    (tmp_path / "out").write_bytes(b"mine")
    with pytest.raises(EvorefError, match="Cannot write to"):
        write_files(tmp_path / "out", {"page": b"1"}, "report")


def test_a_failed_write_leaves_no_draft(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(EvorefError, match="No space left"):
        write_files(tmp_path, {"page": b"1"}, "report")
    assert not list(tmp_path.iterdir())
