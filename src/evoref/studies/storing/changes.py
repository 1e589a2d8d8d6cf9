"""Which differences between two manifests keep their runs apart, and how to join the others."""

import shlex
from collections.abc import Collection, Iterator
from typing import Any

from evoref import names
from evoref.results.store import Manifest
from evoref.words import listed

ABOUT = ("name", "title", "description", "protocol")  # a study's keys that are only for the report
TERMS = ("budget", "budget_per_dim", "seed", "outside", "stop_at")  # those that shape every run


def between(
    old: Manifest, new: Manifest, labels: Collection[str], problems: Collection[str]
) -> dict[str, list[str]]:
    """What differs for the labels and problems that have runs, by name; "" is the whole study."""
    found = {}
    if labels:
        found[""] = [_from_to(key, old["study"].get(key), new["study"].get(key)) for key in TERMS]
    for label in new["optimizers"].keys() & old["optimizers"].keys() & set(labels):
        found[label] = list(_optimizer_changes(old, new, label))
    before, after = (manifest["fingerprints"]["problems"] for manifest in (old, new))
    for name in after.keys() & before.keys() & set(problems):
        found.setdefault(name, []).extend(_changed_parts(before[name], after[name]))
    found = {name: [*filter(None, found[name])] for name in sorted(found)}
    return {name: what for name, what in found.items() if what}


def in_words(found: dict[str, list[str]]) -> str:
    return "\n".join(f"  {name or 'The study'}: {'; '.join(what)}." for name, what in found.items())


def to_replace(found: dict[str, list[str]]) -> list[str]:
    return ["all"] if "" in found else list(found)


def flags(found: dict[str, list[str]]) -> str:
    """Those that discard the runs which differ."""
    return " ".join(f"--replace {shlex.quote(name)}" for name in to_replace(found))


def _optimizer_changes(old: Manifest, new: Manifest, label: str) -> Iterator[str]:
    a, b = old["optimizers"][label], new["optimizers"][label]
    if _identity(a) != _identity(b):
        yield f"it was {a['name']} and is now {b['name']}"
        return
    keys = {**a["parameters"], **b["parameters"]}
    if is_ours := b["kind"] in ("reference", "preset"):  # a release may add an option
        keys = {key: None for key in a["parameters"] if key in b["parameters"]}
    yield from (_from_to(key, a["parameters"].get(key), b["parameters"].get(key)) for key in keys)
    if not is_ours:
        yield _from_to("its version", a["version"], b["version"])
    if a["code"] == b["code"]:
        return
    parts = [manifest["fingerprints"]["optimizers"].get(label, {}) for manifest in (old, new)]
    pythons = [m["versions"].get("python", "").rpartition(".")[0] for m in (old, new)]
    if is_ours:
        yield f"this release of evoref gives other numbers ({a['code']}, now {b['code']})"
    elif parts[1] and pythons[0] != pythons[1]:
        yield _from_to("the Python that runs its code", *pythons)
    else:
        yield "its code changed" + "".join(f" ({text})" for text in _changed_parts(*parts))


def _identity(description: dict[str, Any]) -> tuple[str, str]:
    """What it is, apart from its parameters, version and code."""
    kind, name = description["kind"], description["name"]
    if kind in ("reference", "preset"):
        return "reference", description["algorithm"]
    if kind == "framework":
        framework, _, algorithm = name.partition("(")[0].partition("/")
        return framework.partition("@")[0], algorithm
    return kind, name if kind == "command" else ""


def _changed_parts(before: dict[str, str], after: dict[str, str]) -> list[str]:
    changed = [key for key in {**before, **after} if before.get(key) != after.get(key)]
    named = [key for key in changed if key != "its code"] or changed
    return [f"a change in {listed(named)}"] if named else []


def _from_to(what: str, before: Any, after: Any) -> str:
    if before == after:
        return ""
    before, after = ("unset" if v is None else names.spell_value(v) for v in (before, after))
    return f"{what} changed from {before} to {after}"


def joined(
    old: Manifest, new: Manifest, labels: Collection[str], problems: Collection[str]
) -> Manifest:
    """`new`, with what `old` says about the labels and problems whose runs stay."""
    study = dict(new["study"])
    if labels:
        study |= {k: old["study"].get(k) for k in ABOUT if study[k] is None}
        study["runs"] = max(study["runs"], old["study"]["runs"])
    optimizers = _both(old["optimizers"], new["optimizers"], labels)
    before, after = ({row["problem"]: row for row in m["problems"]} for m in (old, new))
    skipped = old["skipped"] | new["skipped"]
    earlier = [*old.get("earlier_versions", []), *new.get("earlier_versions", [])]
    earlier = [*earlier, old["versions"]] if labels else []
    return new | {
        "study": study,
        "optimizers": optimizers,
        "groups": _both(old["groups"], new["groups"], labels),
        "skipped": {label: why for label, why in skipped.items() if label not in optimizers},
        "problems": list(_both(before, after, problems).values()),
        "fingerprints": {
            kind: _both(old["fingerprints"][kind], new["fingerprints"][kind], kept)
            for kind, kept in (("optimizers", labels), ("problems", problems))
        },
        "earlier_versions": [
            v for i, v in enumerate(earlier) if v != new["versions"] and v not in earlier[:i]
        ],
    }


def _both(before: dict[str, Any], after: dict[str, Any], kept: Collection[str]) -> dict[str, Any]:
    """`after` and the `kept` entries of `before`, in the order of `before`."""
    return {key: value for key, value in before.items() if key in kept or key in after} | after
