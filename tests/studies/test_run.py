"""`evoref.run`: its arguments, study files, seeds and what it returns."""

import dataclasses
import pickle
import random
import subprocess
import sys
from functools import partial

import hypothesis
import numpy as np
import polars as pl
import pytest
from hypothesis import strategies as st

import evoref
from evoref import EvorefError, Problem
from evoref.core.play import play, run_seed
from evoref.frameworks import NotReady
from evoref.results import schema, store
from evoref.studies import builtin, optimizers, settings
from evoref.studies.plan import Plan
from tests.studies.helpers import SEARCH, assert_same, search

F9 = "ravber2025/f9"
run = partial(evoref.run, runs=2, budget=60, jobs=1)


def sphere(x):
    return float(x @ x)


def test_the_tables_hold_what_the_referee_recorded():
    results = run(["pso", search], ["cec2006/g06", F9], budget=400, seed=5)
    assert results.runs.schema == schema.RUNS
    assert results.traces.schema == schema.TRACES
    assert results.problems.schema == schema.PROBLEMS
    assert results.runs["optimizer"].to_list() == ["pso"] * 4 + ["search"] * 4
    for row in results.runs.iter_rows(named=True):
        optimizer = search if row["optimizer"] == "search" else optimizers.resolve("pso")
        seed = run_seed(5, row["problem"], row["run"])
        outcome = play(optimizer, evoref.problem(row["problem"]), 400, seed)
        assert (row["seed"], row["f"], row["x"]) == (seed, outcome.f, list(outcome.x))
        assert (row["evaluations"], row["feasible"]) == (400, outcome.violation == 0)
        assert row["violated"] == (None if row["problem"] == F9 else outcome.trace[-1, 3])
        trace = results.traces.filter(**{key: row[key] for key in schema.RUN_KEY})
        trace = trace.drop(schema.RUN_KEY)
        assert np.array_equal(trace[:, : outcome.trace.shape[1]].to_numpy(), outcome.trace)


def test_a_run_without_a_result_is_kept(tmp_path):
    void = Problem("void", lambda x: np.nan, [0], [1])
    for out in (None, tmp_path):
        results = run({"idle": lambda task: None, "busy": search}, [void, F9], out=out)
        assert results.runs["f"].is_null().to_list() == [True] * 6 + [False] * 2
        assert results.runs["x"].is_null().to_list() == [True] * 6 + [False] * 2
        assert results.runs["feasible"].sum() == 2
        assert results.traces.select("optimizer", "problem").unique().rows() == [("busy", F9)]
        assert results.problems["typical"][0] is None
    assert run(lambda task: None, F9).traces.is_empty()


def test_without_out_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = run("de", F9)
    assert_same(pickle.loads(pickle.dumps(results)), results)
    assert results.manifest["optimizers"]["de"]["parameters"]["f"] == 0.5
    assert not list(tmp_path.iterdir())


def test_workers_give_the_same_bits_for_every_kind_of_callable():
    from numba import njit

    scale = 0.5

    class Walker:
        def __call__(self, task):
            while True:
                task(task.lower + scale * np.random.rand(task.dim) * random.random())

    def stepping(task, size):
        matrix = task.rng.normal(size=(300, 300))
        task(np.tanh((matrix @ matrix)[0, : task.dim] * size))

    entries = ["de", "cmaes", Walker(), partial(stepping, size=0.1), lambda task: search(task)]
    problems = [
        F9,
        Problem("closure", lambda x: scale * x.sum(), [0, 0], [1, 1], noise=0.1),
        Problem("compiled", njit(sphere), [-1, -1], [1, 1]),
    ]
    here = run(entries, problems, seed=0)
    assert here.runs["optimizer"].unique(maintain_order=True).to_list() == [
        *("de", "cmaes", "Walker", "stepping(size=0.1)", "lambda")
    ]
    assert set(here.runs["status"]) == {"ok"}
    assert_same(here, run(entries, problems, seed=0, jobs=2))


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "tools.py").write_text("STEP = 1.0\ndef point(task): return task.lower + STEP\n")
    (tmp_path / "script.py").write_text(
        "import evoref, tools\n"
        "tools.STEP = 0.25\n"
        "print('started')\n"
        "line = evoref.Problem('line', lambda x: x[0], [0], [1])\n"
        "mine = lambda task: (print('noise'), task(tools.point(task)))\n"
        "print(evoref.run(mine, line, runs=2, budget=5, jobs=2).runs['f'].to_list())\n"
    )
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, timeout=600
    )
    assert done.stdout == "started\n[0.25, 0.25]\n", done.stderr


def test_seed_zero_repeats_and_other_seeds_differ():
    first = run(["de", search], F9, seed=0)
    assert_same(first, run(["de", search], F9, seed=0))
    assert not set(first.runs["f"]) & set(run(["de", search], F9, seed=1).runs["f"])


