"""A mistake in a study is found and explained before the first run."""

import dataclasses
import threading

import hypothesis
import pytest
from hypothesis import strategies as st

from evoref import EvorefError, Problem
from evoref.results import store
from evoref.studies import settings
from evoref.studies.plan import Plan
from tests.studies.helpers import F9, run, sphere


def two(task, extra):
    pass


def generator(task):
    yield


MISTAKES = [
    ({"optimizers": "dee"}, "Did you mean de"),
    ({"optimizers": "de(g=1)"}, "Unknown parameter"),
    ({"optimizers": ["de", "DE"]}, "Two optimisers have the label 'de'"),
    ({"optimizers": [lambda task: 0, lambda task: 1]}, "Two optimisers"),
    ({"optimizers": two}, "missing a required argument: 'extra'"),
    ({"optimizers": generator}, "yield"),
    ({"optimizers": 3}, "An optimiser is a name"),
    ({"optimizers": {"use": "de", "label": ""}}, "A label must be text"),
    ({"optimizers": {"use": "de", "lable": "x"}}, "Did you mean label"),
    ({"optimizers": "cmaes(x0=[1, 2, 3])"}, "cannot run on ravber2025/f9"),
    ({"optimizers": "absent.py:f"}, "There is no file"),
    ({"optimizers": "absent.py"}, "Name the function"),
    ({"optimizers": "json:absent"}, "Unknown name in json"),
    ({"optimizers": "no_such.module:f"}, "No module named"),
    ({"problems": []}, "no problems"),
    ({"problems": [F9, "ravber2025/f13"]}, "Unknown problem"),
    ({"problems": sphere}, "evoref.Problem"),
    ({"problems": "json:loads"}, "must be an evoref.Problem"),
    (
        {"problems": [Problem("p", sphere, [0], [1]), Problem("p", sphere, [0], [2])]},
        "Two problems",
    ),
    ({"problems": Problem("p", sphere, [0], [1]), "stop_at": 0.1}, "has no f_star"),
    ({"problems": [F9, Problem("p", lambda x: x, [0, 0], [1, 1])]}, "returned shape"),
    ({"problems": Problem("p", sphere, [0], [1], equalities=lambda x: x[4])}, "IndexError"),
    ({"runs": 0}, "runs must be a whole number"),
    ({"runs": 10**7}, "1,000,000"),
    ({"runs": 10**6, "problems": "ravber2025", "optimizers": ["de"] * 9}, "100,000,000 runs"),
    ({"budget": None}, "no budget"),
    ({"budget": 10**13}, "budget must be"),
    ({"budget_per_dim": 5}, "not both"),
    ({"seed": -1}, "seed must be"),
    ({"jobs": 0}, "jobs must be"),
    ({"timeout": float("nan")}, "timeout must be"),
    ({"stop_at": -1}, "stop_at must be"),
    ({"outside": "clip"}, "reject, accept"),
    ({"shard": "0/4"}, "from 1 to N"),
    ({"only": "pso"}, "Unknown label"),
    ({"replace": "pso"}, "Unknown label or problem"),
    ({"scheduler": 8786}, "an address or a Dask Client"),
]


@pytest.mark.parametrize(("given", "message"), MISTAKES, ids=[m for _, m in MISTAKES])
def test_a_mistake_is_found_before_the_first_run(given, message, tmp_path):
    started = []
    first = {"use": lambda task: started.append(1), "label": "first"}
    given = {"problems": F9, **given}
    named = given.pop("optimizers", [])
    entries = [first, *(named if isinstance(named, list) else [named])]
    with pytest.raises(EvorefError, match=message):
        run(entries, **given, out=tmp_path)
    assert not started
    assert not store.is_folder(tmp_path)


def test_what_cannot_reach_a_worker_is_named():
    lock = threading.Lock()
    with pytest.raises(EvorefError, match=r"locked cannot be sent.*jobs=1"):
        run({"locked": lambda task: lock.locked()}, F9, jobs=2)


VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(["de", F9, "1/2"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["use", "label", "x"]), inner),
    max_leaves=4,
)


@hypothesis.settings(derandomize=True, deadline=None, max_examples=300, database=None)
@hypothesis.given(st.sampled_from(dataclasses.fields(settings.Study)), VALUES)
def test_any_value_of_any_key_gives_a_plan_or_a_clear_error(key, value):
    given = {"optimizers": "de", "problems": F9, "budget": 10, key.name: value}
    try:
        plan = Plan(settings.study(None, given))
    except EvorefError as error:
        message = str(error)
    else:
        message = plan.entries[0].label
    assert message
