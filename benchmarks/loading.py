"""Time and memory of loading large sources, each in a fresh process, on Linux.

Each source is loaded at a quarter of its size and at full size, to show that time grows linearly.
`--peer PYTHON` names an interpreter that has iohinspector, which then loads the same IOH folder.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

OURS = "import evoref; r = evoref.load(path); r.runs, r.traces"
PEER = "import iohinspector as i; m = i.DataManager(); m.add_folder(path); m.load(True, True)"
MEASURED = """
import sys
path = sys.argv[1]
{}
print(next(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""
rng = np.random.default_rng(1)


def trace(separator, rows=100):
    steps = zip(range(1, 150 * rows, 150), np.sort(rng.random(rows))[::-1].tolist(), strict=True)
    return "".join(f"{evaluation}{separator}{f:.10f}\n" for evaluation, f in steps)


def write_csv(folder, runs):
    i = pl.int_range(runs)
    names = {"optimizer": pl.format("a{}", i % 20), "problem": pl.format("p{}", i // 20 % 50)}
    pl.select(**names, run=i // 1000 + 1, f=pl.Series(rng.random(runs))).write_csv(folder / "a.csv")
    return folder / "a.csv"


def write_ioh(folder, runs):
    for cell in range(runs // 50):
        name, number = f"a{cell // 12}", 2001 + cell % 12
        (folder / name).mkdir(exist_ok=True)
        (folder / name / f"{number}.dat").write_text(("evaluations raw_y\n" + trace(" ")) * 50)
        entries = [{"instance": 1, "evals": 15_000, "best": {"evals": 1, "y": 0, "x": []}}] * 50
        index = {
            "version": "0.4.2",
            "suite": "s",
            "function_id": number,
            "maximization": False,
            "function_name": f"p{number}",
            "algorithm": {"name": name, "info": ""},
            "attributes": ["evaluations", "raw_y"],
            "scenarios": [{"dimension": 10, "path": f"{number}.dat", "runs": entries}],
        }
        (folder / name / f"IOHprofiler_f{number}_p.json").write_text(json.dumps(index))
    return folder


def write_ears(folder, runs):
    (folder / "Runs").mkdir()
    for cell in range(runs // 50):
        name, text = f"a{cell // 12}_p{cell % 12}", "Evaluations,Fitness\n" + trace(",")
        (folder / f"{name}D10.txt").write_text("0.5\n" * 50)
        for run in range(1, 51):
            (folder / "Runs" / f"{name}_vars=10_run={run}.csv").write_text(text)
    return folder


def measure(title, runs, python, code, path):
    start = time.perf_counter()
    peak = int(subprocess.check_output([python, "-c", MEASURED.format(code), path]))
    print(f"| {title} | {runs:,} | {time.perf_counter() - start:.2f} | {peak / 1024:.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PYTHON")
    peer = parser.parse_args().peer
    print("| Source | Runs | Seconds, with start-up | Peak MB |\n|---|---|---|---|")
    sources = {
        "CSV": (write_csv, 1_000_000),
        "IOHprofiler, 100 rows a run": (write_ioh, 6000),
        "EARS, a trace file of 100 rows a run": (write_ears, 31_800),
    }
    for title, (write, size) in sources.items():
        for runs in (size // 4, size):
            with tempfile.TemporaryDirectory() as folder:
                path = write(Path(folder), runs)
                measure(title, runs, sys.executable, OURS, path)
                if peer and write is write_ioh:
                    measure("The same in iohinspector", runs, peer, PEER, path)


if __name__ == "__main__":
    main()
