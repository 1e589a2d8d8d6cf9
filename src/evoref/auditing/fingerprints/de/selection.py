"""DE's selection. Trials now win too, and only the right replay explains later ones."""

import numpy as np

from evoref.auditing.fingerprints.de.trials import WEIGHT, explained, moved, only_repairs, replay
from evoref.auditing.inference import repairs
from evoref.auditing.inference.case import Case
from evoref.auditing.inference.replay import Values, name_options
from evoref.auditing.probing.bench import NoGrip
from evoref.auditing.probing.scripts import drift, freeze, uneven
from evoref.auditing.probing.tape import Tape


def see_selection(case: Case) -> None:
    """`update`, `ties` and `best_rule`; then a whole run must fit."""
    bench, n = case.bench, case["population"]
    box = uneven(40 if case["cr"] > 0.2 and case["reorder"] != "other" else 100)
    poor, good = 60 + np.linspace(0, 1, n), 9 + np.linspace(0, 1, n)
    better = bench.tape(box, np.append(poor, drift(case.rng, n, max(4, 120 // n))))
    repairs.see_late_clipping(case, better)
    tied = bench.tape(box, freeze(3 * n + 30, np.concatenate([poor, good, good])))
    _name(case, "update", better)
    _name(case, "ties", tied, first=2 * n)

    answers = np.append(poor, drift(case.rng, n, int(np.clip(2500 // n, 12, 40))))
    uses_best = case["base"] in ("best", "current_to_best")
    if uses_best:  # it must not close in on the best too soon
        answers = np.where(case.rng.random(len(answers)) < 0.85, freeze(len(answers)), answers)
        answers[:n] = poor
    tape = bench.tape(box, answers, whole_run=True, at_least=len(answers) // 6)
    if uses_best:
        _name(case, "best_rule", tape)
    # Two trials that are one whole mutant pass for a member evaluated again, and the replay slips.
    if not (bench.merge and case["cr"] ** len(box[0]) > 0.1):
        _check_whole_run(case, tape)


def _name(case: Case, option: str, tape: Tape, first: int = 0) -> None:
    """Score about 40 trials, from the `first` on."""

    def score(o: Values) -> float:
        states = list(replay(tape, o))[first:]
        return WEIGHT * explained(tape.unit, states[:: max(len(states) // 40, 1)], o, case["f"])

    name_options(case, [option], score, f"Each rule was replayed on the answers ({tape}).")


def _check_whole_run(case: Case, tape: Tape) -> None:
    u, f = tape.unit, case["f"]
    states = [s for s in replay(tape, case.values) if u[s.members].std(axis=0).mean() > 1e-5]
    states = moved(u, states[:: max(len(states) // 120, 1)])
    if not states:
        raise NoGrip(f"The population collapsed at once ({tape}).")
    solved = explained(u, states, case.values, f)
    if solved < 0.95 * len(states) and not only_repairs(u, states, solved):
        failing = next(s.call for s in states if not explained(u, [s], case.values, f))
        evidence = (
            f"Over a whole run with random answers, {solved} of {len(states)} trials follow from "
            f"the members that selection should leave. Call {failing + 1} does not ({tape})."
        )
        expected = "a trial replaces its target if better, and F stays as it is"
        case.misfit(
            "selection", expected, "other members or another F", evidence, ["update", "ties"]
        )
