"""DE. With every trial failing, the population stands still and its trials can be solved."""

import math
from itertools import islice

import numpy as np

from evoref.auditing.fingerprints.de import crossover, mutation, selection
from evoref.auditing.fingerprints.de.trials import WEIGHT, State, explained, replay
from evoref.auditing.inference import lineage, opening, reevaluation
from evoref.auditing.inference.case import Case
from evoref.auditing.inference.replay import Values, name_options
from evoref.auditing.probing.scripts import freeze, uneven
from evoref.auditing.probing.tape import Tape


def examine(case: Case) -> None:
    dim = case.bench.dimension(400)
    reevaluation.put_members_first(case, dim)
    n = opening.see_population(case, dim)
    opening.check_start(case, n, dim)
    reevaluation.see_reevaluation(case, n, dim)
    generations = max(8, math.ceil(400 / n))
    answers = freeze((generations + 2) * n, 1 + case.rng.permutation(n) / n)
    tape = case.bench.tape(uneven(dim), answers)
    _see_targets(case, tape)
    states = _states(case, tape, generations)
    trials = mutation.see_mutants(case, tape, states)
    crossover.see_rate(case, tape, states, trials)
    crossover.see_forced_gene(case)
    if trials:
        mutation.see_donors(case, tape, trials)
        mutation.see_bounds(case, tape, trials)
        selection.see_selection(case)


def _see_targets(case: Case, tape: Tape) -> None:
    """Later trials inherit from initial members or from first trials, in some order."""
    n, u = case["population"], tape.unit

    def score(o: Values) -> float:
        states = list(islice(replay(tape, o), n, n + max(n, 40)))
        inherited = [np.count_nonzero(u[s.call] == u[s.target]) for s in states]
        if lineage.shared(u[2 * n : 2 * n + 5], u[:n]).any():
            # By logarithm, since among a few members two trials often have one mutant.
            return float(u.shape[1] * np.log1p(inherited).sum())
        return WEIGHT * explained(u, states[:12], o, None)  # CR = 1: only the donors tell

    evidence = f"Coordinates that later trials share with their targets were counted ({tape})."
    name_options(case, ("initial_values", "reorder"), score, evidence)


def _states(case: Case, tape: Tape, generations: int) -> list[State]:
    """From the second generation on. If targets come out of turn, they go by lineage."""
    n = case["population"]
    states = list(replay(tape, case.values | {"reorder": "other"}))[n:]
    kept = tape.x[-n:] == tape.x[[s.target for s in states[-n:]]]
    inherits = kept.any(axis=1).mean() > 0.9  # with CR = 1, only clashing donors leave a copy
    others = sum(s.slot != s.call % n for s in states)
    if case["reorder"] == "none" and inherits and others >= generations:
        evidence = f"{others} of {len(states)} trials inherit from another member ({tape})."
        case.unnamed("reorder", "another order of targets", evidence)
        case.values["reorder"] = "other"
        return states
    return list(replay(tape, case.values))[n:]
