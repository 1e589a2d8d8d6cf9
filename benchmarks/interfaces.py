"""What Python code pays: `task(x)` beside ioh, `minimize` beside pygmo, and starting the command.

python benchmarks/interfaces.py
"""

import contextlib
import subprocess
import sys
import tempfile
import time

import ioh
import numba
import numpy as np
import pygmo
from references import BUDGET, PYGMO, cost, ours

import evoref
from evoref.core.play import play

CALLS = 50_000


def calls(dim):
    points = np.random.default_rng(1).uniform(-5, 5, (CALLS, dim))
    singles, batches = list(points), np.split(points, CALLS // 50)

    def through_evoref(arguments):
        def work(seed):
            return play(
                optimizer, evoref.problem(f"classic/sphere(dim={dim})"), CALLS, 1
            ).evaluations

        def optimizer(task):
            for x in arguments:
                task(x)

        work(0)
        return cost(work, 0.5)

    def through_ioh(seed):
        for x in singles:
            problem(x)
        problem.reset()
        return CALLS

    with tempfile.TemporaryDirectory() as folder:
        problem = ioh.get_problem(1, 1, dim)
        with contextlib.closing(ioh.logger.Analyzer(root=folder)) as logger:
            problem.attach_logger(logger)
            peer = cost(through_ioh, 0.5)
    one, rows = through_evoref(singles), through_evoref(batches)
    print(
        f"task(x), {dim}-D: {one:.0f} ns, {one / peer:.2f} of a logged ioh call ({peer:.0f} ns); "
        f"in 50 rows {rows:.0f} ns a point, {peer / rows:.1f}x faster"
    )


def objective(x):
    return x[0] * x[0] + x[1]


class ForPygmo:
    def __init__(self, dim):
        self.dim = dim

    def fitness(self, x):
        return [objective(x)]

    def get_bounds(self):
        return [-5] * self.dim, [5] * self.dim


def python_objective(algorithm, dim):
    size, per_generation, make = PYGMO[algorithm]

    def own(seed):
        return evoref.minimize(objective, [(-5, 5)] * dim, algorithm, BUDGET, seed).nfev

    def peer(seed):
        search = pygmo.algorithm(make(BUDGET // per_generation, 10))
        return search.evolve(pygmo.population(ForPygmo(dim), size, seed=seed)).problem.get_fevals()

    own(0)
    mine, theirs = cost(own, 0.3), cost(peer, 0.3)
    print(f"minimize, {algorithm}, {dim}-D: {mine:.0f} ns, {theirs / mine:.1f}x pygmo")


def numba_objective():
    problem = evoref.Problem("mine", numba.njit(lambda x: (x * x).sum()), [-5] * 30, 5)
    mine, built_in = ours("de", problem), ours("de", "classic/sphere(dim=30)")
    print(f"de on a Numba objective, 30-D: {mine:.0f} ns; on the built-in twin {built_in:.0f} ns")


def start_up():
    def seconds(*arguments):
        start = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return time.perf_counter() - start

    command = min(seconds("-m", "evoref", "--help") for _ in range(9))
    imports = min(seconds("-c", "import numpy, polars") for _ in range(9))
    print(f"evoref --help: {command:.3f} s; importing NumPy and Polars: {imports:.3f} s")


if __name__ == "__main__":
    for dim in (5, 60):
        calls(dim)
    for algorithm in ("de", "cmaes"):
        for dim in (2, 10, 30):
            python_objective(algorithm, dim)
    numba_objective()
    start_up()
