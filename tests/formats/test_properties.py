"""Whatever a file holds, a reader gives sound tables or a clear error."""

import os
from contextlib import suppress

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import evoref
from evoref import EvorefError
from evoref.formats import companion, files, numbers
from evoref.formats.registry import formats
from evoref.results import schema
from tests.formats.support import export, sample, study

SCALE = int(os.environ.get("EVOREF_FUZZ", 1))  # for a longer search


def seeded(examples):
    return settings(
        max_examples=examples * SCALE,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


WORDS = "optimizer problem run f seed dim violation feasible evaluations Mean Std Error x group DE"
WORDS += ' F1 1 2 3 0 -1 1.5 1,234 1e999 nan true 99999999999999999999 " # ± ravber2025/f1 budget'
words = st.sampled_from([*WORDS.split(), "", "", " ", "\0", "null", "[]", "\n", "%", "-"])


def assert_sound_or_refused(source):
    with suppress(EvorefError):
        results = evoref.load(source)
        runs = results.runs
        assert (runs.schema, results.traces.schema) == (schema.RUNS, schema.TRACES)
        assert runs.height == runs.n_unique(schema.RUN_KEY) > 0
        assert (
            not runs.select(*schema.RUN_KEY, "group", "status", "feasible")
            .null_count()
            .sum_horizontal()[0]
        )
        assert runs["run"].min() >= 1
        assert runs["f"].is_finite().all()
        assert runs["f"].is_null().equals(runs["violation"].is_null())
        assert sorted(results.problems["problem"]) == sorted(set(runs["problem"]))


@seeded(100)
@given(data=st.data(), width=st.integers(1, 5), separator=st.sampled_from(",;\t"))
def test_any_grid_of_words(save, data, width, separator):
    start = data.draw(
        st.sampled_from([([], []), (["problem"], ["p"]), (["optimizer", "f"], ["a", "1"])])
    )
    rows = data.draw(st.lists(st.lists(words, min_size=width, max_size=width), max_size=5))
    lines = [separator.join(start[number > 0] + row) for number, row in enumerate(rows)]
    assert_sound_or_refused(save("\n".join(lines)))


@pytest.mark.parametrize("name", formats())
def test_any_damage_to_a_good_source(name, tmp_path):
    source = sample(name, tmp_path)
    evoref.load(source)
    paths = [path for path in files.under(tmp_path) if path.name != companion.NAMES]

    @seeded(20)
    @given(
        st.sampled_from(paths),
        st.randoms(use_true_random=True),
        words,
        st.sampled_from([0, 1, 5, 10**6]),
    )
    def check(path, random, insert, removed):
        good = path.read_bytes()
        at = random.randrange(len(good))
        path.write_bytes(good[:at] + insert.encode() + good[at + removed :])
        try:
            assert_sound_or_refused(source)
        finally:
            path.write_bytes(good)

    check()


@seeded(60)
@given(
    st.lists(st.floats(allow_nan=False), min_size=1, max_size=5),
    st.sampled_from(["point", "comma"]),
    st.booleans(),
)
def test_a_number_is_read_exactly_or_refused(floats, mark, stated):
    texts = [repr(x).replace(".", "," if mark == "comma" else ".") for x in floats]
    cells = pl.DataFrame({"text": texts, "file": "a"})
    with suppress(*[] if stated else [EvorefError]):
        assert numbers.parse(cells, mark if stated else None).to_list() == floats


@seeded(5)
@given(labels=st.lists(st.text(min_size=1, max_size=6), min_size=1, max_size=8, unique=True))
@pytest.mark.parametrize("name", ["csv", "xlsx", "ears"])
def test_any_label_survives_an_export(name, labels, tmp_path_factory):
    path = export(study(labels), tmp_path_factory.mktemp("labels"), name)
    assert evoref.load(path).runs["optimizer"].unique(maintain_order=True).to_list() == labels
