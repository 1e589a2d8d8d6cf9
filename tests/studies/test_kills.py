"""A study is killed at 50 random moments, and still ends with the data of an unbroken one."""

import os
import subprocess
import sys

import pytest

import evoref
from evoref.results import store
from tests.studies.helpers import assert_same

# Each victim is forked from a process that has its imports and kernels loaded, which saves a second
# a kill. Parts are written and joined all the time, and the kill follows a random write by a random
# delay, so that the load on the machine does not decide how far a victim gets.
KILLER = """
import os, random, signal, sys, time, traceback
from pathlib import Path
import evoref
from evoref.results import writing

writing.FLUSH_SECONDS, writing._MOST_SMALL = 0.002, 3
names, out = (["de", "pso"], ["ravber2025/f9", "cec2006/g06"]), Path("out")
evoref.run(*names, runs=1, budget=10, jobs=1, progress=False).manifest
rng = random.Random(1)
for kill in range(50):
    reading, writes = os.pipe()
    if not (victim := os.fork()):
        try:
            sync = os.fsync
            os.fsync = lambda descriptor: (os.write(writes, b"."), sync(descriptor))
            evoref.run(*names, runs=100_000, budget=20_000, jobs=1, out=out, progress=False)
        except BaseException:
            traceback.print_exc()
        os._exit(1)
    os.close(writes)
    for _ in range(rng.randint(1, 24)):
        assert os.read(reading, 1)
    time.sleep(rng.expovariate(500))
    os.kill(victim, signal.SIGKILL)
    assert os.waitpid(victim, 0)[1] == signal.SIGKILL
    os.close(reading)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_fifty_kills_lose_and_change_nothing(tmp_path):
    subprocess.run([sys.executable, "-c", KILLER], cwd=tmp_path, check=True, timeout=900)
    out = tmp_path / "out"
    survivors = store.read(out).runs
    assert len(survivors) > 50
    names = ["de", "pso"], ["ravber2025/f9", "cec2006/g06"]
    study = {"runs": survivors["run"].max() + 1, "budget": 20_000, "jobs": 1}
    resumed = evoref.run(*names, **study, out=out)
    assert_same(resumed, evoref.run(*names, **study))
    assert_same(resumed, store.read(out))
    assert len(resumed.runs.join(survivors, on=["optimizer", "seed", "seconds"])) == len(survivors)
    listed = {part["file"] for part in store.read_manifest(out)["parts"]}
    assert {path.name for path in (out / store.PARTS).glob("*.parquet")} == listed
