"""Code that stores no values, and evaluates a member again whenever it needs one.

The bench is set up so that its tapes look like those of code that stores them: the initial members
come first, and no point comes twice. The other probes then need not know.
"""

import numpy as np

from evoref.auditing.inference import lineage, opening
from evoref.auditing.inference.case import Case
from evoref.auditing.probing.bench import NoGrip
from evoref.auditing.probing.scripts import cube, freeze
from evoref.auditing.probing.tape import Tape

_DIM = 20
_LASTING = 5  # evaluations of one point; a member that loses its first contest gets fewer


def put_members_first(case: Case, dim: int) -> None:
    """With no initial evaluation, the first candidates come before or among the initial members.

    If the side that is evaluated first gets the better answers and the members still last, that
    side is theirs; if they last under the opposite answers, they come second.
    """
    bench = case.bench
    tape = bench.tape(cube(_DIM), freeze(3000), at_least=2)
    again = np.flatnonzero(lineage.repeats(_clipped(tape)))
    if len(again) < max(0.1 * len(tape), 8):
        return
    soon = int(again[7])  # past the first generation, even if a few candidates in it are copies
    rising = freeze(10 * soon)
    members = _lasting(bench.tape(cube(_DIM), rising, at_least=2), soon)
    second = not members
    if second:
        members = _lasting(bench.tape(cube(_DIM), rising[::-1], at_least=2), soon)
    if not members or (members.step == 1 and not second):
        return
    size = len(members)
    shift = size if members.step == 1 else 1  # between a member and its first candidate
    skip = members[0] - shift * second
    if skip < 0:
        return
    first = bench.tape(cube(dim), freeze(skip + 2 * size)).x[skip:]
    if lineage.first_child(first) is None or lineage.repeats(first).mean() > 0.25:
        return  # the other points are no candidates, but set-up calls or the members once more
    calls = np.array(members) - skip
    candidates = calls - shift if second else calls + shift
    bench.skip, bench.order = skip, tuple(np.argsort([*calls, *candidates]).tolist())
    opening.report_set_up(case, skip)
    case.notes.append(
        f"It first evaluates each initial member {'after' if second else 'just before'} the "
        "candidate that competes with it. The probes count calls as if all members came first."
    )


def _lasting(tape: Tape, soon: int) -> range:
    """The calls before `soon` whose points come again and again, if they are evenly spaced."""
    _, first, point, counts = np.unique(
        _clipped(tape), axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    lasting = np.flatnonzero((counts >= _LASTING) & (first < soon))
    for step in (1, 2) if len(lasting) > 2 else ():
        last = int(first[lasting].max())
        calls = range(last - step * (len(lasting) - 1), last + 1, step)
        if calls[0] >= 0 and set(point[calls]) == set(lasting):
            return calls
    return range(0)


def _clipped(tape: Tape) -> np.ndarray:
    """A member may come back clipped."""
    return np.clip(tape.x, tape.probe.lower, tape.probe.upper)


def see_reevaluation(case: Case, size: int, dim: int) -> None:
    """If members are evaluated again, later tapes leave those calls out."""
    tape = case.bench.tape(cube(dim), freeze(5 * size), at_least=3 * size)
    again = lineage.repeats(tape.x)[size:]
    fresh = tape.x[size:][~again]
    evidence = f"{again.mean():.0%} of the points after the initial ones are repeats ({tape})."
    # Under `cr` near 0, a trial often equals its target, and the others nearly do.
    changed = dim - lineage.shared(fresh[:20], tape.x[:size]).max(axis=1) if len(fresh) else [0]
    moving = np.median(changed) > 3 or (len(fresh) and "cr" not in case.values)
    if case.bench.order or (again.mean() > max(0.2, 1.5 / size) and moving):
        case.bench.merge = True
        case.see("reevaluate", "yes", evidence)
    else:
        case.see("reevaluate", "no", evidence)


def require_stored_values(case: Case, size: int) -> None:
    """For algorithms whose probes take each call for a move, and would misread these."""
    tape = case.bench.tape(cube(_DIM), freeze(5 * size), at_least=size)
    recurring = len(np.unique(tape.x[lineage.repeats(tape.x)], axis=0))
    if recurring > max(size / 2, 3):
        raise NoGrip(
            f"It evaluates {recurring} points again in its first {len(tape):,} calls, and the "
            f"probes of {case.claim.algorithm.name} need each call to be a move ({tape})."
        )
