"""What the tests of studies share."""

import subprocess
import sys
import time
from functools import partial

import psutil
from polars.testing import assert_frame_equal

import evoref
from evoref.results import store

F9 = "ravber2025/f9"
run = partial(evoref.run, runs=2, budget=60, jobs=1)


def sphere(x):
    return float(x @ x)


def search(task):
    while True:
        task(task.rng.uniform(task.lower, task.upper, (10, task.dim)))


SEARCH = """
def search(task):
    while True:
        task(task.rng.uniform(task.lower, task.upper))
"""


def assert_same(a, b):
    """Equal in every bit but the clock's."""
    assert_frame_equal(a.runs.drop("seconds"), b.runs.drop("seconds"), check_exact=True)
    assert_frame_equal(a.traces, b.traces, check_exact=True)
    assert_frame_equal(a.problems, b.problems, check_exact=True)


def start(*arguments, cwd):
    return subprocess.Popen(
        [sys.executable, "-m", "evoref", *map(str, arguments)],
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def command(*arguments, cwd):
    """The exit code, stdout and stderr of the real command."""
    with start(*arguments, cwd=cwd) as process:
        try:
            out, err = process.communicate(timeout=600)
        finally:
            process.kill()
    return process.returncode, out, err


def script(text, *arguments, cwd):
    """The same for a Python script with this text."""
    (cwd / "script.py").write_text(text)
    command = [sys.executable, "script.py", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=900)
    return done.returncode, done.stdout, done.stderr


def until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def stored(folder):
    """How many runs are on disk."""
    if not store.is_folder(folder):
        return 0
    return sum(part["runs"] for part in store.read_manifest(folder)["parts"])


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
