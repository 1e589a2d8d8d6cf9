"""What the bridge adds to an evaluation from a Python child, against the same loop in process.

The targets are 15 µs for a single point and 2 µs a point in batches of 50, in 60 dimensions.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

import evoref
from evoref import frameworks
from evoref.core.play import play
from evoref.frameworks.child import CHILDREN, Launch

# An adapter that only asks for evaluations, as many at once as `population` says.
ADAPTER = """
import numpy as np

def de(run, population, f, cr):
    x = np.random.uniform(run.lower, run.upper, (population, run.dim))
    ask, x = (run, x[0]) if population == 1 else (run.rows, x)
    while True:
        ask(x)
"""


def processor_seconds():
    family = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(process.cpu_times()[:2]) for process in family)


def microseconds(optimizer, problem, budget):
    """Per evaluation, the best of five: by the clock, and of processor time on both sides."""
    play(optimizer, problem, 1000, 1)
    trials = []
    for _ in range(5):
        start = processor_seconds()
        outcome = play(optimizer, problem, budget, 1)
        assert outcome.evaluations == budget, outcome.message
        trials.append((outcome.seconds, processor_seconds() - start))
    return np.min(trials, axis=0) / budget * 1e6


def main():
    problem = evoref.problem("ravber2025/f1")
    print("| Points a message | In process | Added, by the clock | Added, in CPU time | Target |")
    print("|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "asking.py")
        file.write_text(ADAPTER)
        for size, budget, target in [(1, 50_000, 15), (50, 500_000, 2)]:

            def in_process(task, x=problem.sample(size).squeeze()):  # noqa: B008
                while True:
                    task(x)

            bridged = frameworks.optimizer("scipy/de")
            bridged.values["population"] = size
            bridged._launch = Launch((sys.executable, "-P", str(CHILDREN / "runner.py"), str(file)))
            own = microseconds(in_process, problem, budget)
            clock, cpu = microseconds(bridged, problem, budget) - own
            bridged.close()
            print(f"| {size} | {own[0]:.2f} µs | {clock:.2f} µs | {cpu:.2f} µs | {target} µs |")


if __name__ == "__main__":
    main()
