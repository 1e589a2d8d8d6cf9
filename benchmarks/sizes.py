"""CPU ns an evaluation across sizes and kinds of problem, to find what scales badly.

python benchmarks/sizes.py
"""

from references import PYGMO, cost

import evoref

ROWS = [
    *((f"classic/sphere(dim={dim})", 15_000) for dim in (2, 10, 100, 1000)),
    *(("classic/rastrigin(dim=10)", budget) for budget in (100, 10_000, 10_000_000)),
    ("classic/rastrigin(dim=100, rotate=true)", 15_000),
    ("classic/rastrigin(dim=1000, rotate=true)", 1000),
    ("classic/rastrigin(dim=10, noise=0.1)", 15_000),
    ("classic/schwefel12(dim=100)", 15_000),
    ("cec2006/g07", 15_000),
    ("engineering/g45", 15_000),
]


def measured(algorithm, problem, budget):
    runs = max(1, min(100, 50_000 // budget))

    def work(seed, runs=runs, budget=budget):
        evoref.run([algorithm], [problem], runs=runs, budget=budget, jobs=1, progress=False)
        return runs * budget

    work(0, 1, 10)
    return f"{cost(work, 0.05):,.0f}"


if __name__ == "__main__":
    print("| Problem | Budget |", " | ".join(PYGMO), "|\n" + "|---" * (len(PYGMO) + 2) + "|")
    for problem, budget in ROWS:
        cells = " | ".join(measured(algorithm, problem, budget) for algorithm in PYGMO)
        print(f"| `{problem}` | {budget:,} | {cells} |", flush=True)
