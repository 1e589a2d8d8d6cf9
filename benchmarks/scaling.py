"""How studies scale: with their size, over cores, and on Dask. It takes about two minutes.

    python benchmarks/scaling.py [layer] [size] [cores] [dask] [--quick]

`--quick` only shows that it runs. Dask listens on 127.0.0.1 alone.
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import evoref
from evoref import algorithms
from evoref.core.play import play

QUICK = "--quick" in sys.argv
PROBLEM = "ravber2025/f9"


def row(what: str, value: str, target: str = "") -> None:
    print(f"{what:<58}{value:>14}  {target}", flush=True)


def fastest(action, repeats: int, clock=time.perf_counter) -> float:
    times = []
    for _ in range(1 if QUICK else repeats):
        start = clock()
        action()
        times.append(clock() - start)
    return min(times)


def layer() -> None:
    """What `evoref.run` adds to bare runs in this process."""
    de, problem = algorithms.optimizer("de"), evoref.problem(PROBLEM)

    def study(runs: int) -> None:
        evoref.run("de", PROBLEM, runs=runs, budget=1, jobs=1)

    study(1)
    cpu = time.process_time
    bare = fastest(lambda: [play(de, problem, 1, 1).f for _ in range(1000)], 20, cpu) / 1000
    one, many = fastest(lambda: study(1), 200, cpu), fastest(lambda: study(1001), 20, cpu)
    row("Study layer, a call", f"{1e6 * (one - bare):.0f} µs", "under 1,000")
    row("Study layer, a run", f"{1e6 * ((many - one) / 1000 - bare):.1f} µs", "under 15")


def watched(*arguments: object) -> tuple[float, float, float]:
    """A command's seconds, its own CPU seconds, and the peak MB of any of its processes."""
    start, cpu, peak = time.perf_counter(), 0.0, 0
    command = [sys.executable, "-m", "evoref", "run", *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                cpu = max(cpu, sum(process.cpu_times()[:2]))
                peak = max(peak, *(p.memory_info().rss for p in [process, *process.children()]))
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, cpu, peak / 1e6


def size(scratch: Path) -> None:
    """The `ravber2025` study with a short budget, and ten times as many runs."""
    flags = ["ravber2025", "--budget", 50, "--no-report", "--no-progress"]
    watched(*flags, "--runs", 1, "--out", scratch / "warm")
    measured = []
    for runs in (1, 10) if QUICK else (50, 500):
        out, name = scratch / f"size-{runs}", f"{636 * runs:,} runs"
        seconds, cpu, peak = watched(*flags, "--runs", runs, "--out", out)
        files = sum(path.is_file() for path in out.rglob("*"))
        row(f"{name}: time", f"{seconds:.1f} s")
        row(f"{name}: files", f"{files}")
        row(f"{name}: peak memory of a process", f"{peak:.0f} MB")
        row(f"{name}: resuming", f"{watched(*flags, '--runs', runs, '--out', out)[0]:.1f} s")
        measured.append((636 * runs, cpu))
    (few, few_cpu), (many, many_cpu) = measured
    row("The parent's CPU, a run", f"{1e6 * (many_cpu - few_cpu) / (many - few):.0f} µs")


def ten_millisecond_study():
    """A function that runs a study of about six CPU seconds, and its number of runs."""
    names, runs = ("de", "ravber2025/f1"), 20 if QUICK else 600
    evoref.run(*names, runs=1, budget=10, jobs=1)
    pace = evoref.run(*names, runs=5, budget=100_000, jobs=1).runs["seconds"].min()
    budget = int(100_000 * 0.010 / pace)

    def study(**where: object) -> None:
        with tempfile.TemporaryDirectory() as out:
            evoref.run(*names, runs=runs, budget=budget, out=out, progress=False, **where)

    return study, runs


def cores() -> None:
    study, _ = ten_millisecond_study()
    one = fastest(lambda: study(jobs=1), 1)
    two = fastest(lambda: study(jobs=2), 3)  # the first also starts the workers
    row("Runs of 10 ms: two cores against one", f"{one / two:.2f} x", "at least 1.8")


def dask() -> None:
    from distributed import Client, LocalCluster

    study, runs = ten_millisecond_study()
    local = fastest(lambda: study(jobs=2), 3)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        remote = fastest(lambda: study(scheduler=client), 3)
        row("Runs of 10 ms: Dask over local workers", f"{remote / local - 1:+.1%}", "at most 15%")
        start = time.process_time()  # the client's and the scheduler's, which is in this process
        client.gather([client.submit(abs, n, pure=False) for n in range(runs)])
        cost = (time.process_time() - start) / runs
        row("CPU of Dask's client and scheduler, a task", f"{1e3 * cost:.2f} ms")


def main() -> None:
    chosen = [word for word in sys.argv[1:] if word != "--quick"]
    with tempfile.TemporaryDirectory() as scratch:
        parts = {"layer": layer, "size": lambda: size(Path(scratch)), "cores": cores, "dask": dask}
        for name in chosen or parts:
            parts[name]()


if __name__ == "__main__":
    main()
