"""What each preset costs beside its reference, and the `ravber2025` study beside pygmo.

    python benchmarks/presets.py

Both use the study's twelve problems. pygmo has none of them, so it is timed on the nearest of its
own: Rosenbrock, Rastrigin, Ackley and Griewank in 60 dimensions, and Rosenbrock in 2.
"""

import polars as pl
import pygmo
from references import BUDGET, PYGMO, pygmos

import evoref
from evoref.algorithms.presets import presets

NEAREST = {"rosenbrock": 4, "rastrigin": 1, "ackley": 1, "griewank": 1}  # for f1 to f7


def main():
    names = [*PYGMO, *presets()]
    evoref.run(names, "ravber2025", runs=1, budget=100, jobs=1, progress=False)
    runs = evoref.run(names, "ravber2025", runs=5, budget=BUDGET, jobs=1, progress=False).runs
    typical = runs.group_by("optimizer", "problem").agg(pl.col("seconds", "evaluations").median())
    totals = typical.group_by("optimizer").agg(pl.col("seconds", "evaluations").sum())
    seconds, evaluations = (dict(totals.select("optimizer", c).rows()) for c in totals.columns[1:])
    own = peer = 0.0
    for algorithm in PYGMO:
        family = [name for name, preset in presets().items() if preset.algorithm == algorithm]
        cost = {name: seconds[name] / evaluations[name] for name in [algorithm, *family]}
        worst = sorted(family, key=cost.get, reverse=True)[:4]
        shares = ", ".join(f"{name} {cost[name] / cost[algorithm]:.2f}" for name in worst)
        print(f"{algorithm}: {cost[algorithm] * 1e9:.0f} ns; dearest presets: {shares}")
        problems = {getattr(pygmo, name)(60): n for name, n in NEAREST.items()}
        problems[pygmo.rosenbrock(2)] = 5  # for f8 to f12
        ns = sum(n * pygmos(algorithm, pygmo.problem(p)) for p, n in problems.items()) / 12
        own += sum(seconds[name] for name in family)
        peer += sum(evaluations[name] for name in family) * ns / 1e9
    print(f"The 53 presets take {own / peer:.2f} of pygmo's time for as many evaluations.")


if __name__ == "__main__":
    main()
