"""ABC's visits: how a candidate is made from a source and its partner."""

from itertools import takewhile
from typing import NamedTuple

import numpy as np

from evoref.auditing.fingerprints.abc.colony import Colony
from evoref.auditing.inference import repairs
from evoref.auditing.inference.case import Case, P
from evoref.auditing.inference.fit import DRAWS, check_fit, counts_p, ranks
from evoref.auditing.inference.twins import twins
from evoref.auditing.probing.scripts import cube, freeze, uneven
from evoref.core.state import Matrix, Vector

_FORMULA = "x + (2U - 1)(x - partner)"


class _Steps(NamedTuple):
    """The last axis has each coordinate that a visit changed, with the box as 0..1."""

    x: Vector
    new: Vector
    gap: Matrix  # x − partner, for each of several partners that are drawn
    coordinate: np.ndarray
    visit: np.ndarray


def see_steps(case: Case, colony: Colony) -> None:
    """`partner` and `bounds`, from the visits before the first scout; and the fit of the step."""
    start, size, whole = colony.start, colony.size, colony.whole
    dim, wanted = (colony.dim, max(12 * size, 300)) if whole else (6, 6000)
    cycles = int(np.clip(case["limit"], 4, 100)) if isinstance(case["limit"], int) else 100
    answers = freeze(start + min(wanted, size * cycles), colony.opening(np.linspace(1, 2, size)))
    runs: list[_Steps] = []
    copies = visits = 0
    while visits < 0.9 * wanted and len(runs) < 12:
        tape = case.bench.tape(uneven(dim), answers)
        family = colony.founders(tape)[start:]
        sources = np.array(list(takewhile(lambda k: k < size, family)), int)
        steps = _steps(case, colony, tape.unit, sources)
        runs.append(steps._replace(visit=steps.visit + 1000 * len(runs)))
        copies += (tape.x[start : start + len(sources)] == tape.x[sources]).all(axis=1).sum()
        visits += len(sources)
    said = f"{copies} of {visits:,} visits give their source back unchanged ({tape})."
    if (visits > 9 * size or copies) and not case.bench.merge:  # which hides them
        case.see("partner", "any" if copies > 0.2 * visits / size else "other", said)

    s = _Steps(*map(np.hstack, zip(*runs, strict=True)))
    raw = s.x + case.rng.uniform(-1, 1, s.gap.shape) * s.gap
    repairs.name_from_simulated(case, raw, s.new, s.x, tape)
    q = ranks(case.rng, s.new, repairs.repaired(case.rng, case["bounds"], raw[:DRAWS], s.x))
    groups = [("coordinate", s.coordinate)]
    if whole:
        q, groups = np.where(s.gap[0] < 0, 1 - q, q), [*groups, ("visit", s.visit)]
    else:  # a step that leans away from the partner leans away from the centre
        q = np.where(s.x < 0.5, 1 - q, q)
    check_fit(case, "move", _FORMULA, q, *groups, where=tape, voids=["bounds"])
    counts = np.bincount(s.coordinate, minlength=dim)
    if not whole and counts_p(counts) < P:
        evidence = f"Visits changed the coordinates {counts.tolist()} times ({tape})."
        case.unnamed("coordinates", "one, but not evenly drawn", evidence)


def _steps(case: Case, colony: Colony, u: Matrix, sources: np.ndarray) -> _Steps:
    sources = sources[:100] if colony.whole else sources
    x, new, size = u[sources], u[colony.start : colony.start + len(sources)], colony.size
    visit, j = np.nonzero(new != x)
    if colony.whole:  # the one partner is the source from which steps are likeliest
        gaps, lengths = np.abs(x[:, None] - u[:size]), np.abs(new - x)[:, None]
        likelihood = np.log(np.where(lengths <= gaps, 1 / (gaps + 0.02), 0.1)).sum(axis=2)
        partners = np.tile(likelihood.argmax(axis=1)[visit], (3 * DRAWS, 1))
    else:
        partners = (sources[visit] + case.rng.integers(1, size, (3 * DRAWS, len(visit)))) % size
    return _Steps(x[visit, j], new[visit, j], x[visit, j] - u[partners, j], j, visit)


def check_outer_partners(case: Case, colony: Colony) -> None:
    """A tiny success moves a source, and then every visit in which it is the partner."""
    bench, start, size = case.bench, colony.start, colony.size
    lasting = "limit" in case.estimates and (case["limit"] == "dN-1" or case["limit"] >= 10)
    if not (bench.repeatable and lasting) or bench.merge or "selection" in case.findings:
        return
    dim = colony.dim if colony.whole else 2
    failing = freeze(start + 10 * size, colony.opening(np.linspace(1, 2, size)))
    for k in (0, size - 1):  # those that an index off by one leaves out
        moved = failing.copy()
        moved[start + k] = failing[k] * (1 - 1e-9)
        for _ in range(10):
            tape, twin = twins(bench, cube(dim), failing, moved)
            others = np.not_equal(colony.founders(tape), k)
            if (tape.x != twin.x)[others].any():
                break
        else:
            evidence = f"In 10 pairs of runs, moving it changed no visit to another ({tape})."
            return case.unnamed("partner", f"never source {k + 1} of {size}", evidence)
