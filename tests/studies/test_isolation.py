"""Whatever a run does, it costs that run and no other."""

import contextlib
import ctypes
import itertools
import os
import signal
import subprocess
import sys
import time

import numpy as np
import polars as pl
import psutil
import pytest

import evoref
from evoref.core.play import run_seed
from tests.studies.helpers import F9, is_gone, search, until

BAD = run_seed(1, F9, 7)


def failing(fault):
    def optimizer(task):
        if task.seed == BAD:
            task([0.0, 0.0])
            fault()
        search(task)

    return optimizer


def check(faults, **options):
    """Run 7 of each optimiser fails, in the midst of a batch. Gives those rows by label."""
    entries = {label: failing(fault) for label, fault in faults.items()}
    runs = evoref.run(entries, F9, runs=30, budget=20, jobs=2, **options).runs
    clean = evoref.run(search, F9, runs=30, budget=20, jobs=1).runs.remove(run=7)
    for label in faults:
        others = runs.filter(optimizer=label).remove(run=7)
        assert others.drop("optimizer", "seconds").equals(clean.drop("optimizer", "seconds"))
    return {row["optimizer"]: row for row in runs.filter(run=7).iter_rows(named=True)}


def test_an_exception_an_exit_or_a_crash_costs_one_run(tmp_path):
    def segfault():
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        ctypes.string_at(0)

    def odd_message():
        raise ValueError("\udc80\0" + "long " * 10**5)

    rows = check(
        {
            "raises": lambda: 1 / 0,
            "odd": odd_message,
            "exits": lambda: sys.exit(0),
            "reads": input,
            "memory": lambda: np.ones(2**50),
            "vanishes": lambda: os._exit(0),
            "segfault": segfault,
            "killed": lambda: os.kill(os.getpid(), signal.SIGKILL),
        },
        out=tmp_path,
    )
    expected = {
        "raises": ("error", "ZeroDivisionError"),
        "odd": ("error", "ValueError"),
        "exits": ("error", "SystemExit"),
        "reads": ("error", "EOFError"),
        "memory": ("error", "MemoryError"),
        "vanishes": ("crashed", "exited with code 0"),
        "segfault": ("crashed", "in segfault"),
        "killed": ("crashed", "out of memory"),
    }
    for label, (status, words) in expected.items():
        assert (rows[label]["status"], rows[label]["seed"]) == (status, BAD)
        assert words in rows[label]["message"]
        assert rows[label]["f"] == (0.0 if status == "error" else None)
    assert "SIGSEGV" in rows["segfault"]["message"]


def test_a_hang_costs_one_run_and_python_code_keeps_what_it_reached(tmp_path):
    def stubborn():
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        (tmp_path / "child").write_text(str(child.pid))
        while True:
            with contextlib.suppress(BaseException):
                time.sleep(600)

    def swallows():
        with contextlib.suppress(BaseException):
            time.sleep(600)

    def in_c():  # holds the GIL and ignores signals
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        ctypes.PyDLL(None).sleep(600)

    faults = {
        "sleeps": lambda: time.sleep(600),
        "spins": lambda: [None for _ in itertools.count() if False],
        "swallows": swallows,
        "stubborn": stubborn,
        "in C": in_c,
    }
    for label, row in check(faults, timeout=1.5).items():
        assert row["status"] == "timeout"
        assert (row["f"], row["evaluations"]) == ((None, None) if label == "in C" else (0.0, 1))
    with contextlib.suppress(psutil.NoSuchProcess):
        child = psutil.Process(int((tmp_path / "child").read_text()))
        until(lambda: is_gone(child))


def test_a_worker_that_is_killed_from_outside_loses_no_run(tmp_path):
    def once():
        if not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGTERM)

    assert check({"once": once})["once"]["status"] == "ok"


def test_a_process_that_a_run_forks_does_not_answer_for_it():
    def forks():
        if child := os.fork():
            os.waitpid(child, 0)

    assert check({"forks": forks})["forks"]["status"] == "ok"


def test_a_problem_that_crashes_or_hangs_does_not_take_the_study_along():
    problems = [
        evoref.Problem("dies", lambda x: os._exit(3), [0], [1]),
        evoref.Problem("hangs", lambda x: time.sleep(600), [0], [1]),
        F9,
    ]
    results = evoref.run("de", problems, runs=1, budget=10**12, timeout=0.5, jobs=1)
    assert results.runs["status"].to_list() == ["crashed", "timeout", "timeout"]
    assert results.runs["f"][2] is not None
    assert results.problems["typical"].is_null().to_list() == [True, True, False]


def test_workers_are_reused_have_one_blas_thread_and_import_what_cannot_be_pickled(tmp_path):
    (tmp_path / "locked.py").write_text(
        "import os, threading, threadpoolctl\n"
        "LOCK = threading.Lock()\n"
        "def report(task):\n"
        "    with LOCK:\n"
        "        threads = {pool['num_threads'] for pool in threadpoolctl.threadpool_info()}\n"
        "        raise RuntimeError(f'{os.getpid()} {threads}')\n"
    )
    spec, told = f"{tmp_path}/locked.py:report", pl.col("message").str.extract(r"Error: (.*)$")
    first, second = (
        evoref.run(spec, F9, runs=2, budget=5, jobs=1, timeout=60).runs.select(told).to_series()
        for _ in range(2)
    )
    (message,) = {*first, *second}
    assert message.endswith(" {1}")
    assert message != f"{os.getpid()} {{1}}"


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_finished_run_reaches_the_disk_while_the_next_is_playing(tmp_path, jobs):
    def waits(task):
        if task.seed == run_seed(1, F9, 2):
            until(lambda: list(tmp_path.rglob("*.parquet")), 60)

    results = evoref.run(waits, F9, runs=2, budget=5, jobs=jobs, out=tmp_path)
    assert results.runs["status"].to_list() == ["ok", "ok"]
