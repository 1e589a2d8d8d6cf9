"""Tables as people save them: the clean file's result, or a message that names the cause."""

import zipfile

import polars as pl
import pytest

import evoref
from evoref import EvorefError, limits
from tests.formats.support import noted, values

HEAD = "optimizer,problem,run,f\n"
LONG = f"{HEAD}DE,p,1,-1.5\nDE,p,2,1234.5\nPSO,p,1,2e-9\nPSO,p,2,4\n"
WIDE = "Function,DE,PSO\np,-1.5,2e-9\np,1234.5,4\n"
CLEAN = {("DE", "p"): [-1.5, 1234.5], ("PSO", "p"): [2e-9, 4]}
MEANS = {("DE", "F1"): [1.5], ("PSO", "F1"): [2.5], ("DE", "F2"): [3.5], ("PSO", "F2"): [4.5]}

SAME = {
    "plain": LONG,
    "mark and CRLF": "\ufeff" + LONG.replace("\n", "\r\n"),
    "CR": LONG.replace("\n", "\r"),
    "tabs": LONG.replace(",", "\t"),
    "spaces": LONG.replace(",", "  "),
    "decimal commas": LONG.replace(",", ";").replace(".", ","),
    "thousands points": LONG.replace(",", ";").replace("-1.5", "-1,5").replace("1234.5", "1.234,5"),
    "thousands commas": LONG.replace("1234.5", '"1,234.5"'),
    "typography": LONG.replace("-1.5", "−１.5").replace("1234.5", "1\u00a0234.5"),
    "quotes after spaces": LONG.replace(",p,", ', "p", '),
    "line for Excel": "sep=;\n" + LONG.replace(",", ";"),
    "title": "Results, final\nRuns,2\n\n" + LONG + ",,,\n\n",
    "Markdown": "```\n|Function|DE|PSO|\n|---|---|---|\n|p|-1.5|2e-9|\n|p|1234.5|4|\n```\n",
    "headings": LONG.replace(HEAD, "Algorithm ,FUNCTION,Trial,Best fitness\n"),
    "joined files": LONG.replace("PSO,p,1", HEAD + "PSO,p,1"),
    "total": LONG + "Total,,,1237\n",
    "a mean among runs": LONG + "PSO,p,Mean,2\n",
    "one odd spelling": LONG.replace("DE,p,2", "de,P.,2.0"),
    "no run": "Algorithm,Function,Fitness\nDE,p,-1.5\nPSO,p,2e-9\nDE,p,1234.5\nPSO,p,4\n",
    "pandas index": f",{HEAD}0,DE,p,0,-1.5\n1,DE,p,1,1234.5\n2,PSO,p,0,2e-9\n3,PSO,p,1,4\n",
    "a remark in the heading": LONG.replace(",f\n", ",Cost (lower is better)\n"),
    "wide": WIDE,
    "wide with index": "Unnamed: 0,Problem,Run,DE,PSO\n0,p,1,-1.5,2e-9\n1,p,2,1234.5,4\n",
    "wide with statistics": "Function,DE,PSO,Best\np,-1.5,2e-9,-1.5\np,1234.5,4,4\nMean,6,2,1\n",
    "a column a run": "Algorithm,Function,Run 1,Run 2,Mean\nDE,p,-1.5,1234.5,6\nPSO,p,2e-9,4,2\n",
    "with times": "Function,DE_f,DE_time,PSO_f,PSO_time\np,-1.5,9,2e-9,9\np,1234.5,8,4,8\n",
    "powers of ten": LONG.replace("2e-9", "2×10⁻⁹").replace("1234.5", "1.2345 × 10³"),
    "a counter": "Function,Fold,Alg,f\np,1,DE,-1.5\np,2,DE,1234.5\np,1,PSO,2e-9\np,2,PSO,4\n",
    "joined frames": ",Alg,Function,f\n0,DE,p,-1.5\n0,PSO,p,2e-9\n7,DE,p,1234.5\n7,PSO,p,4\n",
    "a column a problem": "Algorithm,Run,p\nDE,1,-1.5\nDE,2,1234.5\nPSO,1,2e-9\nPSO,2,4\n",
}
SUMMARIES = {
    "no corner": ",DE,PSO\nF1,1.5,2.5\nF2,3.5,4.5\n",
    "names last": "PSO,DE,\n2.5,1.5,F1\n4.5,3.5,F2\n",
    "F": "F,DE,PSO\nF1,1.5,2.5\nF2,3.5,4.5\nAverage rank,1,2\n",
    "turned": ",F1,F2\nDE,1.5,3.5\nPSO,2.5,4.5\n",
    "spread": "Function,DE,PSO\nF1,1.5 ± 1,2.5±1\nF2,3.5 ± 1,4.5 +/- 1\n",
    "brackets": "Function,DE,PSO\nF1,1.5 (1e-3) +,2.5(1)\nF2,3.5 (1) =,4.5 (1)\n",
    "rows": "Function,,DE,PSO\nF1,Best,0,0\n,Mean,1.5,2.5\nF2,Best,0,0\n,Mean,3.5,4.5\n",
    "two headers": "Function,DE,,PSO,\n,Mean,Std,Mean,Std\nF1,1.5,1,2.5,1\nF2,3.5,1,4.5,1\n",
    "signs": "Function,DE,PSO\nF1,1.5,2.5+\nF2,3.5,4.5 (≈)\n+/=/-,,1/1/0\n",
    "minus signs": "Function,DE,PSO\nF1,1.5,2.5-\nF2,3.5,4.5=\n",
    "footers": "Function,DE,PSO\nF1,1.5,2.5\nF2,3.5,4.5\nFriedman mean rank,1,2\nWins,2,0\n",
    "settings": "Problem,N,M,D,Optimal,DE,PSO,p\nF1,50,1,9,0,1.5,2.5,.1\nF2,50,1,9,0,3.5,4.5,.2\n",
    "suffixes": "Function,DE_mean,DE_std,PSO (best),PSO (mean)\nF1,1.5,1,0,2.5\nF2,3.5,1,0,4.5\n",
    "prefixes": "Function,Mean DE,Std DE,PSO,Std PSO\nF1,1.5,1,2.5,1\nF2,3.5,1,4.5,1\n",
    "rows with times": "F,,DE,PSO\n"
    "F1,Ave,1.5,2.5\nF1,Std,1,1\nF1,Time,9,9\nF2,Ave,3.5,4.5\nF2,Std,1,1\nF2,Time,9,9\n",
    "pandas pivot": ",fitness,\nalgorithm,DE,PSO\nfunction,,\nF1,1.5,2.5\nF2,3.5,4.5\n",
    "pandas pivot of two": ",mean,mean,std,std\nalgorithm,DE,PSO,DE,PSO\nfunction,,,,\n"
    "F1,1.5,2.5,1,1\nF2,3.5,4.5,1,1\n",
    "pandas agg": ",,f,f\n,,mean,std\nalgorithm,function,,\n"
    "DE,F1,1.5,1\nDE,F2,3.5,1\nPSO,F1,2.5,1\nPSO,F2,4.5,1\n",
    "long": "Algorithm,Function,Best,Mean\nDE,F1,0,1.5\nPSO,F1,0,2.5\nDE,F2,0,3.5\nPSO,F2,0,4.5\n",
}
REFUSED = {
    "": "is empty",
    HEAD: "no rows",
    "DE,p,1,1.5\nDE,p,2,2.5\n": "no header",
    LONG.replace(
        "1234.5", '"1,234"'
    ): "line 3, column 'f': '1,234' may be 1234 or 1.234.*--decimal",
    "problem;DE\np;1,5\np;1.234\n": "line 3.*'1.234' may be",
    LONG.replace("1234.5", "1234,5"): "line 3.*past the last heading",
    LONG.replace("1234.5", "about 12"): "line 3, column 'f': 'about 12' is not a number",
    LONG.replace("DE,p,2", '"DE,p,2'): "line 3.*quote",
    LONG.replace("DE,p,2", ",p,2"): "line 3.*optimizer is missing",
    LONG.replace("p,2", "p,2.5"): "line 3.*whole number",
    LONG.replace("DE,p,2", "DE,p,1"): "Run 1 of 'DE' on 'p' has two values.*line 2.*line 3",
    WIDE.replace("-1.5", "1.5-"): "line 2, column 'DE': '1.5-' is not a number",
    WIDE.replace("PSO", "DE"): "two columns named 'DE'",
    "optimizer,problem,F,Fitness\nDE,p,0.5,2\n": "--column",
    "Function,fmin,DE,PSO\np,0,1,2\n": "--across optimizers",
    "Variant,problem,f\na,p,1\nb,p,2\n": "optimizer=Variant",
    "optimizer,problem,f\nDE,p,1\nde,p,2\n": "one optimizer or two",
    "optimizer,problem,run,f,FEs\na,p,1,1,100\na,p,1,2,101\n": "two values",
    "problem,DE,PSO,CV\np,1,2,0.5\n": "several results",
    "problem,DE_f,DE_cv,PSO_f,PSO_cv\np,1,0,2,0.5\n": "violations beside the results of 'DE'",
    "optimizer,problem,pop,f\na,p,10,1\na,p,10,2\na,p,50,3\na,p,50,4\n": "'pop' splits",
    "optimizer,problem,metric,value\na,p,f,1\na,p,time,2\nb,p,f,3\nb,p,time,4\n": "'metric' splits",
    "problem,n,DE,PSO\np,10,1,2\np,30,3,4\nq,10,1,2\nq,30,3,4\n": "'n' splits",
    "D=10\nFunction,DE,PSO\nF1,1,2\nD=30\nF1,10,20\n": "line 4: under this title",
    "algorithm,DE,DE,GA,GA\nfunction,p,q,p,q\nrun,,,,\n1,1,2,3,4\n": "several rows of names",
    "Algorithm,Function,10,30,50\nDE,F1,1,2,3\n": "--across runs",
    "No.,DE,PSO\n1,5,6\n2,7,8\n": "'No.' may number problems or runs.*problem=No.",
    "S. No,DE,PSO\n1,5,6\n3,7,8\n4,9,1\n": "may number problems",
    "#,DE,PSO\n1,5,6\n2,7,8\n": "may number problems",
    "Case,DE,PSO\n1,5,6\n2,7,8\n3,9,1\n": "may number problems",
    "Algorithm,No.,f\nDE,1,5\nDE,2,7\nPSO,1,6\nPSO,2,8\n": "may number problems",
    LONG.encode("utf-16"): "--encoding",
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_saved_another_way_gives_the_same_runs(read, form):
    results = read(SAME[form])
    assert values(results) == CLEAN
    assert set(results.runs["run"]) == {1, 2}
    assert "summary" not in results.manifest


@pytest.mark.parametrize("form", SUMMARIES)
def test_a_table_of_means_is_marked(read, form):
    results = read(SUMMARIES[form])
    assert values(results) == MEANS
    assert results.manifest["summary"]


@pytest.mark.parametrize(("text", "message"), REFUSED.items(), ids=range(len(REFUSED)))
def test_an_unclear_file_is_refused_with_its_cause(read, text, message):
    with pytest.raises(EvorefError, match=message):
        read(text)


def test_a_table_of_means_gives_ranks_and_no_tests_on_runs(read):
    comparison = evoref.compare(read(SUMMARIES["no corner"]))
    assert comparison.ranks.select("optimizer", "mean_rank").rows() == [("DE", 1), ("PSO", 2)]
    assert "median" not in str(comparison)
    for analysis in (evoref.measures, evoref.rate, evoref.figures.ratings):
        with pytest.raises(EvorefError, match="every run"):
            analysis(comparison.results)


def test_rows_that_a_column_splits_are_pooled_on_request(read):
    text = "optimizer,problem,batch,f\na,p,x,1\na,p,x,2\na,p,y,3\na,p,y,4\n"
    assert values(read(text, columns={"run": ""})) == {("a", "p"): [1, 2, 3, 4]}


def test_variants_and_the_optimum_are_told_from_statistics(read):
    results = read(
        "Function,fmin,DE,DE-best,DE-rank\nLow rank,0,1,2,3\nq,0,1,2,3\n", across="optimizers"
    )
    assert set(results.runs["optimizer"]) == {"DE", "DE-best", "DE-rank"}
    assert results.problems.height == 2


def test_options_settle_what_is_unclear(read):
    text = f'{HEAD}é,p,1,"1,234"\n'.encode("cp1252")
    assert values(read(text, decimal="point", encoding="cp1252")) == {("é", "p"): [1234]}
    assert values(read(text, decimal=",", encoding="cp1252")) == {("é", "p"): [1.234]}
    columns = {"optimizer": "Who", "problem": "#2", "f": "gain"}
    assert values(read("Who,What,Gain,Cost\nDE,p,1,2\n", columns=columns)) == {("DE", "p"): [1]}
    assert values(read(",p,q\nDE,1,2\n", across="problems")) == {("DE", "p"): [1], ("DE", "q"): [2]}


def test_optimisers_named_by_letters_are_no_roles(read):
    results = read("problem,A,B,C,D,E,F\np,1,2,3,4,5,6\n")
    assert results.runs.select("optimizer", "f").rows() == list(
        zip("ABCDEF", range(1, 7), strict=True)
    )


def test_a_problem_called_sum_and_an_optimiser_that_always_failed_stay(read):
    results = read("Function,DE,PSO\nSum,1,NaN\nAckley,2,inf\nSum,3,nan\nF9,4,NaN\nTotal,9,\n")
    assert values(results)["DE", "Sum"] == [1, 3]
    assert values(results)["PSO", "Sum"] == [None, None]
    assert results.problems.height == 3


def test_the_instance_decides_the_optimum(read):
    results = read("optimizer,problem,dim,instance,f\nDE,F1,2,2,400\n", suite="bbob")
    assert results.problems.select("problem", "f_star").row(0) == (
        "bbob/f1(dim=2, instance=2)",
        394.48,
    )


def test_a_counter_is_no_optimiser(read):
    results = read("Try,DE,PSO\n1,5,6\n2,7,8\n3,9,1\n")
    assert values(results) == {("DE", "results"): [5, 7, 9], ("PSO", "results"): [6, 8, 1]}


def test_numbered_rows_are_problems_or_runs_as_the_user_or_the_name_says(read, save):
    text, problems = "No.,DE\n1,5\n2,7\n", {("DE", "1"): [5], ("DE", "2"): [7]}
    assert values(read(text, columns={"problem": "No."})) == problems
    assert values(read(text.replace("No.", "Problem No."))) == problems
    for columns in ({"problem": ""}, {"run": "No."}):
        assert values(read(text, columns=columns)) == {("DE", "results"): [5, 7]}
    for name in ("Sphere", "F1_10D", "F3 (D=30)", "Welded beam"):
        assert values(evoref.load(save(text, f"{name}.csv"))) == {("DE", name): [5, 7]}


def test_a_number_for_each_optimiser_is_no_problem(read):
    results = read("No.,Algorithm,Run 1,Run 2\n1,DE,5,6\n2,PSO,7,8\n")
    assert values(results) == {("DE", "results"): [5, 6], ("PSO", "results"): [7, 8]}


def test_an_optimiser_may_be_named_like_a_serial_number(read):
    results = read("SNo,Function,DE,SNO\n1,F1,1.5,2.5\n")
    assert values(results) == {("DE", "F1"): [1.5], ("SNO", "F1"): [2.5]}


def test_failed_and_infeasible_runs_stay(read):
    text = "optimizer,problem,f,CV\nDE,p,,\nDE,p,NaN,0\nDE,p,-inf,0\nDE,p,1,0.5\nDE,p,2,0\n"
    rows = read(text).runs.select("f", "violation", "feasible").rows()
    assert rows == [(None, None, False)] * 3 + [(1, 0.5, False), (2, 0, True)]
    marked = read("optimizer,problem,f,feasible\nDE,p,1,no\nDE,p,2,TRUE\n")
    assert marked.runs["feasible"].to_list() == [False, True]


def test_padding_is_no_run_but_a_gap_is_a_failed_one(read):
    results = read("problem,DE,PSO\np,1,4\np,,5\np,3,\n")
    assert values(results) == {("DE", "p"): [1, None, 3], ("PSO", "p"): [4, 5]}


def test_dimensions_stay_apart(read):
    results = read("optimizer,problem,Dim,run,f\nDE,F1,10,1,1\nDE,F1,30D,1,2\n")
    assert values(results) == {("DE", "F1(dim=10)"): [1], ("DE", "F1(dim=30)"): [2]}


def test_a_log_of_progress_becomes_traces(read):
    text = "optimizer,problem,run,evaluations,f\nDE,p,1,1,5\nDE,p,1,10,7\nDE,p,1,20,6\nDE,p,2,1,3\n"
    assert values(read(text)) == {("DE", "p"): [5, 3]}
    results = read(text, maximize=True)
    assert results.traces.select("run", "evaluation", "f").rows() == [
        (1, 1, 5),
        (1, 10, 7),
        (2, 1, 3),
    ]
    assert results.runs["evaluations"].to_list() == [20, 1]


def test_data_frames_and_parquet(tmp_path):
    frame = pl.read_csv(LONG.encode())
    frame.write_parquet(tmp_path / "a.parquet")
    for source in (frame, frame.lazy(), tmp_path / "a.parquet"):
        assert values(evoref.load(source)) == CLEAN
    pandas = pytest.importorskip("pandas").DataFrame(frame.to_dict(as_series=False))
    assert values(evoref.load(pandas)) == CLEAN
    assert (
        values(evoref.load(pandas.pivot(index=["problem", "run"], columns="optimizer", values="f")))
        == CLEAN
    )


def test_tables_past_the_limits_are_refused(tmp_path, read, monkeypatch):
    with pytest.raises(EvorefError, match="limits are"):
        read("," * limits.TABLE_COLUMNS + "\n")
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet1.xml", '<dimension ref="A1:XFD1048576"/>' + " " * 9999)
    with pytest.raises(EvorefError, match="1,048,576 rows and 16,384 columns"):
        evoref.load(tmp_path / "a.xlsx")
    monkeypatch.setattr(limits, "FILE_BYTES", 5000)  # more than the file, less than it unpacks to
    with pytest.raises(EvorefError, match="limit for one file"):
        evoref.load(tmp_path / "a.xlsx")


def test_tiny_values_draw_with_a_note_or_are_ranked_on_request(read):
    text = "Function,A,B\nF1,1e-200,1e-30\nF2,0,1e-15\n"
    assert noted(read(text), "--draw 0")
    assert evoref.compare(read(text)).ranks["mean_rank"].to_list() == [1.5, 1.5]
    assert evoref.compare(read(text, draw=0)).ranks["mean_rank"].to_list() == [1, 2]


def test_a_table_without_a_corner_is_turned_by_its_names_or_says_how_it_is_read(read):
    assert values(read(",Sphere,Levy\nDE,1,2\n")) == {("DE", "Sphere"): [1], ("DE", "Levy"): [2]}
    assert noted(read(",this,that\nother,1,2\n"), "--across problems")
