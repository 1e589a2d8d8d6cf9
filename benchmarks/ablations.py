"""The tables of measured causes in docs/differences.md: each preset ablated against its reference.

python benchmarks/ablations.py [ALGORITHM or PRESET ...]
"""

import sys

import polars as pl

import evoref
from evoref.algorithms.presets import presets

PROBLEMS = [f"ravber2025/f{k}" for k in (1, 4, 5, 6, 7)]


def signed(row):
    return f"{row['effect']:+.0f}" if row["verdict"] != "none found" else "·"


def main(wanted):
    for asked in wanted:
        print("\n| Preset | Gap | Causes (alone / left out) |\n|---|---|---|")
        for name, preset in presets().items():
            if asked not in (name, preset.algorithm) or not preset.options:
                continue
            result = evoref.ablate(preset.algorithm, name, PROBLEMS, runs=40, outside="accept")
            causes = []
            for option in result.causes:
                alone, left_out = result.table.filter(pl.col("option") == option).to_dicts()
                partner = f" given `{alone['with']}`" if alone["with"] else ""
                effects = f"{signed(alone)} / {signed(left_out)}"
                causes.append(f"`{option}={alone['b']}`{partner} {effects}")
            gap = signed(result.table.row(0, named=True))
            print(f"| `{name}` | {gap} | {'; '.join(causes)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or ["abc", "de", "gwo", "ga", "pso", "cmaes"])
