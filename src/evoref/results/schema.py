"""The columns of the three tables that hold a study's results."""

from typing import TypeVar

import polars as pl

Table = TypeVar("Table", pl.DataFrame, pl.LazyFrame)

DRAW = 1e-8  # two feasible results closer than this draw (Ravber et al.)
STATUSES = ("ok", "error", "timeout", "crashed")
RUN_KEY = ["optimizer", "problem", "run"]

# `f` is in the problem's own sense. It is null, like `violation` and `x`, in a run with no result.
RUNS = pl.Schema(
    {  # type: ignore[arg-type]
        "optimizer": pl.String,
        "group": pl.String,  # each group is a tournament of its own; "" where none is named
        "problem": pl.String,
        "run": pl.Int64,  # from 1
        "seed": pl.Int64,
        "status": pl.String,
        "message": pl.String,  # the traceback or cause of a failed run
        "evaluations": pl.Int64,
        "f": pl.Float64,
        "violation": pl.Float64,  # ΣG + ΣH
        "feasible": pl.Boolean,
        "x": pl.List(pl.Float64),
        "first_feasible": pl.Int64,  # the evaluation that first gave a feasible result
        "out_of_bounds": pl.Int64,
        "non_finite": pl.Int64,
        "seconds": pl.Float64,
        "violated": pl.Int32,  # how many constraints the result violates
        "saw_constraints": pl.Boolean,  # whether the optimiser ever asked; null if there are none
    }
)

# A row for every change of a run's result. The last four are null without constraints.
TRACES = pl.Schema(
    {
        "optimizer": pl.String,
        "problem": pl.String,
        "run": pl.Int64,
        "evaluation": pl.Int64,  # from 1
        "f": pl.Float64,
        "violation": pl.Float64,
        "violated": pl.Int32,
        "c1": pl.Int32,  # the c triple, counted cumulatively: violations above 1,
        "c2": pl.Int32,  # above 0.01
        "c3": pl.Int32,  # and above 0.0001
    }
)

PROBLEMS = pl.Schema(
    {
        "problem": pl.String,
        "dim": pl.Int64,
        "maximize": pl.Boolean,
        "f_star": pl.Float64,
        "budget": pl.Int64,
        "n_constraints": pl.Int64,
        "draw": pl.Float64,
        "typical": pl.Float64,  # the median f of a fixed uniform sample, where targets start
        "f_star_status": pl.String,  # proven, official, best_found, infeasible or declared
    }
)


def conform(table: Table, schema: pl.Schema, keep_others: bool = True) -> Table:
    """`table` with the schema's columns first, in its types; a column that it lacks is null."""
    present = table.collect_schema()
    known = [
        pl.col(name).cast(dtype) if name in present else pl.lit(None, dtype).alias(name)
        for name, dtype in schema.items()
    ]
    others = [name for name in present if keep_others and name not in schema]
    return table.with_columns(known).select(*schema, *others)
