"""Compiled code is cached between processes, and is never stale."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numba

import evoref
from tests.support import compiled

SCRIPT = """
import evoref
problem = evoref.problem("classic/rastrigin(dim=1, instance=0)")
problem.prepare()
print(sum(problem.objective.function.dispatcher.stats.cache_hits.values()))
"""


def test_a_second_process_loads_and_an_edited_callee_or_damaged_file_compiles_again(tmp_path):
    shutil.copytree(Path(evoref.__file__).parent, tmp_path / "evoref")
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "EVOREF_CACHE": str(tmp_path / "c")}

    def hits():
        command = [sys.executable, "-c", SCRIPT]
        return int(subprocess.check_output(command, env=environment, cwd=tmp_path, timeout=300))

    assert [hits(), hits()] == [0, 1]
    callee = tmp_path / "evoref/core/maths.py"
    callee.write_text(callee.read_text("utf-8") + "\nEDITED = True\n", "utf-8")
    assert hits() == 0
    for path in (tmp_path / "c").rglob("*.nb[ci]"):
        path.write_bytes(path.read_bytes()[:20])
    assert [hits(), hits()] == [0, 1]
    shutil.rmtree(tmp_path / "c")
    (tmp_path / "c").write_text("a file, so nothing can be cached")
    assert hits() == 0


def test_threads_that_need_one_function_at_once_share_one_copy():
    @compiled(numba.intp)
    def entry(n):
        pass

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: entry.call, range(4)))) == 1
