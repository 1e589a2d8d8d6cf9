"""How often does the audit name a single change to a reference, and nothing else?

    python benchmarks/audit_naming.py [--seeds 2] [--first 1000] [ALGORITHM ...]

Every value of every option is tried, and each number is moved by about 5% or more. This runs the
fingerprint alone, which is the part that names.
"""

import argparse

import numpy as np
from threadpoolctl import threadpool_limits

from evoref import algorithms, names
from evoref.auditing.fingerprinting import ALGORITHMS, fingerprint
from evoref.auditing.probing.bench import Bench
from evoref.errors import EvorefError

NUMBERS = {
    "abc": "population=118 population=40 limit=95 limit=99 limit=dN-1 onlookers=59 onlookers=100",
    "cmaes": "population=28 population=12 sigma=0.525 sigma=2 sigma_cap=0.6 x0=0",
    "de": "population=47 population=20 f=0.525 f=0.8 cr=0.855 cr=0.95 cr=0.1",
    "ga": "population=94 pc=0.9 pc=1 pm=0.02625 pm=0.1 eta_c=19 eta_c=5 eta_m=21 eta_m=50 "
    "tournament_size=3 elites=0 elites=2 elites=10 elites=N sbx_gene_rate=0.525",
    "gwo": "population=28 population=50",
    "pso": "population=28 w=0.665 w=0.4 c1=1.9 c1=1.5 c2=2.1 c2=1 v_init=0.2375R v_init=3",
}
# Changes that a reference accepts only beside another setting, which the claim then has too.
WITH_COMPANION = {
    "abc": [("reevaluate=yes", "bounds=clip_late")],
    "de": [("reevaluate=yes", "bounds=clip_late"), ("base=best", "best_rule=sticky")],
    "ga": [("mutation_rate=twice", "evaluate=changed")],
    "pso": [("velocity_limit=clamp", "v_max=0.475R"), ("velocity_limit=clamp", "v_max=6")],
}
# One algorithm under two names, and what starts only after convergence.
INVISIBLE = ("inertia=constriction", "restarts=ipop")


def changes(name):
    """Pairs of a claim's settings and one change to them."""
    algorithm = algorithms.algorithm(name)
    options = [
        f"{key}={choice.word}"
        for key, parameter in algorithm.parameters.items()
        for choice in getattr(parameter, "choices", ())[1:]
        if key != "constraints"
    ]
    for change in [*options, *NUMBERS[name].split()]:
        try:
            algorithms.optimizer(f"{name}({change})")
        except EvorefError:
            continue
        if change not in INVISIBLE:
            yield "", change
    yield from WITH_COMPANION.get(name, ())


def is_named(name, settings, change, seed):
    subject = algorithms.optimizer(f"{name}({change}, {settings})")
    claim = algorithms.optimizer(f"{name}({settings})")
    case = fingerprint(Bench.of(subject, np.random.default_rng(seed)), claim)
    (key,) = names.parse(f"{name}({change})").parameters
    seen = case.estimates.get(key)
    right = set(case.findings) == {key} and seen is not None and seen.allows(subject.values[key])
    return right, {check: finding.observed for check, finding in case.findings.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algorithms", nargs="*", default=ALGORITHMS)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--first", type=int, default=1000)
    arguments = parser.parse_args()
    seed = arguments.first
    print("| Algorithm | Changes | Audits | Named | Missed |\n|---|---|---|---|---|")
    for name in arguments.algorithms:
        tried, missed = list(changes(name)), []
        for settings, change in tried * arguments.seeds:
            right, found = is_named(name, settings, change, seed := seed + 1)
            missed += [] if right else [f"{change} as {found}"]
        audits = len(tried) * arguments.seeds
        row = name, len(tried), audits, audits - len(missed), "; ".join(missed)
        print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
