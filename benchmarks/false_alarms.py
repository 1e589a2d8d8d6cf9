"""How often equal optimisers are called different. It is seeded, and times nothing.

python benchmarks/false_alarms.py [STUDIES]
"""

import sys

import numpy as np
import polars as pl

import evoref

SHAPES = [(2, 1, 25), (2, 12, 50), (6, 1, 25), (6, 12, 10), (6, 12, 50)]


def alarms(shape, rng):
    """Whether any difference is claimed, by each method, in one study of equal optimisers."""
    optimizer, problem, run = np.indices(shape).reshape(3, -1)
    runs = pl.DataFrame(
        {"optimizer": optimizer, "problem": problem, "run": run, "f": rng.lognormal(size=len(run))}
    ).cast({"optimizer": pl.String, "problem": pl.String})
    results = evoref.Results(runs, None, runs.select("problem").unique())
    comparison = evoref.compare(results)
    pairs, per_problem = (
        (t["verdict"] != "=").any() for t in (comparison.pairs, comparison.per_problem)
    )
    ratings = [evoref.rate(results, min_rd=floor) for floor in (30, 0)]
    return [pairs, per_problem, *(r["lower"].max() > r["upper"].min() for r in ratings)]


def main(studies=1000):
    print(f"Of {studies} studies, the percentage with any false claim:")
    print("optimisers problems runs    pairs per_problem intervals without floor")
    for shape in SHAPES:
        rng = np.random.default_rng(1)
        rates = 100 * np.mean([alarms(shape, rng) for _ in range(studies)], axis=0)
        print(
            "{:10} {:8} {:4} {:8.1f} {:11.1f} {:9.1f} {:13.1f}".format(*shape, *rates), flush=True
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