def test_reseeding_reaches_no_other_run_and_not_the_caller():
    def reseeder(task):
        np.random.seed(1)
        random.seed(1)

    def global_user(task):
        task(np.random.rand(task.dim) + random.random())

    np.random.seed(77)
    random.seed(77)
    a = run([reseeder, global_user], [F9, "ravber2025/f10"])
    drawn = np.random.rand(), random.random()
    assert drawn == (np.random.RandomState(77).rand(), random.Random(77).random())
    b = run([global_user, reseeder], ["ravber2025/f10", F9])
    assert a.runs["f"].drop_nulls().n_unique() == 4
    assert (
        a.runs.drop("seconds")
        .sort(schema.RUN_KEY)
        .equals(b.runs.drop("seconds").sort(schema.RUN_KEY))
    )


def test_budget_per_dim_stop_at_and_outside():
    results = run("de", [F9, "ravber2025/f12"], budget=None, budget_per_dim=50)
    assert results.runs["evaluations"].to_list() == [100, 100, 150, 150]
    assert results.problems["budget"].to_list() == [100, 150]
    stopped = run("de", F9, budget=10**6, stop_at=1e-3).runs
    assert stopped["evaluations"].max() < 10**5
    assert (stopped["f"] - evoref.problem(F9).f_star).max() <= 1e-3
    line = Problem("line", lambda x: x[0], [0], [1])
    assert run(lambda task: task([-2.0]), line).runs["f"][0] is None
    assert run(lambda task: task([-2.0]), line, outside="accept").runs["f"][0] == -2


def test_the_typical_value_is_the_median_of_a_small_sample(tmp_path):
    calls = []

    def tiny(x):
        calls.append(x)
        return 1e-18 * x[0]

    problems = [
        Problem("tiny", tiny, [0], [1], f_star=0),
        Problem("half", lambda x: 10 * x[0], [0], [1], inequalities=lambda x: [0.5 - x[0]]),
        Problem("never", lambda x: 10 * x[0], [0], [1], inequalities=lambda x: [1], maximize=True),
    ]
    table = run(lambda task: None, problems, budget=1000, out=tmp_path).problems
    u = problems[0].sample(101)[:, 0]
    assert len(calls) == 101
    assert table["typical"].to_list() == pytest.approx(
        [1e-18 * np.median(u), 10 * np.median(u[u >= 0.5]), 10 * np.median(u)], rel=0.01, abs=0
    )
    assert table["draw"].to_list() == pytest.approx(
        [1e-26 * np.median(u), 1e-8, 1e-8], rel=1e-12, abs=0
    )
    assert table["f_star_status"].to_list() == ["declared", None, None]
    assert run(lambda task: None, problems, budget=1000, runs=3, out=tmp_path).problems.equals(
        table
    )
    assert len(calls) == 101
    run(lambda task: None, problems[0], budget=7)
    assert len(calls) == 108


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
    import threading

    lock = threading.Lock()
    with pytest.raises(EvorefError, match=r"locked cannot be sent.*jobs=1"):
        run({"locked": lambda task: lock.locked()}, F9, jobs=2)


STUDY = """title = "Mine"
protocol = "cec2006"
runs = 2
budget_per_dim = 20
out = "kept"
problems = ["ravber2025/f9", "code (new)/mine.py:line"]
optimizers = [
    "de",
    { use = "code (new)/mine.py:at(F=0.25)", label = "../<b>[red]\\n", group = "G" },
]
"""
MINE = f"""import evoref
{SEARCH}
def at(task, F=0.5): task([F] * task.dim)
line = evoref.Problem("line", lambda x: x[0], [0], [1])
"""


@pytest.fixture
def study_file(tmp_path):
    (tmp_path / "code (new)").mkdir()
    (tmp_path / "code (new)" / "mine.py").write_text(MINE)
    (tmp_path / "s.toml").write_bytes(STUDY.replace("\n", "\r\n").encode("utf-8-sig"))
    return tmp_path / "s.toml"


def test_a_study_file_with_a_bom_crlf_and_a_hostile_label(study_file):
    results = evoref.run(study_file, jobs=1)
    mine = results.runs.filter(group="G", problem="line")
    assert mine.select("optimizer", "f").rows() == [("../<b>[red]\n", 0.25)] * 2
    study = store.read(study_file.parent / "kept").manifest["study"]
    assert (study["name"], study["title"], study["protocol"]) == ("s", "Mine", "cec2006")
    names = {path.name for path in study_file.parent.rglob("*")}
    assert not any("red" in name or name == "__pycache__" for name in names)


