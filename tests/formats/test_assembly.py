"""Merging sources, and what is known of problems."""

import polars as pl
import pytest

import evoref
from evoref import EvorefError
from evoref.formats.labels import groups
from tests.formats.support import noted, study, values


def table(f, problem="p", **columns):
    return pl.DataFrame({"optimizer": "a", "problem": problem, "f": f, **columns})


def merged(*sources, **options):
    return evoref.load(list(sources), **options).runs.sort("run")["f"].to_list()


def test_other_seeds_are_other_runs_and_copies_count_once():
    first, second = table([1, 2], run=[1, 2], seed=[5, 6]), table([3, 2], run=[1, 2], seed=[7, 8])
    assert merged(first, second) == [1, 2, 3, 2]
    assert merged(first, second, first, second.drop("run"), first.drop("seed")) == [1, 2, 3, 2]
    assert merged(first, table([2, 9], run=[7, 8], seed=[6, 1])) == [1, 2, 9]


def test_two_values_for_one_run_are_named():
    first, second = table([1, 2], run=[1, 2]), table([1, 3], run=[1, 2])
    with pytest.raises(EvorefError, match=r"Run 2 of 'a' on 'p'.*2.0 in source 1.*3.0 in source 2"):
        merged(first, second)
    assert merged(first, second, renumber=True) == [1, 2, 3]
    with pytest.raises(EvorefError, match="seed 6"):
        merged(table([1, 2], seed=[5, 6]), table([3], seed=[6]))


def test_runs_without_numbers_are_new_unless_the_file_repeats_another():
    assert merged(table([1, 2]), table([1, 3])) == [1, 2, 1, 3]
    assert merged(table([1, 2]), table([1, 2, 3]), table([4, 5]), table([4, 5])) == [1, 2, 3, 4, 5]
    assert merged(table([0, 0, 0])) == [0, 0, 0]


def test_one_seed_for_all_runs_does_not_make_them_one():
    assert merged(table([1, 1], run=[0, 1], seed=42), table([2], run=[2], seed=42)) == [1, 1, 2]


def test_traces_follow_runs_that_get_new_numbers():
    first = study()
    second = evoref.Results(
        first.runs.with_columns(pl.col("seed") + 50), first.traces, first.problems
    )
    both = evoref.load([first, second])
    last = both.traces.group_by("optimizer", "problem", "run").last()
    joined = both.runs.drop_nulls("f").join(last, on=["optimizer", "problem", "run"])
    assert joined.height == 2 * first.runs["f"].count()
    assert joined["f"].equals(joined["f_right"])


def test_means_and_runs_do_not_mix():
    with pytest.raises(EvorefError, match="table of means"):
        merged(table([1, 2]), pl.DataFrame({"problem": ["p"], "b": [1.0]}))


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("ShiftedSphereD60", {}, ("ravber2025/f1", 60, 0)),
        ("ravber2025/F11", {}, ("ravber2025/f11", 2, 3)),
        ("bbob/f1(instance=1, dim=2)", {}, ("bbob/f1(dim=2, instance=1)", 2, 79.48)),
        ("F1(dim=2)", {"suite": "bbob"}, ("F1(dim=2)", None, None)),
        ("C01", {"suite": "cec2010"}, ("C01", None, None)),
        ("F11", {"suite": "ravber2025"}, ("ravber2025/f11", 2, 3)),
        ("3", {"suite": "cec2006"}, ("cec2006/g03", 10, pytest.approx(-1.0005, abs=1e-4))),
        *[(name, {}, (name, None, None)) for name in ("Sphere", "F1", "g06", "spring", "a/b(")],
    ],
)
def test_only_certain_names_get_an_optimum(name, options, expected):
    problems = evoref.load(table([1], name), **options).problems
    assert problems.select("problem", "dim", "f_star").row(0) == expected


