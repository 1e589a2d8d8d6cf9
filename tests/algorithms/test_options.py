"""Every value of every option shows in the sequence of evaluated points."""

import numpy as np
import pytest

from evoref import algorithms, names
from evoref.algorithms.parameters import Option
from tests.support import tape

SIX = ("abc", "de", "ga", "gwo", "pso", "cmaes")

# What else must be set for an option, or one of its values, to act.
CONTEXT = {
    "bounds=clip_late": {"reevaluate": "yes"},
    "de best_rule": {"base": "best", "donors": "independent"},
    "de forced_gene": {"cr": 0.2},
    "abc": {"population": 12, "limit": 3},
    "ga evaluate": {"mutation_rate": "twice"},
    "pso v_max": {"velocity_limit": "clamp"},
    "cmaes stop_rule": {"f_tol": 0.1},
    "cmaes": {"population": 8},
    "cmaes stall_test": {"sigma": 1e-4},
    "cmaes sigma_cap": {"sigma": 1e-4},
    "cmaes max_std": {"sigma": 5.0},
    "penalty": {"constraints": "penalty"},
}
NUMBERS = {
    "population": 14,
    "generations": 3,
    "penalty": 0.01,
    "f_tol": 0.5,
    "x_tol": 0.5,
    "f": 0.6,
    "cr": 0.5,
    "limit": 4,
    "onlookers": 3,
    "pc": 0.5,
    "pm": 0.1,
    "eta_c": 5,
    "eta_m": 5,
    "tournament_size": 3,
    "elites": "N",
    "sbx_gene_rate": 0.9,
    "w": 0.4,
    "c1": 1,
    "c2": 1,
    "v_init": 0.1,
    "v_max": "0.1R",
    "sigma": 1.0,
    "x0": 0.5,
    "sigma_cap": 0.1,
}


def changes():
    for algorithm in SIX:
        for key, parameter in algorithms.algorithm(algorithm).parameters.items():
            is_option = isinstance(parameter, Option)
            values = [c.word for c in parameter.choices[1:]] if is_option else [NUMBERS[key]]
            yield from ((algorithm, key, value) for value in values)


def objective_for(key):
    if key == "ties":
        return lambda x: np.floor(x @ x)
    if key == "constraints":  # steep enough to outweigh the default penalty
        return lambda x: 1e6 * (x @ x)
    if key == "compare":
        return lambda x: 1e-20 * (x @ x)
    return lambda x: (x - 1.5) @ (x - 1.5) * (1 + 0.3 * np.sin(x[0]))


@pytest.mark.parametrize(("algorithm", "key", "value"), list(changes()))
def test_a_value_changes_the_points_and_differs_from_its_siblings(algorithm, key, value):
    context = {}
    for entry in (algorithm, key, f"{algorithm} {key}", f"{key}={value}"):
        context |= CONTEXT.get(entry, {})
    constrained = (
        {"inequalities": lambda x: x.sum() + 9} if key in ("constraints", "penalty") else {}
    )

    budget = 20_000 if value == "epsilon" else 2500  # its level falls with the budget spent

    def tapes(setting):
        name = names.spell(algorithm, context | setting)
        runs = (
            tape(name, objective_for(key), [-3] * 5, [2] * 5, budget, seed, **constrained)
            for seed in range(1, 9 if key == "stall_test" else 2)
        )
        return np.concatenate(list(runs))

    parameter = algorithms.algorithm(algorithm).parameters[key]
    others = [{}]
    if isinstance(parameter, Option):
        words = [c.word for c in parameter.choices[1:]]
        others += [{key: word} for word in words[: words.index(value)]]
    changed = tapes({key: value})
    for other in others:
        assert not np.array_equal(changed, tapes(other)), other
