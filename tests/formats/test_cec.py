import pytest

import evoref
from evoref import EvorefError
from tests.formats.support import values

ROWS = [[f"{15 - row}.0e+000", f"{14 - row}.5"] for row in range(14)]  # they end at 2 and 1.5


def text(rows, separator=" "):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


FORMS = {
    "my_de_1_10.txt": text(ROWS),
    "my_de_1_10.dat": text(ROWS, "\t").replace(".", ","),
    "my_de_1_10.csv": text(ROWS, ","),
    "my_de_F1_D10.txt": text([["FES", "r1", "r2"]] + [[i + 1, *row] for i, row in enumerate(ROWS)]),
    "my_de_1_010.txt": text(
        [["title ", "Run 1", "Run 2"]] + [[f"Error at FEs = {i} ", *r] for i, r in enumerate(ROWS)],
        ", ",
    ),
    "my_de_01_10.txt": text(zip(*ROWS, strict=True)),
}


@pytest.mark.parametrize("name", FORMS)
def test_2017_entries_as_they_stray(save, name):
    save("[.ShellClassInfo]", "desktop.ini")
    results = evoref.load(save(FORMS[name], name).parent)
    assert values(results) == {("my_de", "F1(dim=10)"): [2, 1.5]}
    assert results.problems.select("f_star", "budget").row(0) == (0, 100_000)
    assert results.traces["evaluation"].to_list()[:5] == [1000, 2000, 3000, 5000, 10_000]


def test_the_dimension_may_come_first(save):
    for function in (1, 2, 10):
        folder = save(text(ROWS), f"a_100_{function}.txt").parent
    assert evoref.load(folder).problems["problem"].to_list() == [
        f"F{i}(dim=100)" for i in (1, 2, 10)
    ]


def test_the_last_row_of_2022_is_no_error(save):
    rows = [[20 - k, max(10 - k, 1e-8)] for k in range(16)] + [[200_000, 15_000]]
    results = evoref.load(save(text(rows), "a_3_10.txt"), suite="cec2022")
    assert results.runs.select("f", "evaluations").rows() == [(5, 200_000), (1e-8, 15_000)]
    assert results.problems["problem"].to_list() == ["cec2022/f3(dim=10)"]
    assert results.traces.filter(run=1)["evaluation"].gather([0, 5, -1]).to_list() == [
        200,
        2000,
        200_000,
    ]
    assert results.traces.filter(run=2)["evaluation"][-1] == 15_000


def test_2020_entries_need_their_violations(save):
    path = save(text([[k, -k] for k in range(10)]), "a_RC01_F-wbC.txt")
    with pytest.raises(EvorefError, match="_CV"):
        evoref.load(path)
    save(text([[9 - k, 0.5] for k in range(10)]), "a_RC01_CV-wbC.txt")
    runs = evoref.load(path.parent).runs
    assert runs.select("f", "violation", "feasible").rows() == [(9, 0, True), (-9, 0.5, False)]


def test_a_table_with_such_a_name_is_still_a_table(save):
    path = save("optimizer,problem,f\na,p,1\n", "results_12_10.csv")
    assert values(evoref.load(path)) == {("a", "p"): [1]}


def test_2020_entries_meet_on_one_problem_however_they_spell_it(save):
    for name in ("a_RC01_{}.txt", "b_RC1__{}.txt", "c1_{}.txt", "d2_RC1_{}-x.txt"):
        save(text(ROWS[4:]), name.format("F"))
        folder = save(text([[0, 0]] * 10), name.format("CV")).parent
    assert values(evoref.load(folder)) == {(o, "RC01"): [2, 1.5] for o in ("a", "b", "c", "d2")}


def test_2020_files_that_differ_in_their_suffix_do_not_hide_each_other(save):
    for suffix, rows in (("x", ROWS[4:]), ("y", ROWS[:10])):
        save(text(rows), f"a_RC01_F-{suffix}.txt")
        folder = save(text([[0, 0]] * 10), f"a_RC01_CV-{suffix}.txt").parent
    with pytest.raises(EvorefError, match="two values"):
        evoref.load(folder)
