"""Every value of every option shows in the sequence of evaluated points.

A new algorithm, option or value is picked up by its name.
"""

import numpy as np
import pytest

from evoref import algorithms, names
from evoref.algorithms.parameters import Option
from tests.support import tape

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
# Another value for a parameter whose default is a word, or where half the default would not show.
NUMBERS = {
    "population": 14,
    "generations": 3,
    "penalty": 0.01,
    "f_tol": 0.5,
    "x_tol": 0.5,
    "limit": 4,
    "onlookers": 3,
    "archive": 50,
    "gradient_steps": 0,
    "v_init": 0.1,
    "v_max": "0.1R",
    "x0": 0.5,
    "sigma_cap": 0.1,
}


def other_values(key, parameter):
    if isinstance(parameter, Option):
        return [choice.word for choice in parameter.choices[1:]]
    if key in NUMBERS:
        return [NUMBERS[key]]
    return [parameter.default // 2 if parameter.whole else parameter.default / 2]


def changes():
    for algorithm in algorithms.references():
        for key, parameter in algorithms.algorithm(algorithm).parameters.items():
            yield from ((algorithm, key, value) for value in other_values(key, parameter))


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
    constrained = {}
    if key in ("constraints", "penalty"):
        constrained = {"inequalities": lambda x: x.sum() + 9}
    elif "gradient_rate" in algorithms.algorithm(algorithm).parameters:
        constrained = {"equalities": lambda x: x @ x - 4}
    budget = 20_000 if value == "epsilon" else 2500  # its level falls with the budget spent

    def tapes(setting):
        name = names.spell(algorithm, context | setting)
        runs = (
            tape(name, objective_for(key), [-3] * 5, [2] * 5, budget, seed, **constrained)
            for seed in range(1, 9 if key == "stall_test" else 2)
        )
        return np.concatenate(list(runs))

    parameter = algorithms.algorithm(algorithm).parameters[key]
    values = other_values(key, parameter)
    others = [{}, *({key: sibling} for sibling in values[: values.index(value)])]
    changed = tapes({key: value})
    for other in others:
        assert not np.array_equal(changed, tapes(other)), other
