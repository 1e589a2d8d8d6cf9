"""ABC's greedy choice: when a candidate replaces a source, and which one."""

import numpy as np

from evoref.auditing.fingerprints.abc.colony import Colony, first_cycle
from evoref.auditing.inference import lineage, repairs
from evoref.auditing.inference.case import Case
from evoref.auditing.inference.twins import parting
from evoref.auditing.probing.scripts import cube, freeze
from evoref.auditing.probing.tape import Tape
from evoref.core.state import Vector


def see_selection(case: Case, colony: Colony) -> None:
    """`ties`, `compare`, `update` and `onlooker_rival`."""
    bench, start, size = case.bench, colony.start, colony.size
    values = case.rng.permutation(np.geomspace(1, 20, size))

    def taken(before: Vector, after: Vector) -> tuple[float, Tape]:
        """The share of later points that come from the first visits, given these answers."""
        answers = freeze(start + 3 * size + 20, np.append(colony.opening(before), after))
        tape = bench.tape(cube(colony.dim), answers)
        sources = np.vstack([tape.x[:size], tape.x[start : start + size]])
        return float(np.mean(lineage.nearest(tape.x[start + size :], sources) >= size)), tape

    answers = {"better": values / 2, "worse": values * 2, "better and negative": -1 - values}
    for kind, after in answers.items():
        share, tape = taken(values, after)
        if (share > 0.5) != (kind != "worse"):
            evidence = f"{share:.0%} of later points come from visits that were {kind} ({tape})."
            return case.misfit(
                "selection", "a better candidate replaces its source", "otherwise", evidence
            )
        repairs.see_late_clipping(case, tape)
    share, tape = taken(values, values)
    said = f"{share:.0%} of later points come from visits that only equalled their source ({tape})."
    case.see("ties", "accept" if share > 0.5 else "reject", said)
    factor = 2.0 if case["ties"] == "accept" else 0.5
    share, tape = taken(values * 1e-20, values * 1e-20 * factor)
    said = f"{share:.0%} come from visits with {factor:g} times their source's 1e-20 ({tape})."
    case.see("compare", "objective" if (share > 0.5) == (factor < 1) else "fitness", said)
    _see_update(case, colony, values)
    _see_rival(case, colony, values)


def _see_update(case: Case, colony: Colony, values: Vector) -> None:
    """In two dimensions, since a partner's move shows only in the same coordinate."""
    if not case.bench.repeatable:
        return case.skip("It needs runs that repeat.", "update")
    failing = freeze(colony.start + colony.size, colony.opening(values))
    succeeding = np.append(colony.opening(values), values / 2)
    parted = any(
        parting(case.bench, cube(2), failing, succeeding) is not None
        for _ in range(1 + 40 // colony.size)
    )
    said = f"Successes {'change' if parted else 'do not change'} later visits of their phase."
    case.see("update", "async" if parted else "sync", said)


def _see_rival(case: Case, colony: Colony, values: Vector) -> None:
    """Let the first onlookers succeed, and see whose places they take."""
    start, size = colony.start, colony.size
    for _ in range(20):
        seed, failing = case.bench.seed(), freeze(start + size, colony.opening(values))
        picks = first_cycle(case, colony, failing, seed)[1]
        unvisited = list(set(range(min(len(picks), size))) - set(picks))
        if not unvisited:
            continue
        answers = np.append(failing, np.linspace(0.9, 0.5, len(picks)))
        tape = case.bench.tape(cube(colony.dim), freeze(len(answers) + size, answers), seed)
        kept = np.isin(unvisited, lineage.nearest(tape.x[len(answers) :], tape.x[:size]))
        said = (
            f"After successful onlookers, {(~kept).sum()} of {len(kept)} sources that none of them "
            f"visited are gone ({tape})."
        )
        return case.see("onlooker_rival", "source" if kept.mean() > 0.5 else "slot", said)
    case.skip("Onlookers hardly ever come.", "onlooker_rival")
