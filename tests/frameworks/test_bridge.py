"""The bridge, with small programs that behave well and badly."""

import math
import os
import signal
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest

import evoref
from evoref.core.play import play
from evoref.errors import RunTimeout
from evoref.frameworks import child, pool
from tests.frameworks.support import HANG, LOWER, UPPER, recorded, script, sphere

STEADY = "start()\nwhile ask([1, 2, 3, 0] * 3): pass"
SERVING = """
while True:
    header, box = start()
    print("process", os.getpid(), "seed", int(header[4]))
    while ask([header[4], 2, 3, 0]): pass
"""
# It starts a helper and a daemon that has left its session, and says who they all are.
FAMILY = """
sleep = [sys.executable, "-S", "-c", "import time; time.sleep(600)"]
starter = f"import subprocess as s; print(s.Popen({sleep}, start_new_session=True, stdout=2).pid)"
daemon = int(subprocess.check_output([sys.executable, "-S", "-c", starter]))
family = [os.getpid(), os.getppid(), subprocess.Popen(sleep).pid, daemon]
with open(os.environ["EVOREF_FOLDER"] + "/family", "w") as file:
    file.write(os.getcwd() + "\\n" + " ".join(map(str, family)))
start()
ask([1, 2, 3, 0])
"""


@pytest.fixture(autouse=True)
def _dismiss_scripts():
    before = set(pool._WAITING)
    yield
    for launch in set(pool._WAITING) - before:
        pool.dismiss(launch)


def survivors(folder):
    scratch, ids = (folder / "family").read_text().split("\n")
    left = [scratch] if Path(scratch).exists() else []
    for pid in map(int, ids.split()):
        try:
            left += [pid] * (psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
        except psutil.NoSuchProcess:
            continue
    return left


def wait_until(condition):
    end = time.monotonic() + HANG
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.05)


def test_the_task_arrives_and_constraints_come_back(tmp_path):
    problem = evoref.Problem(
        "p", sphere, LOWER, UPPER, inequalities=lambda x: x[:2], equalities=lambda x: [-x[2]]
    )
    body = "print(start())\nprint(ask([1, 2, 3, 0, 0, 0, float('nan'), 0]))\nsend('done', [1] * 5)"
    optimizer = script(tmp_path, body)
    outcome = play(optimizer, problem, 10**12, 2**31 - 1)
    header = [4.0, 2.0, 1.0, 1e12, 2.0**31 - 1, 1e-4]
    assert optimizer.log.split("\n") == [
        str((header, [*LOWER.tolist(), *UPPER.tolist()])),
        str([6.0, 1.0, 2.0, -3.0, *[math.inf] * 4]),
    ]
    assert (outcome.status, outcome.evaluations, outcome.non_finite) == ("ok", 2, 1)
    assert (outcome.returned[0].tolist(), outcome.returned[1]) == ([1.0] * 4, 1.0)


def test_every_bit_crosses(tmp_path):
    x = [-0.0, 5e-324, 0.1 + 0.2, -1.7976931348623157e308]
    optimizer = script(tmp_path, f"start()\nprint(ask({x})[0].hex())")
    _, points = recorded(optimizer, 5, objective=lambda x: -5e-324)
    assert points.tobytes() == struct.pack("4d", *x)
    assert optimizer.log == (-5e-324).hex()


def test_a_batch_across_the_budget_counts_the_rows_that_fit(tmp_path):
    outcome, points = recorded(script(tmp_path, STEADY), 100)
    assert (outcome.status, outcome.evaluations, len(points)) == ("ok", 100, 100)


@pytest.mark.parametrize(
    "after",
    ["while True: ask([1, 1, 1, 1])", "time.sleep(600)", "1 / 0", "send('done'); time.sleep(600)"],
)
def test_nothing_after_the_stop_counts_or_keeps_the_run_open(tmp_path, after):
    outcome, _ = recorded(script(tmp_path, f"{STEADY}\n{after}"), 100)
    assert (outcome.status, outcome.evaluations, outcome.f) == ("ok", 100, 6)