def test_errors_stay_errors_until_they_meet_raw_values():
    errors = table([0.5], "ravber2025/f11").rename({"f": "Error"})
    alone = evoref.load(errors)
    assert (alone.runs["f"][0], alone.problems["f_star"][0]) == (0.5, 0)
    assert merged(errors, table([7], "ravber2025/f11")) == [3.5, 7]
    assert merged(table([0.5]), values="errors", f_star=10, maximize=True) == [9.5]
    with pytest.raises(EvorefError, match="--f-star"):
        merged(table([0.5]).rename({"f": "Error"}), table([7]))


def test_the_user_says_what_the_files_cannot():
    sources = [table([1], "p"), table([2], "BraninD2")]
    results = evoref.load(sources, maximize=["BraninD2"], f_star={"p": -1}, budget=1e4, draw=0)
    facts = results.problems.select("maximize", "f_star", "budget", "draw").rows()
    assert facts == [(False, -1, 10_000, 0), (True, None, 10_000, 0)]
    assert noted(results, "known as minimised")


def test_sources_must_agree_on_a_problem():
    with pytest.raises(EvorefError, match="budget is 10 in source 1 but 20 in source 2"):
        merged(table([1], budget=10), table([2], budget=20))


def test_a_column_that_groups_problems_is_no_tournament():
    results = evoref.load(table([1, 2], ["p", "q"], group=["unimodal", "multimodal"]))
    assert set(results.runs["group"]) == {""}


def test_groups_by_prefix():
    labels = [
        "CMA-ES-DEAP",
        "CMA-ES-Author-Python",
        "DE-Author-Java",
        "de-like-pymoo",
        "DE",
        "GA-x",
    ]
    assert list(groups(labels, "prefix").values()) == ["CMA-ES"] * 2 + ["DE"] * 3 + ["GA"]


@pytest.mark.parametrize(
    "options",
    [
        *({"runs": 0}, {"f_star": "low"}, {"f_star": {"q": 1}}, {"maximize": "q"}, {"draw": -1}),
        *(
            {"values": "both"},
            {"format": "doc"},
            {"columns": {"hue": "f"}},
            {"columns": {"f": "z"}},
        ),
    ],
    ids=str,
)
def test_wrong_options_are_refused(options):
    with pytest.raises(EvorefError):
        evoref.load(table([1]), **options)


def test_wrong_sources_are_refused(tmp_path, save):
    cases = [([], "empty"), (5, "int"), (tmp_path / "no", "no file"), (tmp_path, "no results")]
    for source, message in [*cases, (save("", "a.tar.gz"), "Unpack")]:
        with pytest.raises(EvorefError, match=message):
            evoref.load(source)


def test_a_folder_of_tables_takes_optimisers_from_file_names(save):
    save("problem,f\np,1\np,2\n", "all/DE.csv")
    folder = save("problem\tf\np\t3\n", "all/PSO.tsv").parent
    assert values(evoref.load(folder)) == {("DE", "p"): [1, 2], ("PSO", "p"): [3]}


def test_merging_keeps_every_setup_and_who_is_still_skipped():
    first, second = study(["a"]), study(["b"])
    first.manifest.update(versions={"numpy": "2"}, earlier_versions=[{"numpy": "1"}])
    first.manifest.update(skipped={"b": "absent", "c": "absent"})
    second.manifest.update(versions={"numpy": "3"}, earlier_versions=[{"numpy": "2"}])
    manifest = evoref.load([first, second]).manifest
    assert manifest["skipped"] == {"c": "absent"}
    setups = [manifest["versions"], *manifest["earlier_versions"]]
    assert sorted(setup["numpy"] for setup in setups) == ["1", "2", "3"]


def test_runs_of_two_revisions_are_not_pooled(tmp_path, monkeypatch):
    from evoref import algorithms

    for seed in (1, 2):
        monkeypatch.setattr(algorithms.algorithm("de"), "revision", seed)
        evoref.run("de", "ravber2025/f9", runs=2, budget=60, seed=seed, out=tmp_path / str(seed))
    with pytest.raises(evoref.EvorefError, match="other code"):
        evoref.load([tmp_path / "1", tmp_path / "2"], renumber=True)
