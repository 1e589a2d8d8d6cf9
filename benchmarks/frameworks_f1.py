"""The real 53 on f1, against their presets and the published runs: the table of docs/frameworks.md.

    python benchmarks/frameworks_f1.py KEPT.json --published SOURCE

KEPT.json keeps the real frameworks' results, so a second call runs only what is new or changed.
SOURCE holds the study's results in any form that `evoref.load` reads. This measures no speed, and
takes about ten minutes on one core.
"""

import argparse
import json
import sys
import tomllib
from importlib.resources import files
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import mannwhitneyu

import evoref
from evoref import algorithms, frameworks
from evoref.core.play import play, run_seed

PROBLEM, BUDGET, LEVEL = "ravber2025/f1", 15_000, 0.01
RUNS = {"author/gwo": 3, "metaheuristicopt/gwo": 3, "ypea": 5, "nevergrad": 5, "evolopy/gwo": 5}
RUNS |= dict.fromkeys(["author/de", "ears", "jmetal", "moea"], 30)  # the others get 10

# Where the real code is meant to differ from its preset: the preset's options that make up for it.
ADJUSTED = {
    "deap/de": "donors=independent",
    "evolopy/de": "cr=0.7",
    "metaheuristicopt/de": "base=current, f=0.5, cr=0.9",
    "mealpy/gwo": "schedule=spent",
    "deap/ga": "mutation_rate=per_gene",
    "platemo/ga": "mutation_rate=per_gene",
    "pymoo/ga": "mutation_rate=per_gene",
    "deap/pso": "w=0.7",
    "platemo/pso": "w=0.7",
    "pagmo/cmaes": "initial_scale=unit, f_tol=off, x_tol=off, stop_rule=history",
}


def results(optimizer, runs):
    problem, values = evoref.problem(PROBLEM), []
    for run in range(1, runs + 1):
        outcome = play(optimizer, problem, BUDGET, run_seed(1, PROBLEM, run), accept_outside=True)
        if outcome.status != "ok":
            sys.exit(outcome.message)
        values.append(outcome.f)
    return values


def real_results(name, kept_file):
    optimizer = frameworks.optimizer(name)
    kept = json.loads(kept_file.read_text()) if kept_file.exists() else {}
    code = optimizer.describe().code
    runs = RUNS.get(name) or RUNS.get(name.partition("/")[0], 10)
    if name not in kept or kept[name]["code"] != code or len(kept[name]["f"]) != runs:
        kept[name] = {"code": code, "f": results(optimizer, runs)}
        kept_file.write_text(json.dumps(kept))
        optimizer.close()
    return kept[name]["f"]


def median(values):
    rounded = float(f"{np.median(values):.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:g}"


def verdict(ours, theirs):
    agree = mannwhitneyu(ours, theirs).pvalue >= LEVEL
    return f"{'yes' if agree else '**no**'} ({median(theirs)})"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("kept", type=Path)
    parser.add_argument("--published")
    arguments = parser.parse_args()
    study = files("evoref.studies").joinpath("builtin/ravber2025-real.toml").read_text("utf-8")
    listed = {entry.name: entry for entry in frameworks.listing()}
    if arguments.published:
        published = evoref.load(arguments.published).runs.filter(pl.col("problem") == PROBLEM)

    print("| Implementation | Version | Runs | Median | Preset | Published | Adjusted preset |")
    print("|---|---|--:|--:|---|---|---|")
    for entry in tomllib.loads(study)["optimizers"]:
        name = entry["use"]
        if not listed[name].ready:
            print(f"| `{name}` | {listed[name].version} | not run | | | | |")
            continue
        ours = real_results(name, arguments.kept)
        preset = "{2}-like-{0}".format(*name.partition("/"))
        cells = [f"`{name}`", listed[name].version, str(len(ours)), median(ours)]
        cells += [verdict(ours, results(algorithms.optimizer(preset), 50)), "", ""]
        if arguments.published:
            theirs = published.filter(
                pl.col("optimizer").str.to_lowercase() == entry["label"].lower()
            )
            cells[-2] = verdict(ours, theirs["f"].head(50))
        if name in ADJUSTED:
            adjusted = algorithms.optimizer(f"{preset}({ADJUSTED[name]})")
            cells[-1] = f"{verdict(ours, results(adjusted, 50))} with `{ADJUSTED[name]}`"
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
