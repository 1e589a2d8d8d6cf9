"""The references and presets against the runs of Ravber et al., and CMA-ES against pycma."""

import tomllib
from importlib.resources import files

import numpy as np
import polars as pl
import pytest
from scipy.stats import mannwhitneyu

import evoref
from evoref import algorithms
from evoref.core.play import play, run_seed
from tests.support import shared

STUDY = tomllib.loads(
    files("evoref.studies").joinpath("builtin/ravber2025.toml").read_text("utf-8")
)
ENTRIES = {entry["label"]: entry["use"] for entry in STUDY["optimizers"]}
REFERENCES = {
    "ABC-Author-Matlab": "abc",
    "DE-Author-Java": "de(bounds=none)",
    "GWO-Author-Matlab": "gwo",
    "GA-MOEA": "ga",
    "PSO-EARS": "pso",
    "CMA-ES-Author-Python": "cmaes",
}
CASES = [*REFERENCES.items(), *ENTRIES.items()]
PROBLEMS = ["f1", "f4", "f5", "f6", "f7"]  # the only ones that were the same for everybody
# These reported something other than the best point within the budget, so their traces count.
BY_TRACE = {"CMA-ES-Author-Python", "GWO-EvoloPy", "PSO-EvoloPy", "ABC-PlatEMO", "ABC-YPEA"}
BY_TRACE |= {"GWO-PlatEMO", "GWO-EARS"}
FAMILY_ALPHA = 0.01


@pytest.mark.parametrize(("label", "name"), CASES)
def test_results_are_statistically_equal_to_the_published_runs(label, name):
    file = "trace_final_values" if label in BY_TRACE else "final_values"
    published = pl.read_parquet(shared(f"study/{file}.parquet")).filter(implementation=label)
    runs = 50 if name.startswith("cmaes") else 200  # as many as are cheap: they add power
    for member in PROBLEMS:
        problem = evoref.problem(f"ravber2025/{member}")
        seeds = [run_seed(1, problem.name, run) for run in range(1, runs + 1)]
        ours = [
            play(algorithms.optimizer(name), problem, 15_000, seed, accept_outside=True).f
            for seed in seeds
        ]
        theirs = published.filter(problem=problem.facts.aliases[0])["value"]
        assert mannwhitneyu(ours, theirs).pvalue > FAMILY_ALPHA / (len(CASES) * len(PROBLEMS))


def ellipsoid(dim, condition):
    rotation = np.linalg.qr(np.random.default_rng(dim).normal(size=(dim, dim)))[0]
    scaled = rotation * np.geomspace(1, condition**0.5, dim)
    return lambda x: (((x - 1) @ scaled) ** 2).sum(axis=-1)


# dimension, condition, pycma's runs, and the box. In the narrow one the bound map is at work, and
# gives both a long tail of slow runs, so there only the ranks can be compared.
WIDE, NARROW = 1000, 5
AGAINST_PYCMA = [(2, 1, 60, WIDE), (2, 1e10, 60, WIDE), (7, 1, 40, WIDE), (7, 1e6, 20, WIDE)]
AGAINST_PYCMA += [
    (7, 1e12, 15, WIDE),
    (20, 1e6, 10, WIDE),
    (2, 1e6, 40, NARROW),
    (7, 1e6, 20, NARROW),
]


@pytest.mark.parametrize(("dim", "condition", "runs", "edge"), AGAINST_PYCMA)
def test_cmaes_needs_as_many_evaluations_as_pycma(dim, condition, runs, edge):
    cma = pytest.importorskip("cma")
    function = ellipsoid(dim, condition)
    problem = evoref.Problem("ellipsoid", function, [-edge] * dim, edge, f_star=0, vectorized=True)

    def pycma(task):
        options = {"popsize": 30, "bounds": [-edge, edge], "seed": task.seed, "verbose": -9}
        strategy = cma.CMAEvolutionStrategy([4.9] * dim, 0.5, options)
        while True:
            x = strategy.ask()
            strategy.tell(x, task(x).tolist())

    def evaluations(optimizer, count):
        seeds = (run_seed(1, problem.name, run) for run in range(1, count + 1))
        outcomes = [play(optimizer, problem, 30_000, seed, stop_at=1e-8) for seed in seeds]
        assert edge == NARROW or all(outcome.f <= 1e-8 for outcome in outcomes)
        return [outcome.evaluations for outcome in outcomes]

    ours = evaluations(algorithms.optimizer("cmaes(x0=4.9)"), 2 * runs)
    theirs = evaluations(pycma, runs)
    assert mannwhitneyu(ours, theirs).pvalue > FAMILY_ALPHA / len(AGAINST_PYCMA)
    assert edge == NARROW or np.mean(ours) == pytest.approx(np.mean(theirs), rel=0.05)
