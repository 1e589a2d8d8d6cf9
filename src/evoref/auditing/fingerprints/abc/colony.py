"""ABC's colony: its food sources, and which of them each call visits."""

from typing import NamedTuple

import numpy as np

from evoref.auditing.inference import lineage, opening, reevaluation
from evoref.auditing.inference.case import Case
from evoref.auditing.probing.bench import NoGrip
from evoref.auditing.probing.scripts import cube, freeze
from evoref.auditing.probing.tape import Tape
from evoref.core.state import Matrix, Vector


class Colony(NamedTuple):
    start: int  # calls before the first visit
    size: int  # food sources
    whole: bool  # a visit moves every coordinate
    dim: int

    def opening(self, values: Vector) -> Vector:
        """The first answers: these for the sources, and poor ones for points that it drops."""
        return np.concatenate([values, np.full(self.start - self.size, 80.0)])

    def founders(self, tape: Tape) -> list[int]:
        """For each call, the unrelated point that it descends from: an initial one, or a scout's.

        Descendants share a coordinate with it or, if visits move the whole point, resemble it.
        """
        return _resembled(tape.unit, self.start) if self.whole else _shared(tape.x)


def see_colony(case: Case) -> Colony:
    """`population`, `food_sources` and `coordinates`, from the first employed phase."""
    bench, dim = case.bench, case.bench.dimension(300)
    reevaluation.put_members_first(case, dim)
    start = opening.initial_points(case, dim)
    opening.check_start(case, start, dim)
    reevaluation.see_reevaluation(case, start, dim)
    if bench.merge:
        _see_partner_by_gaps(case, start, dim)
    tape = bench.tape(cube(dim), freeze(2 * start + 2, np.geomspace(0.02, 60, start)))
    sources = lineage.nearest(tape.x[start:], tape.x[:start])
    size = next((k for k, source in enumerate(sources) if source != k), len(sources))
    if size < max(start // 2, 2):
        evidence = f"The first visits are to sources {(sources[:8] + 1).tolist()} ({tape})."
        case.misfit("employed_phase", "a visit to each source in turn", "another order", evidence)
        raise NoGrip(evidence)
    opening.report_set_up(case, start - size + bench.skip)

    claimed, said = case["population"], f"The employed bees visit {size} sources ({tape})."
    readings = {"half": claimed // 2, "full": claimed}
    rule = next((k for k, s in readings.items() if s == size), case["food_sources"])
    case.see("food_sources", rule, f"{said} Only their number shows, so this goes by the claim.")
    span = (2 * size, 2 * size + 1) if rule == "half" else (size, size)
    case.see("population", claimed if span[0] <= claimed <= span[1] else span[0], said, span)

    moved = np.count_nonzero(tape.x[start : start + size] != tape.x[:size], axis=1)
    said = f"A visit changes {moved.min()} to {moved.max()} coordinates ({tape})."
    whole = bool(moved.max() > 1)
    if whole and np.median(moved) < dim:
        case.unnamed("coordinates", f"about {np.median(moved):.0f} of {dim}", said)
        raise NoGrip(said)
    case.see("coordinates", "all" if whole else "one", said)
    return Colony(start, size, whole, dim if whole else 12)


def _see_partner_by_gaps(case: Case, start: int, dim: int) -> None:
    """A candidate that equals its source stays off the tape, like the source evaluated again."""
    visits = start // 2
    for _ in range(20):  # `partner=any` leaves such a gap in 2 runs of 5
        tape = case.bench.tape(cube(dim), freeze(start + visits, np.linspace(1, 2, start)))
        jumps = np.diff(lineage.nearest(tape.x[start:], tape.x[:start]), prepend=-1)
        if (jumps > 1).any() and (jumps == 1).mean() >= 0.5:
            raise NoGrip(
                "Some visits give no new point, as with partner=any, and cannot be told from "
                f"sources that are evaluated again ({tape})."
            )
    case.see("partner", "other", f"In 20 runs, every first visit gave a new point ({tape}).")


def first_cycle(case: Case, colony: Colony, answers: Vector, seed: int) -> tuple[Tape, list[int]]:
    """A tape, and the sources that its first onlookers visit."""
    start, size = colony.start, colony.size
    for calls in (start + 3 * size + 8, start + 8 * size + 500):
        tape = case.bench.tape(cube(colony.dim), freeze(calls, answers), seed)
        family = colony.founders(tape)
        if end := _next_phase(family, start + size, size):
            return tape, [k for k in family[start + size : end] if k < size]
    evidence = f"No second round of visits to the sources in order was found ({tape})."
    case.misfit("employed_phase", "a visit to each source in every cycle", "none", evidence)
    raise NoGrip(evidence)


def _next_phase(family: list[int], first: int, size: int) -> int | None:
    """Where the next employed phase begins, from `first` on: the sources come in order."""
    visits = [(call, k) for call, k in enumerate(family[first:], first) if k != call]
    order, wanted = np.array([k for _, k in visits]), np.arange(size)
    if len(order) < size:
        return None
    windows = np.lib.stride_tricks.sliding_window_view(order, size)
    agree = ((windows == wanted) | (windows >= first)).mean(axis=1)
    agree -= 0.1 * (windows >= first).mean(axis=1)
    hits = np.flatnonzero(agree > 0.9 if size > 20 else agree > 0.95)
    return visits[hits[0]][0] if len(hits) else None


def _resembled(x: Matrix, start: int) -> list[int]:
    family, kin = np.arange(len(x)), lineage.kinship(x, x[:start])
    best, family[start:] = kin.max(axis=1), kin.argmax(axis=1)[start:]
    for call in range(start, len(x)):
        if best[call] < lineage.RELATED:  # a scout
            kin = lineage.kinship(x[call:], x[call : call + 1])[:, 0]
            family[call:][kin > best[call:]] = call
            best[call:] = np.maximum(best[call:], kin)
    return family.tolist()


def _shared(x: Matrix) -> list[int]:
    owner: dict[float, int] = {}
    family = []
    for call, point in enumerate(x.tolist()):
        founder = next((owner[value] for value in point if value in owner), call)
        if founder == call:
            owner.update(dict.fromkeys(point, call))
        family.append(founder)
    return family
