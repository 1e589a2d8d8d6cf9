"""How the user's files and their modules are found."""

import pytest

from evoref import EvorefError, Problem
from tests.studies.helpers import F9, SEARCH, run


def test_a_file_that_starts_a_study_on_import_is_refused(tmp_path):
    (tmp_path / "loop.py").write_text(
        f"import evoref\n{SEARCH}\nevoref.run(search, '{F9}', budget=5)"
    )
    with pytest.raises(EvorefError, match="__main__"):
        run(f"{tmp_path}/loop.py:search", F9)


def test_files_of_one_name_in_two_folders_stay_apart(tmp_path):
    for name, value in (("a", 0.25), ("b", 0.75)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "tools.py").write_text(f"X = {value}")
        (tmp_path / name / "mine.py").write_text(
            "import tools\ndef at(task): task([tools.X])\ndef late(task): import tools"
        )
    line = Problem("line", lambda x: x[0], [0], [1])
    for jobs in (1, 2):
        results = run({n: f"{tmp_path}/{n}/mine.py:at" for n in "ab"}, line, runs=1, jobs=jobs)
        assert results.runs["f"].to_list() == [0.25, 0.75]
    with pytest.raises(EvorefError, match="both the module tools"):
        run({n: f"{tmp_path}/{n}/mine.py:late" for n in "ab"}, line)


def test_a_package_without_an_init_file_is_found_and_read_again(tmp_path):
    for file in ("old/parts.py", "old/mine.py", "new/parts/deep/x.py", "new/polars/data.txt"):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_text(SEARCH)
    (tmp_path / "new/mine.py").write_text(
        "def at(task):\n from parts.deep.x import X\n from polars import col\n task([X, X])"
    )
    run(f"{tmp_path}/old/mine.py:search", F9)
    for x, jobs in ((0.25, 1), (0.75, 1), (0.55, 2)):
        (tmp_path / "new/parts/deep/x.py").write_text(f"X = {x}")
        assert run(f"{tmp_path}/new/mine.py:at", F9, runs=1, jobs=jobs).runs["x"][0][0] == x
