"""`merge`: join results folders, such as the shards of a study, into one."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

import polars as pl

from evoref.errors import EvorefError
from evoref.paths import expanded
from evoref.results import store
from evoref.results.schema import RUN_KEY
from evoref.results.tables import Results
from evoref.results.writing import Folder
from evoref.studies.storing import changes
from evoref.studies.streams import say

_SAME = ["seed", "evaluations", "f", "violation"]  # in two finished copies of one run


def merge(
    sources: str | PathLike[str] | Iterable[str | PathLike[str]], out: str | PathLike[str]
) -> Results:
    """Copy the runs of the folders `sources` into `out`, each once. The sources are only read.

    Runs that are in `out` stay. Of two copies of a run the first is kept, unless only the second
    finished. Folders that differ in what a resumed study may not change are refused.
    """
    given = [sources] if isinstance(sources, str | PathLike) else list(sources)
    target = expanded(out).resolve()
    paths = [p for p in dict.fromkeys(expanded(s).resolve() for s in given) if p != target]
    if not paths:
        raise EvorefError("Name the results folders to merge, and another folder to hold them.")
    found = {path: _intact(path, store.read_manifest(path)) for path in paths}
    with Folder(target) as folder:
        if folder.manifest:
            found = {
                folder.path: folder.manifest | {"parts": list(folder.manifest["parts"])}
            } | found
        if folder.damaged:
            say(store.describe_damage(folder.path, folder.damaged))
        manifest = _joined(found)
        winners = _winners(found)
        arriving = winners.filter(pl.col("source") != str(folder.path))
        folder.commit(manifest, _among(arriving) if folder.manifest else None)
        for rows in _copies(arriving):
            folder.append(rows)
        assert folder.manifest
        whole = len(manifest["optimizers"]) * len(manifest["problems"]) * manifest["study"]["runs"]
        if len(winners) < whole:
            say(
                f"{whole - len(winners):,} of the study's {whole:,} runs are missing. Merge the "
                f"other shards, or run the study with --out {out} to play them."
            )
        return store.results(folder.path, folder.manifest)


def _intact(path: Path, manifest: store.Manifest) -> store.Manifest:
    if names := store.damaged(path, manifest):
        say(f"{store.describe_damage(path, names)} Their runs are left out.")
    return manifest | {"parts": [part for part in manifest["parts"] if part["file"] not in names]}


def _joined(found: dict[Path, store.Manifest]) -> store.Manifest:
    (first, manifest), *others = found.items()
    for path, other in others:
        labels, problems = manifest["optimizers"], [row["problem"] for row in manifest["problems"]]
        if differences := changes.between(manifest, other, labels, problems):
            raise EvorefError(
                f"{path} cannot be merged with {first} and the folders between:\n"
                f"{changes.in_words(differences)}\nTo join them, run the study again in the "
                f"outdated folder with {changes.flags(differences)}, which discards those runs. "
                "To keep both, run one again under other labels, and name both folders to "
                "`evoref report`."
            )
        manifest = changes.joined(manifest, other, labels, problems)
    return manifest


def _winners(found: dict[Path, store.Manifest]) -> pl.DataFrame:
    """For each run, the folder and the part that it is to come from."""
    scans = [
        store.scan(path, [part])
        .select(*RUN_KEY, *_SAME, failed=pl.col("status") != "ok")
        .with_columns(source=pl.lit(str(path)), file=pl.lit(part["file"]))
        for path, manifest in found.items()
        for part in manifest["parts"]
    ]
    if not scans:
        raise EvorefError("These folders hold no runs yet.")
    runs = pl.concat(scans).collect()
    versions = runs.remove("failed").unique([*RUN_KEY, *_SAME]).select(RUN_KEY)
    if differing := len(versions) - versions.n_unique():
        say(
            f"{differing:,} runs have another result in a later folder; the first is kept. Were "
            "they played on other processors, or does an optimiser ignore its seed?"
        )
    ordered = runs.sort("failed", maintain_order=True)
    return ordered.unique(RUN_KEY, keep="first", maintain_order=True)


def _among(runs: pl.DataFrame) -> pl.Expr:
    return pl.struct(RUN_KEY).is_in(runs.select(pl.struct(RUN_KEY)).to_series().implode())


def _copies(runs: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """The chosen runs, a few megabytes at a time."""
    waiting: list[pl.DataFrame] = []
    for (source, file), keys in runs.group_by("source", "file", maintain_order=True):
        rows = store.scan(Path(str(source)), [{"file": file}])
        waiting.append(rows.join(keys.lazy(), on=RUN_KEY, how="semi").collect())
        if sum(table.estimated_size() for table in waiting) > store.FULL:
            yield pl.concat(waiting)
            waiting = []
    if waiting:
        yield pl.concat(waiting)
