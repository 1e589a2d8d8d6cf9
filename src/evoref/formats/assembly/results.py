"""The steps from what the readers found to `Results`."""

from typing import Any

import polars as pl

from evoref.errors import EvorefError
from evoref.formats import labels
from evoref.formats.assembly import merging, problems, values
from evoref.formats.contract import CELL, Found
from evoref.formats.files import in_order
from evoref.formats.options import Options
from evoref.results import schema
from evoref.results.tables import Results
from evoref.words import listed


def assemble(sources: list[Found], options: Options, names: list[str]) -> Results:
    notes = [note for found in sources for note in found.notes]
    rows = _stack(sources, options)
    rows = problems.with_named_dimensions(rows, notes)
    rows = labels.unify(rows, notes)
    rows = problems.name(rows, options, notes)
    rows = problems.settle(rows, options, notes)
    rows = values.complete(values.with_results(rows, sources), notes)
    scales = rows.filter("traced").select("source", "local", "id", "maximize", "offset", "sign")
    rows = merging.merge(rows, options.renumber, notes)
    if options.instances != "apart":
        rows = merging.pool(rows, notes)
    if options.runs:
        kept = rows.filter(pl.col("run").rank("ordinal").over(CELL) <= options.runs)
        if left := rows.height - kept.height:
            notes.append(f"Runs after the first {options.runs:,}, left out as asked: {left:,}.")
        rows = kept
    rows = _grouped(rows, options, notes)
    if options.draw is None:
        _note_tiny_values(rows, notes)
    keys = rows.select(*schema.RUN_KEY, id="trace").drop_nulls("id")

    def traces() -> pl.LazyFrame:
        parts = scales.join(keys, on="id", how="semi").partition_by("source")
        found = [values.traces(sources[part["source"][0]], part) for part in parts]
        if not found:
            return schema.TRACES.to_frame().lazy()
        steps = pl.concat(found).join(keys.lazy(), on="id", maintain_order="left")
        return steps.select(schema.TRACES.names())

    manifest = _manifest(sources) | {"sources": names, "notes": list(dict.fromkeys(notes))}
    if sources[0].summary:
        manifest["summary"] = True
    facts = rows.filter(pl.col("problem").is_first_distinct()).select(schema.PROBLEMS.names())
    if not rows["exact"].any() and facts["problem"].str.contains("/").all():  # as in their suites
        place = {name: i for i, name in enumerate(in_order(facts["problem"]))}
        facts = facts.sort(pl.col("problem").replace_strict(place))
    return Results(
        schema.conform(rows.select(schema.RUNS.names()), schema.RUNS), traces, facts, manifest
    )


def _stack(sources: list[Found], options: Options) -> pl.DataFrame:
    filled = [found for found in sources if found.rows.height]
    if not filled:
        notes = (note for found in sources for note in found.notes)
        raise EvorefError(" ".join(["The sources hold no runs.", *notes]))
    files = {found.summary: found.rows["file"][0] for found in filled}
    if len(files) > 1:
        raise EvorefError(
            f"{files[True]} is a table of means and {files[False]} holds single runs. A mean "
            "cannot be ranked against a run: load them apart."
        )
    rows = pl.concat(found.rows.with_columns(source=i) for i, found in enumerate(sources))
    exact = pl.col("exact").fill_null(False)
    return rows.with_columns(
        *(
            pl.when(exact).then(role).otherwise(pl.col(role).str.normalize("NFC")).alias(role)
            for role in CELL
        ),
        pl.col("exact", "traced", "from_points").fill_null(False),
        is_error=pl.col("is_error").fill_null(~exact & (options.values == "errors")),
        local="id",
        id=pl.int_range(pl.len()),
    )


def _grouped(rows: pl.DataFrame, options: Options, notes: list[str]) -> pl.DataFrame:
    """An optimiser is in one group. A column that groups problems instead is no tournament."""
    stated = rows.select("optimizer", "group").unique(maintain_order=True)
    optimizers = stated["optimizer"].unique(maintain_order=True).to_list()
    stated = stated.filter(pl.col("group") != "")
    if options.group:
        groups = labels.groups(optimizers, options.group)
    elif stated["optimizer"].is_duplicated().any():
        groups = {}
        notes.append("The groups are not read, because some optimiser is in several.")
    else:
        groups = dict(stated.iter_rows())
    groups = dict.fromkeys(optimizers, "") | groups
    return rows.with_columns(group=pl.col("optimizer").replace_strict(groups))


def _note_tiny_values(rows: pl.DataFrame, notes: list[str]) -> None:
    """Papers often rank 1e-200 above 1e-30. Here they draw, which must not come as a surprise."""
    tiny = rows.filter(
        ~pl.col("exact"), pl.col("f_star").is_null(), pl.col("f").abs() < pl.col("draw")
    )
    differ = pl.all_horizontal(pl.col("f", "optimizer").n_unique().over("problem") > 1)
    if len(names := tiny.filter(differ)["problem"].unique(maintain_order=True)):
        notes.append(
            f"On {listed(names)}, several optimisers have values below {tiny['draw'][0]:g} in "
            "size, which count as draws. To rank those too, give --draw 0."
        )


def _manifest(sources: list[Found]) -> dict[str, Any]:
    """Every optimiser's description, every set of versions, and the settings that all share."""
    manifests = [found.manifest for found in sources if found.manifest]
    if len(sources) == 1:
        return dict(sources[0].manifest)
    merged: dict[str, Any] = {}
    for manifest in manifests:
        for label, described in manifest.get("optimizers", {}).items():
            first = merged.setdefault("optimizers", {}).setdefault(label, described)
            for key, what in (("parameters", "other parameters"), ("code", "other code")):
                if first.get(key) != described.get(key):
                    raise EvorefError(
                        f"{label!r} has {what} in one source than in another, so its runs cannot "
                        "be pooled. Run one of them again, or under a label of its own."
                    )
    if manifests:
        first, *others = (manifest.get("study") or {} for manifest in manifests)
        merged["study"] = {k: v for k, v in first.items() if all(o.get(k) == v for o in others)}
    setups = [
        v for m in manifests for v in (m.get("versions"), *m.get("earlier_versions", ())) if v
    ]
    if setups := [setup for i, setup in enumerate(setups) if setup not in setups[:i]]:
        merged |= {"versions": setups[0], "earlier_versions": setups[1:]}
    ran = {label for found in sources for label in found.rows["optimizer"].unique()}
    skipped = {k: v for m in manifests for k, v in m.get("skipped", {}).items() if k not in ran}
    if skipped:
        merged["skipped"] = skipped
    if len(manifests) < len(sources) and "study" in merged:  # they hold only for some runs
        merged["study"] = {"protocol": merged["study"].get("protocol")}
    return merged
