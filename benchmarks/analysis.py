"""The analysis: a profile figure beside iohinspector, rating a million runs, and the report.

python benchmarks/analysis.py

iohinspector needs Polars 1.44, so uv gives it an environment of its own. Unix only.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time

from uv import find_uv_bin

STUDY = """
import evoref
results = evoref.run(
    ["abc", "de", "ga", "gwo", "pso"], ["ravber2025"], runs=100, budget=3000, out="study"
)
evoref.export(results, "ioh", "ioh")
"""
OUR_PROFILE = "import evoref; evoref.figures.profile(evoref.load({!r})).savefig('ours.pdf')"
THEIR_PROFILE = """
import iohinspector
manager = iohinspector.DataManager()
manager.add_folder("ioh")
assert manager.n_runs == 6000
iohinspector.plots.plot_ecdf(manager.load(True, True), file_name="theirs.pdf")
"""
MILLION = """
import numpy as np, polars as pl
optimizer, problem, run = np.indices((20, 50, 1000)).reshape(3, -1)
table = pl.DataFrame({"optimizer": optimizer, "problem": problem, "run": run + 1})
table.with_columns(
    optimizer=pl.format("optimiser {}", "optimizer"),
    problem=pl.format("problem {}", "problem"),
    f=np.random.default_rng(1).lognormal(size=len(table)),
).write_csv("million.csv")
"""


def measure(*command):
    """Seconds on the clock, CPU seconds and peak megabytes of a new process."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, env=os.environ | {"MPLBACKEND": "agg"}
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"This failed: {command}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes


def show(title, *command, repeats=1):
    """The best of several, so that one-time work such as a font cache is not counted."""
    seconds, cpu, megabytes = min(measure(*command) for _ in range(repeats))
    print(f"{title:<52}{seconds:8.2f}{cpu:8.2f}{megabytes:8.0f}", flush=True)
    return seconds, cpu


def main():
    python, evoref, uv = (sys.executable, "-c"), (sys.executable, "-m", "evoref"), find_uv_bin()
    measure(uv, "venv", "-q", "--python", sys.executable, "peer")
    peers = "iohinspector==0.0.8", "polars==1.44.*"
    measure(uv, "pip", "install", "-q", "--python", "peer", "--compile-bytecode", *peers)  # as pip
    measure(*python, STUDY)
    measure(*python, MILLION)

    print(f"{'':<52}{'s':>8}{'CPU s':>8}{'MB':>8}")
    title = "Profile of 6,000 runs: "
    peer, _ = show(title + "iohinspector", "peer/bin/python", "-c", THEIR_PROFILE, repeats=5)
    ours, _ = show(title + "evoref, the same files", *python, OUR_PROFILE.format("ioh"), repeats=5)
    show(title + "evoref, its own folder", *python, OUR_PROFILE.format("study"), repeats=5)
    show("evoref rate, a million runs from CSV", *evoref, "rate", "million.csv")
    measure(*evoref, "run", "references", "--runs", "1", "--no-report", "--out", "compiled")
    script = "import evoref; evoref.run(['abc', 'de', 'ga', 'gwo', 'pso', 'cmaes'], ['ravber2025'],"
    script += "runs=50, budget=15000, jobs=1, out='references')"
    _, runs = show("The runs of the study `references`", *python, script)
    _, report = show("Its report", *evoref, "report", "references", repeats=5)
    print(f"\nThe profile takes {ours / peer:.2f} of iohinspector's time (target: under 0.5).")
    print(f"The report takes {report / runs:.2f} of its runs' CPU time (target: at most 1).")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main()
