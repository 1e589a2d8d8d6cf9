"""What every compiled algorithm and preset must do. A new one is picked up by its name."""

import math
import pickle

import numpy as np
import pytest

import evoref
from evoref import algorithms
from evoref.algorithms.presets import presets
from evoref.core.play import play
from tests.support import tape

NAMES = [*algorithms.references(), *presets()]
LEAVES_THE_BOX = ("none", "clip_late")


@pytest.mark.parametrize("name", NAMES)
def test_the_budget_and_the_box_hold_and_a_seed_repeats(name):
    optimizer = pickle.loads(pickle.dumps(algorithms.optimizer(name)))
    problem = evoref.problem("classic/rastrigin(dim=9, lower=2, upper=3)")
    first, again, other = (play(optimizer, problem, 1237, seed) for seed in (1, 1, 2))
    assert (first.status, first.evaluations) == ("ok", 1237)
    assert np.array_equal(first.trace, again.trace)
    assert first.f != other.f
    assert first.out_of_bounds == 0 or optimizer.values["bounds"] in LEAVES_THE_BOX
    assert play(optimizer, problem, 1, 1).evaluations == 1


AWKWARD = {
    "one variable": (lambda x: x[0] ** 2, [-1], [2]),
    "a fixed variable": (lambda x: x @ x, [-1, 3, -1], [1, 3, 1]),
    "a box of one point": (lambda x: x @ x, [1, 2], [1, 2]),
    "widths far apart": (lambda x: x[0] + 1e-20 * x[1], [0, -1e15], [1e-9, 1e15]),
    "constant": (lambda x: 1.0, [-1, -1], [1, 1]),
    "all NaN": (lambda x: math.nan, [-1, -1], [1, 1]),
    "half infinite": (lambda x: math.inf if x[0] > 0 else -1e308 * x[1], [-1, -1], [1, 1]),
}


@pytest.mark.parametrize("name", NAMES)
def test_awkward_problems_give_sound_points(name):
    for case, (objective, lower, upper) in AWKWARD.items():
        points = tape(name, objective, lower, upper, 6000)
        if algorithms.optimizer(name).values.get("bounds") not in LEAVES_THE_BOX:
            assert np.all((lower <= points) & (points <= upper)), case


@pytest.mark.parametrize("handling", ["feasibility", "epsilon", "penalty"])
@pytest.mark.parametrize("name", ["abc", "de", "ga", "gwo", "pso", "cmaes"])
def test_each_way_of_handling_constraints_reaches_the_boundary(name, handling):
    problem = evoref.Problem(
        "cut", lambda x: x @ x, [-5, -5], 5, inequalities=lambda x: 2 - x[0] - x[1]
    )
    outcome = play(algorithms.optimizer(f"{name}(constraints={handling})"), problem, 15_000, 1)
    assert outcome.violation == 0
    assert outcome.f == pytest.approx(
        2, rel=0.1
    )  # f* = 2 at (1, 1); without the constraint it is 0


def test_there_is_a_preset_for_each_of_the_53():
    assert len(presets()) == 53


def test_a_presets_description_says_how_it_departs_and_what_it_leaves_out():
    description = algorithms.optimizer("de-like-pymoo(f=0.7)").describe()
    assert (description.kind, description.source) == ("preset", "pymoo, 0.6.1.5.dev")
    assert (description.parameters["f"], description.parameters["ties"]) == (0.7, "reject")
    assert "ties=reject: a candidate must be strictly better." in description.departures
    assert any(note.startswith("Not imitated") for note in description.notes)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("dee", "Did you mean de"),
        ("de(F=3)", "f must be a number from 0 to 2"),
        ("de(population=3)", "from 4"),
        ("de(population=50.5)", "whole number"),
        ("de(mutation=1)", "Unknown parameter of de"),
        ("de(bounds=retry)", "Choose from: clip, none"),
        ("de(bounds=clip_late)", "Add reevaluate=yes"),
        ("de(best_rule=sticky)", "no effect with base=rand"),
        ("de(penalty=3)", "Set constraints to penalty"),
        ("pso(v_max=3)", "Set velocity_limit to clamp or wrap"),
        ("pso(topology=ring, population=4)", "at least 5"),
        ("ga(elites=101)", "exceeds the population"),
        ("ga-like-deap(pc=0, pm=0)", "hardly any child"),
        ("cmaes(x0=1, start=unit_cube)", "no effect"),
    ],
)
def test_what_makes_no_sense_is_refused_with_the_reason(name, cause):
    with pytest.raises(evoref.EvorefError, match=cause):
        algorithms.optimizer(name)


def test_switching_an_option_off_in_a_preset_takes_its_number_with_it():
    assert (
        "v_max"
        not in algorithms.optimizer("pso-like-deap(velocity_limit=none)").describe().parameters
    )


@pytest.mark.parametrize(
    ("x0", "cause"), [("[0, 0, 0]", "3 coordinates"), ("9", "outside the box")]
)
def test_a_start_that_does_not_fit_is_refused_before_the_run(x0, cause):
    with pytest.raises(evoref.EvorefError, match=cause):
        algorithms.optimizer(f"cmaes(x0={x0})").check(evoref.problem("ravber2025/f9"))


def test_cmaes_refuses_a_box_in_which_it_could_not_move():
    with pytest.raises(evoref.EvorefError, match="wide at most"):
        evoref.minimize(lambda x: abs(x).sum(), [(-1e200, 1e200)] * 2, budget=100)
