"""Columns of raw constraint values: an infeasible run never passes as feasible."""

import polars as pl
import pytest

import evoref
from evoref import EvorefError
from tests.formats.support import noted, values


def table(headings, *cells):
    rows = (f"DE,p,{run},{run},{text}\n" for run, text in enumerate(cells, 1))
    return f"optimizer,problem,run,f,{headings}\n{''.join(rows)}"


def violations(results):
    assert results.runs["feasible"].equals(results.runs["violation"].eq_missing(0))
    return results.runs["violation"].to_list()


PLAIN = {
    "g1,g2": ("0.5,2", "-1,0"),
    "G_0,g2(x)": ("2.5,-7", "-1,0"),
    "g01,g02": ("0.5,2", "-1,0"),
    "g1,h1": ("0.5,-2", "-1,1e-4"),
    "g,eq1": ('"[0.5, -3, 2]",0', "[-1 -2 0],0"),
    "cv1,cv2": ("0.5,2", "0,0"),
    "maxcv": ("2.5", "0"),
    "constr_violation": ("2.5", "0"),
}
REFUSED = {
    table("constraint_1", "0.5", "-1"): "'constraint_1'.*--constraints le.*--constraints ge",
    table("c1,c2", "0.5,1", "-1,-1"): "'c1' and 'c2'",
    table("ineq", "0.5", "-1"): "'ineq'",
    table("H", "0.6", "0"): "--constraints none",
    table("c1,c2", "-1,-1", "-1,-1"): "'c1' and 'c2'",
    table("g1 >= 0", "0.5", "-1"): "--constraints ge",
    table("g1,g2", "0.5,1", "2,0"): "no run is feasible",
    table("g1,g2", "0.5,", "-1,-1"): "line 2, column 'g2'.*missing",
    table("constraints_met", "no", "yes"): "feasible=constraints_met",
    table("penalty", "100", "0"): "violation=penalty",
    "Algorithm,Score,g01,g02\nDE,1,-15,-0.8\n": "--across problems",
    "Algorithm,Weight,g1,g2\nDE,1.7,-1,0.5\n": "'g1' and 'g2' hold constraints",
    "Algorithm,Best,g1,g2\nDE,1.7,-1,0.5\n": "'g1' and 'g2' hold constraints",
    "Function,DE_f,DE_g1,PSO_f,PSO_g1\np,1,0,2,0.5\n": "'DE_g1' and 'PSO_g1' hold constraints",
}


@pytest.mark.parametrize("headings", PLAIN)
def test_plain_columns_give_the_violation(read, headings):
    results = read(table(headings, *PLAIN[headings]))
    assert violations(results) == [2.5, 0]
    assert noted(results, "the violation is computed")


@pytest.mark.parametrize(("text", "message"), REFUSED.items(), ids=range(len(REFUSED)))
def test_unclear_columns_are_refused(read, text, message):
    with pytest.raises(EvorefError, match=message):
        read(text)


@pytest.mark.parametrize(("stated", "expected"), [("le", [2, 0]), ("ge", [0, 3]), ("none", [0, 0])])
@pytest.mark.parametrize("heading", ["constraint_1", "g1"])
def test_the_user_says_when_a_constraint_holds(read, heading, stated, expected):
    assert violations(read(table(heading, "2", "-3"), constraints=stated)) == expected


def test_the_violation_is_the_referees(tmp_path):
    problem = evoref.problem("cec2006/g05")
    points = [problem.lower, problem.upper, (problem.lower + problem.upper) / 2]
    found = [problem.evaluate(x) for x in points]
    columns = {name: [getattr(one, name).tolist() for one in found] for name in ("g", "h")}
    frame = pl.DataFrame({"optimizer": "a", "problem": "p", "f": [1, 2, 3], **columns})
    expected = [one.violation for one in found]
    assert violations(evoref.load(frame, constraints="le")) == pytest.approx(expected)


def test_a_problem_may_have_fewer_constraints_and_a_run_no_values(read):
    text = "problem,f,g1,g2\np,1,1,2\np,2,NaN,0\np,,,\nq,1,-1,-\nq,2,4,-\nfree,1,,\n"
    assert violations(read(text)) == [3, None, None, 0, 4, 0]


def test_a_log_keeps_its_best_feasible_row(read):
    text = "optimizer,problem,run,evaluations,f,g1\nDE,p,1,1,5,-1\nDE,p,1,10,1,0.5\n"
    assert read(text).runs.select("f", "feasible").rows() == [(5, True)]


def test_a_stated_violation_wins_and_a_count_marks_infeasible_runs(read):
    assert violations(read(table("g1,CV", "1e-9,0", "3,0.5"))) == [0, 0.5]
    assert violations(read(table("violated", "2", "0"))) == [1, 0]


LOOKALIKES = {
    "PSO": table("w,c1,c2", "0.7,1.5,2", "0.7,1.5,2"),
    "PSO drawn anew": table("w,c1,c2", "0.7,1.5,2", "0.6,1.2,2.1"),
    "social only": table("c1,c2,c3", "0,2,1", "0,2,1"),
    "only for PSO": table("c1,c2", "n/a,-", "n/a,-") + "PSO,p,1,1,2,2\nPSO,p,2,1,2,2\n",
    "by dimension": table("dim,c1,c2", *["10,1,2"] * 2, *["30,3,2"] * 2),
    "means": "Algorithm,Function,c1,c2,Mean\nPSO,F1,2,2,1\nPSO,F2,2,2,3\n",
    "penalty": table("constraint_handling,penalty", "deb,1e6", "deb,1e6"),
    "generations and memory": table("G,H", "900,6", "1000,6"),
    "gravity": table("G0,alpha", "100,20", "100,20"),
    "welded beam": table("h,l,t,b", "0.2,3.4,9,0.2", "0.3,3.5,9,0.3"),
    "cantilever": table("b1,b2,h1,h2", "3,2.8,60,55", "3.1,2.9,61,56"),
}


@pytest.mark.parametrize("name", LOOKALIKES)
def test_settings_and_variables_are_no_constraints(read, name):
    assert set(violations(read(LOOKALIKES[name]))) == {0}


@pytest.mark.parametrize("headings", ["c1,c2", "G0,G1"])
def test_a_constraint_that_never_changes_is_no_setting(read, headings):
    assert violations(read(table(headings, "2,-1", "2,-3"), constraints="le")) == [2, 2]


def test_constraints_are_read_beside_settings_and_variables(read):
    text = table("c1,c2,h,b,G,g1", "2,2,0.2,0.3,500,0.5", "2,2,0.3,0.3,500,-1")
    assert violations(read(text)) == [0.5, 0]


@pytest.mark.parametrize("names", ["g01,g02", "g1,g2", "g01,spring", "g09,g10", "g24,spring"])
def test_problems_named_like_constraints_stay_problems(read, names):
    first, second = names.split(",")
    results = read(f"Algorithm,Run,{names}\nDE,1,-15,0.5\n")
    assert values(results) == {("DE", first): [-15], ("DE", second): [0.5]}
