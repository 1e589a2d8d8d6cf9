"""PSO's neighbourhoods: which particle each one follows."""

import numpy as np

from evoref.auditing.inference import lineage
from evoref.auditing.inference.case import Case, P
from evoref.auditing.inference.fit import share_p
from evoref.auditing.inference.replay import places
from evoref.auditing.inference.twins import twins
from evoref.auditing.probing.scripts import cube, freeze
from evoref.auditing.probing.tape import Tape
from evoref.core.state import Matrix


def see_topology(case: Case, u: Matrix, tape: Tape) -> np.ndarray | None:
    """Gives the particle that each one follows, where no fixed rule says so."""
    n = case["population"]
    f, follows = tape.f[:n], attractors(u, n)
    around = (np.arange(n)[:, None] + [-2, -1, 1, 2]) % n
    ring = around[np.arange(n), f[around].argmin(axis=1)]
    rank, others = places(f), follows != np.arange(n)
    if others.sum() < max(n / 4, 2):
        case.skip("Hardly any particle follows another.", "topology")
        return None
    shares = {"ring": np.mean((follows == ring)[others])}
    shares["global"] = np.mean(np.isin(follows, (f.argmin(), f.argmax()))[others])
    said = (
        f"{shares['global']:.0%} of the particles follow the best of all, and {shares['ring']:.0%} "
        f"the best of four neighbours ({tape})."
    )
    if fitting := {rule: 100.0 * share for rule, share in shares.items() if share > 0.85}:
        case.choose("topology", fitting, said)
        return None
    nearby = np.isin((follows - np.arange(n)) % n, (1, 2, n - 1, n - 2))[others]
    better = (rank[follows] <= rank).mean() > 0.95
    if better and share_p(nearby.sum(), len(nearby), min(4 / (n - 1), 1)) > P:
        case.see("topology", "random", said)
    else:
        case.unnamed("topology", "another neighbourhood", said)
    return follows


def attractors(u: Matrix, n: int) -> np.ndarray:
    """The particle that each one follows, read from two generations without progress."""
    score = []
    for i in range(n):
        own = u[i : 3 * n : n] - 0.5
        rows = []
        for t in (1, 2):
            basis = np.linalg.qr(own[:t].T)[0]
            new, others = own[t : t + 1], u[:n] - 0.5
            rows.append(lineage.kinship(*(a - a @ basis @ basis.T for a in (new, others)))[0])
        score.append(np.where(np.arange(n) == i, 5.0, np.max(rows, axis=0)))
    return np.argmax(score, axis=1)


def check_outer_particles(case: Case) -> None:
    """A record by the first or last particle, which an index off by one leaves out, moves all."""
    bench, n = case.bench, case["population"]
    if not bench.repeatable or case["topology"] != "global" or abs(case["c2"]) < 0.05:
        return
    answers = freeze(5 * n, np.linspace(1, 2, n))
    answers[n // 2] = 0.5
    for call in (n, 2 * n - 1, *[n - 1] * (case["leader_init"] != "worst" and n > 2)):
        record = np.where(np.arange(5 * n) == call, 0.1, answers)
        tape, twin = twins(bench, cube(30), answers, record)
        if (tape.x == twin.x)[np.arange(5 * n) % n != call % n].all():
            evidence = f"A record at call {call + 1} changes no other particle's moves ({tape})."
            observed = f"particle {call % n + 1} of {n} is passed over"
            return case.misfit("move", "g is the best of all particles", observed, evidence)
