"""A real Dask scheduler and two workers, on loopback and in another working directory."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import evoref
from evoref.core.play import run_seed
from evoref.studies.workers import shipping
from tests.studies.helpers import F9, assert_same, command, is_gone, search, until

distributed = pytest.importorskip("distributed")

NODE = """
import asyncio, sys

def loopback_only(event, arguments):
    if event in ("socket.connect", "socket.bind") and arguments[1][0] != "127.0.0.1":
        raise PermissionError(f"{event} {arguments[1]}")

sys.addaudithook(loopback_only)
from distributed import Scheduler, Worker

async def main():
    options = dict(host="127.0.0.1", port=0, dashboard=False, dashboard_address="127.0.0.1:0")
    options["scheduler_file"] = "scheduler.json"
    node = Scheduler(**options) if sys.argv[1] == "scheduler" else Worker(nthreads=1, **options)
    async with node:
        await node.finished()

asyncio.run(main())
"""
MINE = """
import os, pathlib, time
import evoref
from tools.steps import step

def mine(task):
    import late
    if marker := os.environ.get("BLOCK_AT"):
        if task.seed == {seed} and not os.path.exists(marker):
            pathlib.Path(marker + ".new").write_text(f"{{os.getppid()}} {{os.getpid()}}")
            os.rename(marker + ".new", marker)
            time.sleep(600)
    while True:
        task(step(task) * late.SCALE)

line = evoref.Problem("line", lambda x: x[0], [0], [1])
"""


@pytest.fixture
def cluster(tmp_path):
    home = tmp_path / "cluster"
    home.mkdir()
    environment = os.environ | {"BLOCK_AT": str(tmp_path / "blocked"), "TMPDIR": str(home)}
    nodes = [
        subprocess.Popen([sys.executable, "-c", NODE, role], cwd=home, env=environment)
        for role in ("scheduler", "worker", "worker")
    ]
    try:
        file = home / "scheduler.json"
        until(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], nodes[1:]
    finally:
        for node in nodes:
            node.kill()
            node.wait()


def test_a_cluster_gives_the_local_bits_though_a_worker_is_killed(cluster, tmp_path, monkeypatch):
    address, workers = cluster
    code = tmp_path / "code"
    (code / "tools").mkdir(parents=True)
    (code / "mine.py").write_text(MINE.format(seed=run_seed(1, F9, 9)))
    (code / "late.py").write_text("from tools.scale import SCALE")
    (code / "tools" / "scale.py").write_text("SCALE = 0.9")
    (code / "tools" / "steps.py").write_text("def step(task): return task.rng.random(task.dim)")
    names = ["de", "cmaes", f"{code}/mine.py:mine"], [F9, "cec2006/g06", f"{code}/mine.py:line"]
    study = {"runs": 20, "budget": 200}
    local = evoref.run(*names, **study, jobs=1)
    assert set(local.runs["status"]) == {"ok"}

    def pack_and_hide(*arguments, pack=shipping.pack):
        parcel = pack(*arguments)
        code.rename(tmp_path / "no shared disk")
        return parcel

    with ThreadPoolExecutor(1) as thread, monkeypatch.context() as patch:
        patch.setattr(shipping, "pack", pack_and_hide)
        remote = thread.submit(evoref.run, *names, **study, scheduler=address, out=tmp_path / "out")
        until(lambda: (tmp_path / "blocked").exists() or (remote.done() and remote.result()))
        node, player = map(int, (tmp_path / "blocked").read_text().split())
        orphan = psutil.Process(player)
        assert not [c for c in psutil.Process().net_connections() if c.status == "LISTEN"]
        next(worker for worker in workers if worker.pid == node).kill()
        assert_same(remote.result(600), local)
    until(lambda: is_gone(orphan))

    def dies(task):
        if task.seed == run_seed(1, F9, 2):
            os._exit(7)
        search(task)

    with distributed.Client(address, set_as_default=False) as client:
        runs = evoref.run(dies, F9, runs=4, budget=20, scheduler=client).runs
        assert runs["status"].to_list() == ["ok", "crashed", "ok", "ok"]
        assert len(client.nthreads()) == 1

    flags = "-p", F9, "--runs", 20, "--budget", 200, "--no-report", "--scheduler", address
    assert command("run", "-o", "de", *flags, cwd=tmp_path)[0] == 0
    assert evoref.load(tmp_path / "results/study").runs["f"].equals(local.runs["f"].head(20))


def test_an_address_with_no_scheduler_is_explained(monkeypatch):
    monkeypatch.setattr("evoref.studies.executors.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(evoref.EvorefError, match="Cannot reach a Dask scheduler"):
            evoref.run("de", F9, budget=10, scheduler=address)
        with pytest.raises(evoref.EvorefError, match="tcp://HOST:PORT"):
            evoref.run("de", F9, budget=10, scheduler=address.replace("tcp", "http"))
