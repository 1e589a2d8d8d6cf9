"""What a manifest says about a study, and which changes keep two sets of runs apart."""

import platform
from collections.abc import Collection, Iterator
from dataclasses import asdict
from functools import cache
from importlib import metadata
from typing import TYPE_CHECKING, Any

from evoref import catalogue, names
from evoref._version import __version__
from evoref.results.schema import DRAW
from evoref.results.store import Manifest
from evoref.results.writing import plain

if TYPE_CHECKING:  # merging needs no Numba
    from evoref.studies.plan import Case, Plan
    from evoref.studies.typical import Sample

_STUDY = "name title description protocol runs budget budget_per_dim seed outside stop_at timeout"
_TERMS = ("seed", "budget", "budget_per_dim", "outside", "stop_at")  # they shape every run
_DEFINITION = "lower upper maximize vectorized discrete tolerance noise f_star"
_SEEDS = "each run's seed follows from the study's seed, the problem's name and the run number"


def of(plan: "Plan") -> Manifest:
    """The manifest of a `Plan`, as JSON gives it back. The problems' samples are yet to come."""
    entries, cases = plan.entries, plan.cases
    manifest = {
        "study": {key: getattr(plan.study, key) for key in _STUDY.split()},
        "optimizers": {entry.label: asdict(entry.describe()) for entry in entries},
        "groups": {entry.label: entry.group for entry in entries},
        "skipped": plan.skipped,
        "problems": [_row(case) for case in cases],
        "seeds": _SEEDS,
        "fingerprints": {
            "optimizers": {e.label: e.fingerprint.parts for e in entries if e.fingerprint},
            "problems": {case.problem.name: _definition(case) for case in cases},
        },
        "versions": _versions(),
    }
    return plain(manifest)


def set_sample(row: dict[str, Any], sample: "Sample") -> None:
    """Results draw within 1e-8, or that share of a user's typical value if it is below 1."""
    row["typical"] = sample.typical
    if row["draw"] is None:
        row["draw"] = DRAW * min(sample.magnitude or 1.0, 1.0)


def _row(case: "Case") -> dict[str, Any]:
    problem = case.problem
    declared = None if problem.f_star is None else "declared"
    return {
        "problem": problem.name,
        "dim": problem.dim,
        "maximize": problem.maximize,
        "f_star": problem.f_star,
        "budget": case.budget,
        "n_constraints": problem.n_ineq + problem.n_eq,
        "draw": DRAW if case.facts else None,
        "typical": None,
        "f_star_status": case.facts.f_star_status if case.facts else declared,
    }


def _definition(case: "Case") -> dict[str, str]:
    from evoref.studies.fingerprint import Fingerprint

    problem = case.problem
    if case.facts:
        revision = catalogue.suites()[case.facts.suite].revision
        by_ioh = type(problem.objective).__module__.startswith("ioh.")
        outside = {"the ioh package": metadata.version("ioh")} if by_ioh else {}
        return {"evoref's definition": f"revision {revision}", **outside}
    own = {key: Fingerprint(getattr(problem, key)).digest for key in _DEFINITION.split()}
    assert case.fingerprint
    return own | case.fingerprint.parts | {"its code": case.fingerprint.digest}


@cache
def _versions() -> dict[str, str]:
    from llvmlite import binding

    return {
        "evoref": __version__,
        "python": platform.python_version(),
        **{name: metadata.version(name) for name in ("numpy", "numba", "scipy", "polars")},
        "platform": platform.platform(),
        "cpu": binding.get_host_cpu_name(),
    }


def changes(
    old: Manifest, new: Manifest, labels: Collection[str], problems: Collection[str]
) -> dict[str, list[str]]:
    """What differs for the labels and problems that have runs, by name; "" is the whole study."""
    found = {}
    if labels:
        found[""] = [_from_to(key, old["study"].get(key), new["study"].get(key)) for key in _TERMS]
    for label in new["optimizers"].keys() & old["optimizers"].keys() & set(labels):
        found[label] = list(_optimizer_changes(old, new, label))
    before, after = (manifest["fingerprints"]["problems"] for manifest in (old, new))
    for name in after.keys() & before.keys() & set(problems):
        found.setdefault(name, []).extend(_changed_parts(before[name], after[name]))
    found = {name: [*filter(None, found[name])] for name in sorted(found)}
    return {name: what for name, what in found.items() if what}


def in_words(found: dict[str, list[str]]) -> str:
    return "\n".join(f"  {name or 'The study'}: {'; '.join(what)}." for name, what in found.items())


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
    more = f" and {len(named) - 5} more" if len(named) > 5 else ""
    return [f"a change in {', '.join(named[:5])}{more}"] if named else []


def _from_to(what: str, before: Any, after: Any) -> str:
    if before == after:
        return ""
    before, after = ("unset" if v is None else names.spell_value(v) for v in (before, after))
    return f"{what} changed from {before} to {after}"


def joined(
    old: Manifest, new: Manifest, labels: Collection[str], problems: Collection[str]
) -> Manifest:
    """`new`, with what `old` says about the labels and problems whose runs stay."""

    def both(
        before: dict[str, Any], after: dict[str, Any], kept: Collection[str]
    ) -> dict[str, Any]:
        return {key: value for key, value in before.items() if key in kept or key in after} | after

    study = dict(new["study"])
    if labels:
        study |= {k: old["study"].get(k) for k in _STUDY.split()[:4] if study[k] is None}
        study["runs"] = max(study["runs"], old["study"]["runs"])
    optimizers = both(old["optimizers"], new["optimizers"], labels)
    rows = ({row["problem"]: row for row in manifest["problems"]} for manifest in (old, new))
    earlier = [*old.get("earlier_versions", []), *new.get("earlier_versions", [])]
    earlier = [*earlier, old["versions"]] if labels else []
    return (
        new
        | {
            "study": study,
            "optimizers": optimizers,
            "groups": both(old["groups"], new["groups"], labels),
            "skipped": {
                k: v for k, v in (old["skipped"] | new["skipped"]).items() if k not in optimizers
            },
            "problems": list(both(*rows, problems).values()),  # type: ignore[call-arg]
            "fingerprints": {
                kind: both(old["fingerprints"][kind], new["fingerprints"][kind], kept)
                for kind, kept in (("optimizers", labels), ("problems", problems))
            },
            "earlier_versions": [
                v for i, v in enumerate(earlier) if v != new["versions"] and v not in earlier[:i]
            ],
        }
    )
