"""Workbooks, and what the names of sheets and files say of their tables."""

import pytest

import evoref
from evoref import EvorefError
from tests.formats.support import noted, values, workbook


def test_sheets_of_means_and_deviations_are_not_offered_as_runs(tmp_path):
    sheets = {name: [["Function", "DE"], ["F1", f]] for name, f in (("Mean", 1), ("Std", 2))}
    with pytest.raises(EvorefError, match="both hold"):
        evoref.load(workbook(tmp_path / "a.xlsx", **sheets), renumber=True)


def test_a_workbook_keeps_small_numbers_beside_text(tmp_path):
    rows = [["Table 1"], [], [None, "Function", "DE"], [None, "p", 1.234e-20], [None, None, "2,5"]]
    results = evoref.load(workbook(tmp_path / "a.XLSX", Notes=[["See the next sheet"]], Data=rows))
    assert values(results) == {("DE", "p"): [1.234e-20, 2.5]}
    assert noted(results, "'Notes'")


def test_a_sheet_for_each_problem(tmp_path):
    sheets = {name: [["Run", "DE"], [1, f], [2, 1.234]] for name, f in [("p", 1), ("q", 2)]}
    path = workbook(tmp_path / "a.xlsx", **sheets, Summary=[["Function", "DE"], ["p", 1], ["q", 2]])
    assert values(evoref.load(path)) == {("DE", "p"): [1, 1.234], ("DE", "q"): [2, 1.234]}
    assert values(evoref.load(path, sheet="Q")) == {("DE", "q"): [2, 1.234]}


def test_sheets_of_different_experiments_are_not_pooled(tmp_path):
    sheets = {name: [["Function", "DE"], ["p", len(name)], ["p", 2]] for name in ("10D", "tuned")}
    with pytest.raises(EvorefError, match=r"'10D' and sheet 'tuned' both hold.*--sheet"):
        evoref.load(workbook(tmp_path / "a.xlsx", **sheets))


BY_DIMENSION = {("DE", "F1(dim=10)"): [10], ("DE", "F1(dim=30)"): [30]}


@pytest.mark.parametrize("title", ["{}D", "D{}", "Dim = {}", "CEC 2017 ({}-D)", "{} dimensions"])
def test_a_sheet_for_each_dimension(tmp_path, title):
    for header, names in ((["Function", "DE"], ["F1"]), (["Function", "Run", "DE"], ["F1", 1])):
        sheets = {title.format(d): [header, [*names, d]] for d in (10, 30)}
        assert values(evoref.load(workbook(tmp_path / "a.xlsx", **sheets))) == BY_DIMENSION


@pytest.mark.parametrize("name", ["DE_{}D.csv", "D{}/DE.csv", "DE/{}D.csv"])
def test_a_file_or_folder_for_each_dimension(save, name):
    paths = [save(f"problem,f\nF1,{d}\n", name.format(d)) for d in (10, 30)]
    assert values(evoref.load(paths)) == BY_DIMENSION


def test_one_name_with_a_dimension_changes_no_problem(save):
    results = evoref.load(save("optimizer,problem,f\nDE,ravber2025/f11,3\n", "all_30D.csv"))
    assert results.problems.select("dim", "f_star").row(0) == (2, 3)


@pytest.mark.parametrize("names", [("PSO", "PSO-2D"), ("DE", "PSO-2D", "PSO-3D"), ("PSO", "DE-D2")])
def test_an_optimisers_own_name_may_look_like_a_dimension(tmp_path, names):
    sheets = {name: [["Run", "F1"], [1, f]] for f, name in enumerate(names)}
    results = evoref.load(workbook(tmp_path / "a.xlsx", **sheets))
    assert values(results) == {(name, "F1"): [f] for f, name in enumerate(names)}


def test_a_file_with_no_dimension_pools_no_others(save):
    names = {10: "DE/10D.csv", 30: "DE/30D.csv", 5: "PSO.csv"}
    paths = [save(f"problem,f\nF1,{f}\n", name) for f, name in names.items()]
    assert BY_DIMENSION.items() <= values(evoref.load(paths)).items()
