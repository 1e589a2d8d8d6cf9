"""Results made by hand or drawn at random, for tests of the statistics and the report."""

import numpy as np
import polars as pl

from evoref import catalogue
from evoref.results import schema
from evoref.results.tables import Results
from tests.support import shared

AWKWARD = ["<b>", "50%_$x$", "=1+1", "ΕΣ", "_é\\&{#~^", '[1]*"--', "(μ,λ)-ES 中"]


def results_of(runs, traces=None, manifest=None, **facts):
    """Results from a table of runs. `facts` hold for every problem."""
    runs = schema.conform(pl.DataFrame(runs, infer_schema_length=None), schema.RUNS)
    problems = runs.select(pl.col("problem").unique(maintain_order=True))
    problems = problems.with_columns(**{name: pl.lit(fact) for name, fact in facts.items()})
    if traces is not None:
        traces = schema.conform(pl.DataFrame(traces, infer_schema_length=None), schema.TRACES)
    return Results(runs, traces, schema.conform(problems, schema.PROBLEMS), manifest)


def finals(cells, manifest=None, **facts):
    """From {optimizer: runs} or {optimizer: {problem: runs}}. A run is f, or (f, violation)."""
    rows = []
    for optimizer, problems in cells.items():
        for problem, runs in (problems if isinstance(problems, dict) else {"p": problems}).items():
            for run, result in enumerate(runs, 1):
                f, violation = result if isinstance(result, tuple) else (result, None)
                f = None if f is None else float(f)
                rows.append((optimizer, problem, run, f, violation))
    columns = {"optimizer": str, "problem": str, "run": int, "f": float, "violation": float}
    return results_of(pl.DataFrame(rows, columns, orient="row"), None, manifest, **facts)


def traced(cells, problem="p", manifest=None, **facts):
    """From {optimizer: runs}. A run is rows of (evaluation, f) and any further trace columns."""
    runs, traces = [], []
    for optimizer, paths in cells.items():
        for run, path in enumerate(paths, 1):
            key = {"optimizer": optimizer, "problem": problem, "run": run}
            rows = [dict(zip(list(schema.TRACES)[3:], map(float, r), strict=False)) for r in path]
            traces += [key | row for row in rows]
            last = {name: rows[-1].get(name) for name in ("f", "violation", "violated") if rows}
            runs.append(key | last | {"evaluations": facts.get("budget")})
    return results_of(runs, traces, manifest, **facts)


def table_of(values, labels=None):
    """The runs of an array of optimisers by problems by runs."""
    optimizer, problem, run = np.indices(values.shape).reshape(3, -1)
    labels = pl.Series(labels or [f"a{i}" for i in range(len(values))])
    return pl.DataFrame(
        {"optimizer": labels[optimizer], "problem": problem, "run": run + 1, "f": values.ravel()}
    ).with_columns(problem=pl.format("p{}", "problem"))


def searches(labels, problems, runs, budget=1000, seed=0, spread=3.0):
    """Runs with traces that fall towards 0, the faster the earlier the label."""
    rng = np.random.default_rng(seed)
    shape = (len(labels), problems, runs)
    decades = np.linspace(1 + spread, 1, len(labels))[:, None, None]
    decades = decades + rng.uniform(0, 1, (*shape[:2], 1)) + rng.uniform(0, 0.6, shape)
    table = table_of(100 * 10.0**-decades, list(labels))
    steps = pl.DataFrame({"evaluation": np.unique(np.geomspace(1, budget, 20).round().astype(int))})
    way = (pl.col("evaluation") / budget) ** 0.5
    traces = table.join(steps, how="cross").with_columns(f=100 * (pl.col("f") / 100) ** way)
    return results_of(table, traces, f_star=0.0, typical=100.0, budget=budget, dim=5)


def published():
    """The final values of Ravber et al., with the optimum of each problem."""
    values = pl.read_parquet(shared("study/final_values.parquet"))
    runs = values.select("problem", "run", optimizer="implementation", group="algorithm", f="value")
    optima = {name: catalogue.find(name).f_star for name in runs["problem"].unique()}
    problems = pl.DataFrame({"problem": list(optima), "f_star": list(optima.values())})
    return Results(runs, None, problems.with_columns(f_star_status=pl.lit("proven")))