def test_large_messages_and_much_printing_do_not_block(tmp_path):
    body = """
    print("o" * 3_000_000); print("e" * 3_000_000, file=sys.stderr)
    start()
    sys.stdout.write("50%\\r100%")
    print("", len(ask([0.5] * 50_000 * 5)))
    """
    optimizer = script(tmp_path, body)
    outcome, _ = recorded(optimizer, 9, box=(np.zeros(50_000), np.ones(50_000)))
    assert (outcome.status, outcome.evaluations) == ("ok", 5)
    assert optimizer.log.endswith("\n100%\n 5")
    assert len(optimizer.log) < 100_000


def test_windows_line_ends_and_capital_digits_will_do(tmp_path):
    body = "sys.stdout.reconfigure(newline='\\r\\n')\nsay('task'); receive(); receive()\n"
    outcome, _ = recorded(
        script(tmp_path, body + "say('points ' + '3FF0000000000000' * 4); receive()"), 5
    )
    assert (outcome.status, outcome.f) == ("ok", 0)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("print('so far so good'); raise ValueError('boom')", "(?s)status 1.*ValueError: boom"),
        ("import ctypes; ctypes.string_at(0)", "signal 11"),
        ("send('done'); sys.exit(3)", "status 3"),
        ("send('points', [1, 2, 3]); receive()", "3 numbers, but each point has 4"),
        ("say('points 1.5 2.5 3.5 4.5'); receive()", "16 hex digits"),
        ("send('done', [1.0])", "1 numbers after 'done'"),
        ("say('evaluate'); receive()", "'points' or 'done', not 'evaluate'"),
        ("print('50%' + os.environ['EVOREF_MARKER'] + ' done', flush=True)", "newline before"),
    ],
)
def test_a_failure_names_its_cause_and_keeps_what_was_reached(tmp_path, body, expected):
    outcome, _ = recorded(script(tmp_path, f"start()\nask([1, 2, 3, 0])\n{body}"), 100)
    assert (outcome.status, outcome.evaluations, outcome.f) == ("error", 1, 6)
    with pytest.raises(evoref.EvorefError, match=expected):
        raise outcome.error


@pytest.mark.parametrize(
    ("body", "expected"),
    [("print('usage: mine FILE')", "usage: mine FILE"), ("ask([1] * 4)", "must be 'task'")],
)
def test_a_program_that_does_not_speak_the_protocol_fails(tmp_path, body, expected):
    outcome, _ = recorded(script(tmp_path, body), 100)
    assert outcome.status == "error"
    assert expected in outcome.message


