"""Which stored runs a study keeps, and what is left to do."""

import numpy as np
import polars as pl

from evoref.errors import EvorefError, unknown
from evoref.results.store import Manifest
from evoref.results.writing import Folder
from evoref.studies.batches import Batch
from evoref.studies.plan import Plan
from evoref.studies.storing import changes


class Resumption:
    """Refuses a study that differs from the folder's. It changes nothing on disk."""

    def __init__(self, plan: Plan, folder: Folder, manifest: Manifest) -> None:
        self.discard = _discarded(plan, folder.manifest or manifest)
        stored = folder.scan().select("optimizer", "problem", "run", "status")
        if self.discard is not None:
            stored = stored.remove(self.discard)
        cells = stored.group_by("optimizer", "problem").agg("run").collect(engine="streaming")
        labels, problems = set(cells["optimizer"]), set(cells["problem"])
        self.samples: dict[str, dict[str, float | None]] = {}  # that need not be taken again
        if old := folder.manifest:
            if found := changes.between(old, manifest, labels, problems):
                raise _refusal(folder, found)
            self.samples = {
                row["problem"]: {"typical": row["typical"], "draw": row["draw"]}
                for row in old["problems"]
                if row["problem"] in problems
            }
            manifest = changes.joined(old, manifest, labels, problems)
        self.manifest = manifest

        rows = {cell: i for i, cell in enumerate(cells.select("optimizer", "problem").iter_rows())}
        self.cells, self.stored = list[Batch](), 0
        for o, entry in enumerate(plan.entries):
            for p, case in enumerate(plan.cases):
                left = wanted = plan.runs(o, p)
                if (row := rows.get((entry.label, case.problem.name))) is not None:
                    numbers = np.arange(wanted.start, wanted.stop, wanted.step)
                    left = np.setdiff1d(numbers, cells["run"][row].to_numpy())  # type: ignore[assignment]
                self.stored += len(wanted) - len(left)
                if len(left):
                    self.cells.append(Batch(o, p, left))


def asked_for(plan: Plan) -> pl.Expr:
    """Whether a stored run is one of the study's."""
    return (
        pl.col("optimizer").is_in([entry.label for entry in plan.entries])
        & pl.col("problem").is_in([case.problem.name for case in plan.cases])
        & (pl.col("run") <= plan.study.runs)
    )


def _discarded(plan: Plan, old: Manifest) -> pl.Expr | None:
    """The stored runs that the user has asked to be rid of."""
    labels = {entry.optimizer.name: entry.label for entry in plan.entries}
    labels |= {label: label for label in (*old["optimizers"], *(e.label for e in plan.entries))}
    problems = {row["problem"] for row in old["problems"]} | {c.problem.name for c in plan.cases}
    conditions = []
    for name in plan.study.replace:
        if name in labels:
            conditions.append(pl.col("optimizer") == labels[name])
        elif name in problems:
            conditions.append(pl.col("problem") == name)
        elif name == "all":
            conditions.append(pl.col("run") > 0)
        else:
            raise unknown("label or problem to replace", name, [*labels, *sorted(problems), "all"])
    if plan.study.retry_failed:
        conditions.append(asked_for(plan) & (pl.col("status") != "ok") & _in_shard(plan))
    return pl.any_horizontal(conditions) if conditions else None


def _in_shard(plan: Plan) -> pl.Expr:
    """`Plan.runs` for stored rows."""
    index, count = plan.study.shard or (1, 1)
    positions = {entry.label: entry.position for entry in plan.entries}
    places = {case.problem.name: p for p, case in enumerate(plan.cases)}
    o = pl.col("optimizer").replace_strict(positions, default=0, return_dtype=pl.Int64)
    p = pl.col("problem").replace_strict(places, default=0, return_dtype=pl.Int64)
    return ((o * len(places) + p) * plan.study.runs + pl.col("run") - index) % count == 0


def _refusal(folder: Folder, found: dict[str, list[str]]) -> EvorefError:
    keep = "undo the change or choose another folder"
    if folder.manifest and found.keys() <= folder.manifest["optimizers"].keys():
        keep = "undo the change, play only the others (--only), or use another label or folder"
    return EvorefError(
        f"The runs in {folder.path} were made under other terms, and cannot be mixed with new "
        f"ones.\n{changes.in_words(found)}\nTo keep them, {keep}. To discard them, add "
        f"{changes.flags(found)} (in Python, replace={changes.to_replace(found)!r})."
    )
