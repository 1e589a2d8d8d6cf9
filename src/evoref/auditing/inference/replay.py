"""Replay: who is member, leader or best follows from the answers, under each set of options."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from evoref.auditing.inference.case import LEAD, Case

Values = Mapping[str, Any]  # of all parameters; called `o`, as in the algorithms


def places(answers: ArrayLike) -> np.ndarray:
    """Each answer's place among them, from 0 for the best."""
    return np.argsort(np.argsort(answers))


def name_options(
    case: Case,
    options: Sequence[str],
    score: Callable[[Values], float],
    evidence: str,
    lead: float = LEAD,
    together: int = 2,
) -> None:
    """Climb from the working values to those that score best, and name each option.

    A step changes one option or, where that no longer helps, up to `together` at once.
    """

    @cache
    def scored(state: tuple[str, ...]) -> float:
        return score({**case.values, **dict(zip(options, state, strict=True))})

    everything = list(product(*map(case.choices, options)))
    state, reach = tuple(case[name] for name in options), 1
    while reach <= together:
        near = [
            s for s in everything if sum(a != b for a, b in zip(s, state, strict=True)) == reach
        ]
        best = max(near, key=scored, default=state)
        if scored(best) > scored(state) + lead:
            state, reach = best, 1
        elif reach == 1 and state == tuple(case.claim.values[name] for name in options):
            break  # the claim stands; if it is wrong after all, the fit will say so
        else:
            reach += 1
    tables = [
        {value: scored((*state[:k], value, *state[k + 1 :])) for value in case.choices(name)}
        for k, name in enumerate(options)
    ]
    for name, scores in zip(options, tables, strict=True):
        first, second = sorted(scores.values(), reverse=True)[:2]
        case.choose(
            name, scores, f"{evidence} The best value leads by {first - second:,.0f}.", lead
        )
