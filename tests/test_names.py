import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evoref
from evoref import algorithms, catalogue, names


def test_values_have_types():
    text = " a/b ( n = 3, X=1e-3 , on=True, word=clip, x0=[1, -2.5], s='x, (y)', top=inf, ) "
    expected = {"n": 3, "x": 0.001, "on": True, "word": "clip", "x0": (1, -2.5), "s": "x, (y)"}
    assert names.parse(text) == ("a/b", expected | {"top": math.inf})


@pytest.mark.parametrize(
    "text",
    ["", "de(", "de)", "(f=1)", "de(0.5)", "de(f=)", "de(f=0,5)", "de(f=1 cr=1)", "de(f=1, f=2)"],
)
def test_broken_names_are_refused(text):
    with pytest.raises(evoref.EvorefError):
        names.parse(text)


def test_nothing_is_evaluated():
    with pytest.raises(evoref.EvorefError, match="Cannot read"):
        names.parse("de(f=print('hello'))")
    assert names.parse("de(f=1+1)").parameters == {"f": "1+1"}


scalars = (
    st.booleans()
    | st.integers(-(10**20), 10**20)
    | st.floats(allow_nan=False)
    | st.text("ab 1,=()[]'é.")
)
keys = st.from_regex(r"[a-z_][a-z0-9_]{0,5}", fullmatch=True)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.dictionaries(keys, scalars | st.lists(scalars, max_size=3).map(tuple), max_size=4))
def test_what_is_spelt_is_read_back(parameters):
    assert repr(names.parse(names.spell("base", parameters)).parameters) == repr(parameters)


bases = ["de", "pso", "abc", "cmaes", "ga", "classic/sphere", "classic", "ravber2025/f1", "x/", ""]
words = ["dim", "f", "population", "v_max", "x0", "limit", "elites", "noise", "lower", "rotate"]
pieces = ["0", "-1", "2", "1e400", "inf", "nan", "true", "[1]", "[]", "[a]", "R/0", "N", "'", "("]


@settings(derandomize=True, max_examples=600, deadline=None)
@given(
    st.sampled_from(bases),
    st.lists(st.tuples(st.sampled_from(words), st.sampled_from(pieces) | st.text(max_size=4))),
)
def test_any_name_gives_a_thing_that_reads_back_or_a_clear_error(base, pairs):
    text = f"{base}({', '.join(f'{key}={value}' for key, value in pairs[:2])})"
    for look_up in (algorithms.optimizer, catalogue.find):
        try:
            found = look_up(text)
        except evoref.EvorefError as error:
            assert str(error).rstrip().endswith((".", "?"))  # noqa: PT017
        else:
            assert look_up(found.name).name == found.name