def test_a_forgotten_flush_is_found_out(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOREF_SILENCE", "1")
    outcome, _ = recorded(script(tmp_path, "start()\nreceive()"), 100)
    assert outcome.status == "error"
    assert "must flush" in outcome.message


def test_a_child_that_hangs_meets_the_time_limit(tmp_path):
    outcome, _ = recorded(script(tmp_path, "while True: pass"), 100, timeout=0.5)
    assert outcome.status == "timeout"


def test_a_slow_objective_or_a_busy_child_is_not_silence(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOREF_SILENCE", "1")
    body = "start()\nend = time.time() + 2\nwhile time.time() < end: pass\nask([1, 2, 3, 0])"
    outcome, _ = recorded(script(tmp_path, body), 5, objective=lambda x: time.sleep(2) or 1.0)
    assert (outcome.status, outcome.evaluations) == ("ok", 1)


def test_a_child_that_asks_again_is_kept_and_each_run_has_its_own_log(tmp_path):
    optimizer = script(tmp_path, SERVING)
    logs = [recorded(optimizer, 5, seed) and optimizer.log.split() for seed in (1, 2)]
    assert logs[0][:2] == logs[1][:2]
    assert [log[2:] for log in logs] == [["seed", "1"], ["seed", "2"]]
    optimizer.close()
    assert not psutil.pid_exists(int(logs[0][1]))


def test_logs_are_kept_where_the_user_asks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("EVOREF_LOGS", "~/logs")
    recorded(script(tmp_path, SERVING), 5, seed=42)
    (log,) = (tmp_path / "logs").glob("exec_*/42.log")
    assert log.read_text().endswith("seed 42\n")


def test_a_kept_child_that_died_costs_no_run(tmp_path):
    optimizer = script(tmp_path, SERVING)
    recorded(optimizer, 5)
    process = psutil.Process(int(optimizer.log.split()[1]))
    process.kill()
    pool._WAITING[optimizer.launch()]._process.wait(HANG)
    assert recorded(optimizer, 5)[0].status == "ok"


def test_threads_never_share_a_child(tmp_path):
    optimizer = script(tmp_path, SERVING)
    with ThreadPoolExecutor(3) as pool:
        tapes = pool.map(lambda seed: recorded(optimizer, 300, seed)[1], range(1, 7))
    assert [set(tape[:, 0]) for tape in tapes] == [{seed} for seed in range(1, 7)]


def test_an_error_in_the_objective_is_the_users_own(tmp_path):
    outcome, _ = recorded(script(tmp_path, STEADY), 5, objective=lambda x: 1 / 0)
    assert isinstance(outcome.error, ZeroDivisionError)


def test_its_files_go_to_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    optimizer = script(tmp_path, "print(os.listdir())\nopen('litter', 'w')\nstart()")
    assert recorded(optimizer, 5)[0].status == "ok"
    assert optimizer.log == "[]"
    assert os.listdir() == ["child.py"]


@pytest.mark.parametrize(
    ("ending", "status"), [("", "ok"), ("os.abort()", "error"), ("while True: pass", "timeout")]
)
def test_no_process_outlives_its_run(tmp_path, ending, status):
    optimizer = script(tmp_path, FAMILY + ending)

    def objective(x):  # the time is up once the family is there
        for living in child._LIVING:
            if status == "timeout" and living.launch == optimizer.launch():
                living.deadline = 0
        return 1.0

    outcome, _ = recorded(optimizer, 5, objective=objective)
    assert outcome.status == status
    assert survivors(tmp_path) == []


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, RunTimeout])
def test_no_process_outlives_an_interruption(tmp_path, monkeypatch, interruption):
    receive = child.Child.receive

    def interrupted(self):
        if (message := receive(self)) and message[0] == b"done":
            raise interruption
        return message

    monkeypatch.setattr(child.Child, "receive", interrupted)
    optimizer = script(tmp_path, FAMILY + "send('done'); time.sleep(600)")
    try:
        assert recorded(optimizer, 5)[0].status == "timeout"
    except KeyboardInterrupt:
        assert interruption is KeyboardInterrupt
    assert survivors(tmp_path) == []


def test_ctrl_c_while_it_starts_leaves_nothing(tmp_path):
    """The program never asks for a task. Python lives on, as in a notebook."""
    starting = FAMILY.partition("start()")[0] + "open(file.name + '.ready', 'w')\ntime.sleep(600)"
    program = f"""
import signal, time, evoref
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    evoref.run([{script(tmp_path, starting).name!r}], ["g06"], runs=1, budget=5, jobs=1)
except KeyboardInterrupt:
    print("interrupted", flush=True)
    time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, stdout=-1) as host:
        try:
            wait_until((tmp_path / "family.ready").exists)
            host.send_signal(signal.SIGINT)
            assert host.stdout.readline() == b"interrupted\n"
            assert survivors(tmp_path) == []
        finally:
            host.kill()


def test_a_worker_that_is_ended_leaves_no_scratch_folder(tmp_path):
    where = tmp_path / "scratch"
    body = f"import os, time\nopen({str(where)!r}, 'w').write(os.getcwd())\ntime.sleep(600)"
    flags = "-o", script(tmp_path, body).name, "-p", "g06", "--runs", "1", "--budget", "5"
    program = (
        "import signal, evoref.cli as c; signal.signal(2, signal.default_int_handler); c.main()"
    )
    with subprocess.Popen([sys.executable, "-c", program, "run", *flags], cwd=tmp_path) as host:
        wait_until(lambda: where.exists() and where.read_text())
        host.send_signal(signal.SIGINT)
    wait_until(lambda: not os.path.exists(where.read_text()))


def test_no_process_outlives_a_killed_evoref(tmp_path):
    command = script(tmp_path, FAMILY + "while True: pass").name
    program = f"""
import evoref, evoref.frameworks, evoref.core.play as p
problem = evoref.Problem("p", lambda x: print("evaluated", flush=True) or 1.0, [0] * 4, [9] * 4)
p.play(evoref.frameworks.optimizer({command!r}), problem, 5, 1)
"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, stdout=-1) as host:
        try:
            assert host.stdout.readline() == b"evaluated\n"
            assert len(survivors(tmp_path)) == 5
        finally:
            host.kill()
    wait_until(lambda: not survivors(tmp_path))
