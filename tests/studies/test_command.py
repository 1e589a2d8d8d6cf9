"""`evoref run` and `evoref merge`, as processes."""

import contextlib
import os
import signal

import psutil
import pytest

import evoref
from evoref.results import store
from tests.studies.helpers import (
    F9,
    SEARCH,
    assert_same,
    command,
    is_gone,
    script,
    start,
    stored,
    until,
)


def test_a_study_is_run_rated_and_reported_beside_the_users_files(tmp_path):
    (tmp_path / "mine.py").write_text(SEARCH + "\ndef broken(task): raise KeyError('[red]oops')")
    (tmp_path / "s.toml").write_text(f'runs = 3\nbudget = 50\nproblems = "{F9}"\noptimizers = "de"')
    out = tmp_path / "results" / "s"
    out.mkdir(parents=True)
    for name in ("report.html", "manifest.json"):
        (out / name).write_text("mine")
    flags = "-o", "Mine=mine.py:search", "-o", "mine.py:broken", "--budget", "1e2"
    code, table, err = command("run", "s.toml", *flags, cwd=tmp_path)
    assert code == 1, err
    assert [line.split()[0] for line in table.splitlines()][-1] == "broken"
    assert "3 runs failed" in err
    assert "KeyError: '[red]oops'" in err
    assert (out / "report.html").read_text() == (out / "manifest.json").read_text() == "mine"
    assert "oops" in (out / "evoref-report" / "report.html").read_text()
    assert evoref.load(out).runs["evaluations"].to_list() == [100] * 6 + [0] * 3

    code, table, err = command("run", "s.toml", cwd=tmp_path)
    assert (code, table) == (2, "")
    assert "budget changed from 100 to 50" in err
    assert "Traceback" not in err


def test_shards_are_merged(tmp_path):
    study = "run", "references", "--only", "de", "-p", F9, "--runs", 5, "--budget", 50, "-j", 1
    for index in (1, 2):
        assert command(*study, "--shard", f"{index}/2", cwd=tmp_path)[:2] == (0, "")
    shards = sorted(tmp_path.glob("results/references-shard-*-of-2"))
    assert command("merge", *shards, "--out", "all", cwd=tmp_path) == (0, "all holds 5 runs.\n", "")
    assert_same(store.read(tmp_path / "all"), evoref.run("de", F9, runs=5, budget=50))


each_signal = pytest.mark.parametrize(
    "how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda s: s.name
)
BLOCKING = f"""
import ctypes, os, pathlib
from evoref.core.play import run_seed
{SEARCH}
def blocking(task):
    if os.path.exists("block") and task.seed in [run_seed(1, "{F9}", n) for n in (5, 9)]:
        pathlib.Path(f"blocked-{{os.getpid()}}").touch()
        ctypes.PyDLL(None).sleep(600)
    search(task)
"""


@each_signal
def test_a_stopped_study_leaves_no_worker_and_resumes(tmp_path, how):
    (tmp_path / "mine.py").write_text(BLOCKING)
    (tmp_path / "block").touch()
    out, spec = tmp_path / "out", f"{tmp_path}/mine.py:blocking"
    flags = "-p", F9, "--runs", 12, "--budget", 30, "--jobs", 2, "--out", out
    with start("run", "-o", spec, *flags, cwd=tmp_path) as process:
        try:
            until(lambda: list(tmp_path.glob("blocked-*")) and stored(out))
            workers = psutil.Process(process.pid).children()
            with pytest.raises(evoref.EvorefError, match="Another evoref is writing"):
                evoref.run("de", F9, budget=30, out=out)
            process.send_signal(how)
            _, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert workers
    until(lambda: all(map(is_gone, workers)), 60)
    if how != signal.SIGKILL:
        assert process.returncode == 130
        assert "to resume" in err
        assert "Traceback" not in err
    assert set(store.read(out).runs["status"]) == {"ok"}
    study = {"runs": 12, "budget": 30, "jobs": 1}
    assert_same(evoref.run(spec, F9, **study, out=out), evoref.run(spec, F9, **study))


SMALL = "-o", "εDE=de", "-o", "random", "-p", F9, "--runs", 2, "--budget", 50, "-j", 1


