"""What does the audit find in the real frameworks, beside their presets?

    python benchmarks/audit_frameworks.py [--whole] [pymoo/de ...]

By default it runs the fingerprint of every implementation that is set up, against the plain
reference, and lists where the result disagrees with the preset. `--whole` audits each in full.
"""

import argparse

import numpy as np
from threadpoolctl import threadpool_limits

import evoref
from evoref import algorithms, frameworks
from evoref.auditing import conduct
from evoref.auditing.fingerprinting import ALGORITHMS, fingerprint
from evoref.auditing.probing import isolation
from evoref.auditing.probing.bench import Bench


def examine(name, algorithm, whole):
    """The findings, the estimates and any remarks."""
    if whole:
        audit = evoref.audit(name, algorithm, progress=False)
        return audit.findings, audit.estimates, audit.notes
    with isolation.player(frameworks.optimizer(name), isolate=False) as player:
        bench = Bench(player, np.random.default_rng(1))
        list(conduct.randomness(bench))
        case = fingerprint(bench, algorithms.optimizer(algorithm))
    return list(case.findings.values()), case.estimates, [*case.notes, case.no_grip or ""]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--whole", action="store_true")
    arguments = parser.parse_args()
    print("| Implementation | Found | The preset has | Remarks |\n|---|---|---|---|")
    for name in arguments.names or [entry.name for entry in frameworks.listing() if entry.ready]:
        framework, algorithm = name.partition("(")[0].split("/")
        if algorithm not in ALGORITHMS:
            continue
        findings, estimates, notes = examine(name, algorithm, arguments.whole)
        preset, differences = f"{algorithm}-like-{framework.partition('@')[0]}", ["no preset"]
        if algorithms.knows(preset):
            values = algorithms.optimizer(preset).values
            differences = [
                f"{k}={values[k]}" for k, e in estimates.items() if not e.allows(values[k])
            ]
        found = ", ".join(f"{finding.check}={finding.observed}" for finding in findings)
        unnamed = [finding.evidence for finding in findings if finding.check not in estimates]
        print(
            f"| {name} | {found} | {', '.join(differences)} | {' '.join(notes + unnamed)} |",
            flush=True,
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