def test_arguments_override_a_study_and_add_optimisers(study_file):
    results = run([search, "de"], F9, study=str(study_file), runs=1, budget=33)
    assert results.runs.select("problem", "evaluations").row(0) == (F9, 33)
    assert results.runs["optimizer"].to_list() == ["de", "../<b>[red]\n", "search"]
    chosen = run("references", only=["gwo", "ga"], runs=1).runs
    assert chosen["optimizer"].value_counts(sort=True)["count"].to_list() == [12, 12]
    assert set(run("ravber2025", F9, only="GWO", runs=1).runs["group"]) == {"GWO"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"budjet = 5", "Did you mean budget"),
        (b"optimisers = ['de']", "Did you mean optimizers"),
        (b"runs = 'many'", "runs must be a whole number"),
        (b"problems = [de]", "not valid TOML"),
        ("runs\u00a0= 5".encode(), "no-break space"),
        ("runs = 5\r\nproblems = [“de”]".encode(), "left double quotation mark"),
        (b"budget = 15,000", "Write numbers as"),
        (b'out = "C:\\Users"', "backslashes"),
        (b"Runs = 0", "runs must be a whole number"),
        (b"budget-per-dim = 1\nbudget_per_dim = 2", "set twice"),
        (b"skip_unready = 'yes'", "true or false"),
        (b"[[optimizers]]\nlabel = 'a'", "needs a key such as use"),
        ("runs = 5".encode("utf-16"), "not UTF-8"),
        (b"runs = " + b"[" * 5000, "not valid TOML"),
        (b"", "no optimisers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_study_file_is_explained(content, message, tmp_path):
    (tmp_path / "s.toml").write_bytes(content)
    with pytest.raises(EvorefError, match=message):
        evoref.run(tmp_path / "s.toml")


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


@pytest.mark.parametrize("name", builtin.files())
def test_every_built_in_study_is_well_formed(name):
    assert settings.study(name, {}).title == builtin.titles()[name] != ""


def test_skip_unready_names_what_it_leaves_out(tmp_path, capsys):
    entries = 'optimizers = ["de", { use = "pymoo@0.0.1/de", label = "Old" }]\n'
    (tmp_path / "s.toml").write_text(entries)
    with pytest.raises(NotReady):
        run(tmp_path / "s.toml", F9)
    (tmp_path / "s.toml").write_text(entries + "skip_unready = true")
    assert set(run(tmp_path / "s.toml", F9, out=tmp_path).runs["optimizer"]) == {"de"}
    assert "Left out Old" in capsys.readouterr().err
    assert list(store.read(tmp_path).manifest["skipped"]) == ["Old"]


def test_a_file_that_starts_a_study_on_import_is_refused(tmp_path):
    (tmp_path / "loop.py").write_text(
        f"import evoref\n{SEARCH}\nevoref.run(search, '{F9}', budget=5)"
    )
    with pytest.raises(EvorefError, match="__main__"):
        run(f"{tmp_path}/loop.py:search", F9)


def test_files_of_one_name_in_two_folders_stay_apart(tmp_path):
    for name, value in (("a", 0.25), ("b", 0.75)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "tools.py").write_text(f"X = {value}")
        (tmp_path / name / "mine.py").write_text(
            "import tools\ndef at(task): task([tools.X])\ndef late(task): import tools"
        )
    line = Problem("line", lambda x: x[0], [0], [1])
    for jobs in (1, 2):
        results = run({n: f"{tmp_path}/{n}/mine.py:at" for n in "ab"}, line, runs=1, jobs=jobs)
        assert results.runs["f"].to_list() == [0.25, 0.75]
    with pytest.raises(EvorefError, match="both the module tools"):
        run({n: f"{tmp_path}/{n}/mine.py:late" for n in "ab"}, line)


def test_a_package_without_an_init_file_is_found_and_read_again(tmp_path):
    for file in ("old/parts.py", "old/mine.py", "new/parts/deep/x.py", "new/polars/data.txt"):
        (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / file).write_text(SEARCH)
    (tmp_path / "new/mine.py").write_text(
        "def at(task):\n from parts.deep.x import X\n from polars import col\n task([X, X])"
    )
    run(f"{tmp_path}/old/mine.py:search", F9)
    for x, jobs in ((0.25, 1), (0.75, 1), (0.55, 2)):
        (tmp_path / "new/parts/deep/x.py").write_text(f"X = {x}")
        assert run(f"{tmp_path}/new/mine.py:at", F9, runs=1, jobs=jobs).runs["x"][0][0] == x


def test_a_brief_study_starts_no_thread_and_builds_no_table(monkeypatch):
    run(["de", "pso"], F9)
    with monkeypatch.context() as patch:
        for name in ("threading.Thread", "subprocess.Popen", "polars.Series"):
            patch.setattr(name, None)
        results = run(["de", "pso"], F9, jobs=None)
    assert isinstance(results.runs, pl.DataFrame)
