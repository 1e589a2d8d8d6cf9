"""The six references beside the fastest native code, in CPU time an evaluation on one core.

    python benchmarks/references.py [--avx2] [ALGORITHM ...]

evoref is timed through `evoref.run`, so its study layer is included. pygmo runs its C++ algorithms
on its C++ problems, with the same boxes and Table 3's parameters. CMA-ES also meets modcma's C++
core, which is not charged for the objective.
"""

import os
import sys

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
if "--avx2" in sys.argv:  # both libraries read these as they load
    from llvmlite.binding import get_host_cpu_features

    features = get_host_cpu_features().flatten().replace("+avx512", "-avx512")
    os.environ.update(
        NUMBA_CPU_NAME="znver3", NUMBA_CPU_FEATURES=features, OPENBLAS_CORETYPE="Haswell"
    )

import argparse
import statistics
import time

import numpy as np
import pygmo
from modcma import c_maes

import evoref

BUDGET, RUNS = 15_000, 20
CASES = [
    *(("rosenbrock", dim) for dim in (2, 7, 23, 60)),
    *(("rastrigin", dim) for dim in (5, 23, 60)),
    ("ackley", 10),
    ("ackley", 60),
    ("griewank", 30),
    ("griewank", 150),
]
# name: the population, the evaluations in a generation, and the algorithm for so many generations
PYGMO = {
    "abc": (62, 124, lambda n, width: pygmo.bee_colony(n, 100)),
    "de": (50, 50, lambda n, width: pygmo.de(n, 0.5, 0.9, 7, 0, 0)),
    "ga": (100, 100, lambda n, width: pygmo.sga(n, 0.95, 20, 0.025, 20, 2, "sbx", "polynomial")),
    "gwo": (30, 30, lambda n, width: pygmo.gwo(n)),
    "pso": (30, 30, lambda n, width: pygmo.pso(n, 0.7, 2, 2, neighb_type=1)),
    "cmaes": (30, 30, lambda n, width: pygmo.cmaes(n, sigma0=0.5 / width, ftol=0, xtol=0)),
}


def cost(work, seconds=0.15):
    """CPU ns an evaluation: the best of the calls of `work` that fit, which counts its own."""
    best, end, seed = float("inf"), time.process_time() + seconds, 0
    while seed == 0 or time.process_time() < end:
        seed += 1
        start = time.process_time()
        evaluations = work(seed)
        best = min(best, (time.process_time() - start) / evaluations)
    return best * 1e9


def ours(algorithm, name, runs=RUNS):
    def work(seed):
        evoref.run([algorithm], [name], runs=runs, budget=BUDGET, seed=seed, jobs=1, progress=False)
        return runs * BUDGET

    evoref.run([algorithm], [name], runs=1, budget=100, jobs=1, progress=False)  # compile or load
    return cost(work)


def pygmos(algorithm, problem):
    size, per_generation, make = PYGMO[algorithm]
    width = np.ptp(problem.get_bounds(), axis=0)[0]

    def work(seed):
        search = pygmo.algorithm(make((BUDGET - size) // per_generation, width))
        search.set_seed(seed)
        return search.evolve(pygmo.population(problem, size, seed=seed + 1000)).problem.get_fevals()

    return cost(work)


def modcmas(problem):
    lower, upper = problem.get_bounds()

    def objective(x):
        return problem.fitness(x)[0]

    def work(seed):
        c_maes.utils.set_seed(seed)
        modules = c_maes.parameters.Modules()
        modules.active = True
        start = np.random.default_rng(seed).uniform(lower, upper)
        settings = c_maes.parameters.Settings(
            len(lower), modules, lambda0=30, sigma0=0.5, budget=BUDGET, x0=start, lb=lower, ub=upper
        )
        search = c_maes.ModularCMAES(c_maes.Parameters(settings))
        search.run(objective)
        return search.p.stats.evaluations

    return cost(work) - cost(lambda seed: len([objective(upper * 0.3) for _ in range(1000)]), 0.02)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithms", nargs="*", default=list(PYGMO))
    parser.add_argument("--avx2", action="store_true", help="as on a processor without AVX-512")
    algorithms = parser.parse_args().algorithms
    ratios = {algorithm: [] for algorithm in algorithms}
    print("| ns an evaluation (times faster) |", " | ".join(algorithms), "|")
    print("|---" * (len(algorithms) + 1) + "|")
    for function, dim in CASES:
        problem = pygmo.problem(getattr(pygmo, function)(dim))
        low, high = (bound[0] for bound in problem.get_bounds())
        name = f"classic/{function}(dim={dim}, instance=0, lower={low}, upper={high})"
        cells = []
        for algorithm in algorithms:
            own, peer = ours(algorithm, name), pygmos(algorithm, problem)
            if algorithm == "cmaes":
                peer = min(peer, modcmas(problem))
            ratios[algorithm].append(peer / own)
            cells.append(f"{own:,.0f} ({peer / own:.1f})")
        print(f"| {function} {dim}-D |", " | ".join(cells), "|", flush=True)
    means = (f"{statistics.geometric_mean(own):.1f}" for own in ratios.values())
    print("| geometric mean |", " | ".join(means), "|")
    every = [ratio for own in ratios.values() for ratio in own]
    print(
        f"\nOverall {statistics.geometric_mean(every):.1f}x, worst {min(every):.1f}x; "
        f"{sum(ratio >= 2 for ratio in every)} of {len(every)} cases reach 2x."
    )


if __name__ == "__main__":
    main()
