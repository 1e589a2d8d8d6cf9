"""How often does a faithful implementation get `deviates`, over all checks together?

    python benchmarks/audit_false_alarms.py references|numpy|everyday|pycma [--seeds 10]

`pycma` needs `evoref setup author author@4.0.0`.
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

import evoref
from evoref.auditing.fingerprinting import ALGORITHMS

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.auditing import everyday, plain

GROUPS = {
    "references": [(name, name) for name in ALGORITHMS],
    "numpy": plain.FAITHFUL,
    "everyday": everyday.FAITHFUL,
    "pycma": [("author@4.0.0/cmaes", "cmaes"), ("author/cmaes", "cmaes")],
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", choices=GROUPS)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first", type=int, default=5000)
    arguments = parser.parse_args()
    print("| Implementation | Audits | Deviates | Inconclusive | Seconds each | Checks |")
    print("|---|---|---|---|---|---|")
    seed = arguments.first
    for optimizer, claim in GROUPS[arguments.group]:
        verdicts, checks, start = Counter(), [], time.perf_counter()
        for _ in range(arguments.seeds):
            audit = evoref.audit(optimizer, claim, seed := seed + 1, progress=False)
            verdicts[audit.verdict] += 1
            checks += [f"{finding.check} (seed {seed})" for finding in audit.findings]
        seconds = f"{(time.perf_counter() - start) / arguments.seeds:.1f}"
        counts = arguments.seeds, verdicts["deviates"], verdicts["inconclusive"]
        row = audit.optimizer, *counts, seconds, ", ".join(checks)
        print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