@each_signal
def test_a_stop_during_the_report_leaves_no_process(tmp_path, how):
    def reporters():
        with contextlib.suppress(psutil.Error):
            children = psutil.Process(process.pid).children()
            return [child for child in children if "_report()" in " ".join(child.cmdline())]

    with start("run", *SMALL, "--out", "out", cwd=tmp_path) as process:
        try:
            (child,) = until(reporters)
            process.send_signal(how)
            _, err = process.communicate(timeout=60)
        finally:
            process.kill()
    until(lambda: is_gone(child), 60)
    assert "Traceback" not in err
    assert not (tmp_path / "out" / "report.html").exists()


def test_a_reader_that_leaves_costs_neither_the_report_nor_the_exit_code(tmp_path):
    (tmp_path / "mine.py").write_text("print('loaded')\ndef loud(task): print(task(task.lower))")
    with start("run", *SMALL, "-o", "mine.py:loud", "--out", "out", cwd=tmp_path) as process:
        process.stdout.close()
        process.stderr.close()
        assert process.wait(600) == 0
    assert (tmp_path / "out" / "report.html").is_file()


PRINTERS = {
    "no newline": "def loud(task): print('dot', end=''); task(task.lower)",
    "wrapped at import": """
sys.stdout = io.TextIOWrapper(sys.stdout.buffer, "utf-8")
sys.stderr = io.TextIOWrapper(sys.stderr.buffer, "utf-8")
def loud(task): print("dot"); task(task.lower)
""",
    "wrapped in each run": """
def loud(task):
    sys.stdout = io.TextIOWrapper(sys.stdout.buffer, "utf-8")
    print("dot"); task(task.lower)
""",
    "closed": "def loud(task): print('dot', file=sys.stderr); sys.stderr.close(); task(task.lower)",
}


@pytest.mark.parametrize("printer", PRINTERS)
def test_what_a_run_prints_reaches_stderr(tmp_path, printer):
    (tmp_path / "mine.py").write_text(f"import io, sys\n{PRINTERS[printer]}")
    flags = "-o", "mine.py:loud", "--only", "loud", "--out", "out", "--no-report"
    code, table, err = command("run", *SMALL, *flags, cwd=tmp_path)
    assert (code, err.count("dot")) == (0, 2), err
    assert "loud" in table


@pytest.mark.parametrize("out", ["~no such user", os.fsdecode(b"caf\xe9")], ids=["tilde", "latin1"])
def test_odd_folder_names_and_an_ascii_stdout(tmp_path, monkeypatch, out):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    code, table, err = command("run", *SMALL, "--out", out, "--no-report", cwd=tmp_path)
    assert code == 0, err
    assert "εDE" in table
    assert stored(tmp_path / out) == 4


# Numba's compiler calls back into Python from C, where an exception is printed and forgotten.
INTERRUPTED_COMPILER = """
import ctypes, signal
from evoref import cli
from evoref.core import jit

signal.signal(signal.SIGINT, signal.default_int_handler)
callback = ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGINT))
jit._Cache.load_overload = lambda *arguments: callback()
cli.main()
"""


def test_ctrl_c_in_the_compiler_stops_the_study_before_anything_is_replaced(tmp_path):
    first = evoref.run("de", F9, runs=2, budget=50, out=tmp_path)
    flags = "-o", "de", "-p", F9, "--budget", "50", "--replace", "de", "--out", tmp_path
    code, _, err = script(INTERRUPTED_COMPILER, "run", *flags, cwd=tmp_path)
    assert code == 130
    assert err.endswith("run the same again.\n")
    assert "Traceback" not in err
    assert store.read(tmp_path).runs.equals(first.runs)


def test_after_a_replacement_the_way_to_resume_is_without_it(tmp_path):
    def interrupted(task):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt, match="without replace"):
        evoref.run(interrupted, F9, budget=10, jobs=1, out=tmp_path, replace="all")


def test_ctrl_c_stops_a_study_in_this_process_even_if_the_optimiser_swallows_it(tmp_path):
    def swallowing(task):
        with contextlib.suppress(BaseException):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        evoref.run(swallowing, F9, runs=3, budget=10, jobs=1, out=tmp_path)
    assert stored(tmp_path) == 0
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
