"""Small results and files for the tests of formats."""

import math

import polars as pl
import xlsxwriter

from evoref.formats import exporting
from evoref.formats.registry import formats
from evoref.results import schema
from evoref.results.tables import Results

LABELS = [
    "=1+1",
    "<b>",
    "50%_$x$",
    "ΕΣ",
    "../up",
    "de",
    "DE",
    " de(f=0.5, cr=0.9)",
    "'=x",
    'a"b\nc',
]
LABELS += ["NaN", "Mean", "<r>x</r>", "#1", "1.10", "CON"]


def values(results):
    """f by optimiser and problem, in order of run."""
    cells = results.runs.sort("run").group_by("optimizer", "problem").agg("f")
    return {(optimizer, problem): f for optimizer, problem, f in cells.iter_rows()}


def noted(results, words):
    return any(words in note for note in results.manifest["notes"])


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def study(labels=("a", "b")):
    """Results with all that is hard to keep: 17 digits, a maximum, infeasible and failed runs."""
    problems = [
        {"problem": "ravber2025/f9", "dim": 2, "f_star": -1.0316284534898774, "n_constraints": 0},
        {"problem": "BraninD2", "dim": 3, "maximize": True, "f_star": 10.0, "n_constraints": 0},
        {"problem": "-beam, 50%", "dim": 2, "n_constraints": 2, "draw": 1e-12, "typical": 1.234},
    ]
    problems = [{"maximize": False, "budget": 1000, "draw": 1e-8} | row for row in problems]
    runs, traces = [], []
    for number, label in enumerate(labels):
        for facts in problems:
            for run in (1, 2, 4):
                key = {"optimizer": label, "problem": facts["problem"], "run": run}
                f = (0.1 + 0.2) * (number + 1) / math.pi ** (9 * run)
                violation = 0.25 if facts["n_constraints"] and run == 2 else 0.0
                row = {"group": "g", "seed": 100 + run, "status": "ok", "evaluations": 900 + run}
                if run == 4 and number == 1:
                    runs.append(key | row | {"status": "error", "message": "=boom\n  at 1"})
                    continue
                runs.append(key | row | {"f": f, "violation": violation, "x": [f, -1.5]})
                worse = f + (-1 if facts["maximize"] else 1)
                traces.append(key | {"evaluation": run, "f": worse, "violation": 2 * violation})
                traces.append(key | {"evaluation": 700, "f": f, "violation": violation, "c1": 0})
    table = pl.DataFrame(runs, schema.RUNS).with_columns(feasible=pl.col("violation").eq_missing(0))
    return Results(
        table,
        pl.DataFrame(traces, schema.TRACES),
        pl.DataFrame(problems, schema.PROBLEMS),
        {"study": {"protocol": "cec2006"}},
    )


def coco(folder):
    folder.mkdir()
    (folder / "a.info").write_text(
        "suite = 'bbob-constrained', funcId = 1, DIM = 2, algId = 'a'\n%\na.dat, 1:9|1, 2:5|2"
    )
    (folder / "a.dat").write_text(
        "% Fopt (1.0)\n1 1 8 9 00\n9 9 0.5 0 09\n% Fopt (2.0)\n5 5 2 4 00\n"
    )


# How to make a source in each format that evoref cannot write.
READ_ONLY = {"coco": coco, "parquet": lambda path: study().runs.write_parquet(path)}


def export(results, folder, name):
    exporting.write(results, folder / f"out.{name}", name, overwrite=False)
    return folder / f"out.{name}"


def sample(name, folder):
    """A good source in this format."""
    if formats()[name].write:
        return export(study(["a"]), folder, name)
    READ_ONLY[name](folder / f"out.{name}")
    return folder / f"out.{name}"
