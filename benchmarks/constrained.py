"""εDE against pygmo's self-adaptive DE on CEC 2006, in CPU time an evaluation. Target: 4 times.

    python benchmarks/constrained.py [--runs 2] [--budget 500000]
    python benchmarks/constrained.py --protocol

"Self-adaptive DE" has two readings in pygmo, and both are timed on its native problems: `sade`
under a penalty, and `de` inside `cstrs_self_adaptive`. The target is judged on the faster one.
`--protocol` runs the official 300 million evaluations instead, and gives the peak memory.
"""

import argparse
import resource
import time
from statistics import geometric_mean

import evoref

POPULATION = 40


def ours(number, runs, budget):
    start = time.process_time()
    results = evoref.run(["ede"], [f"cec2006/g{number:02}"], runs=runs, budget=budget, jobs=1)
    return (time.process_time() - start) / results.runs["evaluations"].sum()


def theirs(number, runs, budget, adaptive_penalty):
    import pygmo

    generations, never = budget // POPULATION - 1, {"ftol": 0, "xtol": 0}
    start, evaluations = time.process_time(), 0
    for seed in range(1, runs + 1):
        problem = pygmo.problem(pygmo.cec2006(number))
        problem.c_tol = [1e-4] * problem.get_nec() + [0.0] * problem.get_nic()
        if adaptive_penalty:
            search = pygmo.cstrs_self_adaptive(generations, pygmo.de(1, seed=seed, **never), seed)
        else:
            problem = pygmo.unconstrain(problem, "kuri")
            search = pygmo.sade(generations, seed=seed, **never)
        members = pygmo.algorithm(search).evolve(pygmo.population(problem, POPULATION, seed=seed))
        evaluations += members.problem.get_fevals()
    return (time.process_time() - start) / evaluations


def speed(runs, budget):
    print(f"CPU ns an evaluation, {runs} runs of {budget:,}")
    print(f"{'problem':8}{'ede':>8}{'sade':>8}{'cstrs':>8}{'times':>8}")
    ratios = []
    for number in range(1, 25):
        ours(number, 1, 1000)  # compiles or loads
        ede = ours(number, runs, budget)
        peers = [theirs(number, runs, budget, adaptive) for adaptive in (False, True)]
        ratios.append(min(peers) / ede)
        times = "".join(f"{1e9 * seconds:8.0f}" for seconds in (ede, *peers))
        print(f"g{number:02}     {times}{ratios[-1]:8.1f}", flush=True)
    print(f"geometric mean {geometric_mean(ratios):.1f} (target 4), worst {min(ratios):.1f}")


def protocol():
    results = evoref.run(["ede"], ["cec2006"], runs=25, budget=500_000, jobs=1)
    evaluations, usage = results.runs["evaluations"].sum(), resource.getrusage(resource.RUSAGE_SELF)
    print(f"{evaluations:,} evaluations in {time.process_time():.0f} s of CPU")
    print(f"peak memory {usage.ru_maxrss / 1024:.0f} MB (target under 1,000)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=2)
    parser.add_argument("--budget", type=int, default=500_000)
    parser.add_argument("--protocol", action="store_true")
    arguments = parser.parse_args()
    protocol() if arguments.protocol else speed(arguments.runs, arguments.budget)
