import base64
import html
import json
import os
import re
import shutil
import subprocess
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest

import evoref
from evoref.results.cells import unguarded
from evoref.results.tables import Results
from tests.analysis.samples import AWKWARD, finals, results_of, searches, table_of, traced


def words(page):
    body = page.read_text("utf-8").partition("<main>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def figure_labels(page, title):
    """The texts of a figure on the page, in the order in which they were drawn."""
    data = re.search(rf'base64,([^"]+)"[^>]*alt="{title}"', page.read_text("utf-8"))[1]
    svg = ElementTree.fromstring(base64.b64decode(data))
    return [text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A report with awkward text wherever a user's text goes."""
    sound = searches(AWKWARD, 3, 12)
    rename = pl.col("problem").replace({"p0": "<i>$f_1$", "p1": "@f&2"})
    runs, traces, problems = (
        t.with_columns(rename) for t in (sound.runs, sound.traces, sound.problems)
    )
    runs = runs.with_columns(
        status=pl.when(run=2).then(pl.lit("error")), message=pl.lit("<script>alert(1)</script>")
    )
    described = {"name": "de", "kind": "preset", "title": "<u>100%", "algorithm": "de"}
    described |= {"parameters": {"f_tol": 0.5}, "departures": ["σ ≤ 10⁻³ & more."]}
    manifest = {"study": {"title": "<s>#1", "seed": 3}, "optimizers": {"ΕΣ": described}}
    return evoref.report(Results(runs, traces, problems, manifest), tmp_path_factory.mktemp("out"))


def test_the_verdict_opens_the_page_and_the_checks_come_first(awkward):
    page = awkward.read_text("utf-8")
    assert page.index('class="verdict') < page.index("<h2>")
    assert re.findall("<h2>(.*?)</h2>", page)[:2] == ["Data checks", "Ranking"]
    assert "before relying on this: failed runs" in words(awkward)


def test_text_stays_text_on_the_page_and_in_figures(awkward):
    page = awkward.read_text("utf-8")
    assert not re.search(r"<script|<s>|<u>|<i>\$", page)
    assert all(label in words(awkward) for label in AWKWARD)
    for title in ("Rating intervals", "Profile on each problem", "Box plots"):
        assert set(AWKWARD) <= set(figure_labels(awkward, title))
    assert "<i>$f_1$" in figure_labels(awkward, "Error against evaluations")


def test_every_link_is_a_file_beside_the_page_or_a_place_in_it(awkward):
    page = awkward.read_text("utf-8")
    links = {link for link in re.findall('(?:href|src)="([^"]+)"', page) if link[:5] != "data:"}
    assert {"figures/ratings.pdf", "tables/medians.tex", "tables/measures.csv"} <= links
    for link in links:
        assert f'id="{link[1:]}"' in page if link[0] == "#" else (awkward.parent / link).is_file()
    assert b"/Type3" not in (awkward.parent / "figures/ratings.pdf").read_bytes()


def test_csv_cells_are_no_formulas_and_come_back_whole(awkward):
    table = pl.read_csv(awkward.parent / "tables/measures.csv")
    assert {"'=1+1", "'@f&2"} <= {*table["optimizer"], *table["problem"]}
    assert set(table.select(unguarded(pl.col("optimizer"))).to_series()) == set(AWKWARD)


def test_the_methods_say_what_a_reviewer_asks(awkward):
    text = words(awkward)
    for fact in (
        "f_tol=0.5",
        "Deviations: σ",
        "study seed 3",
        "after 1,000 evaluations",
        "untuned",
    ):
        assert fact in text
    assert "not the frameworks themselves" in text.partition("Data checks")[0]
    cited = re.findall(r"\\cite\{(\w+)\}", (awkward.parent / "methods.tex").read_text())
    entries = re.findall(r"@\w+\{(\w+),", (awkward.parent / "references.bib").read_text())
    assert "storn1997" in cited
    assert set(cited) == set(entries)


@needs("pdflatex")
@needs("pdftotext")
def test_the_latex_compiles_and_prints_the_labels(awkward, tmp_path):
    folder = shutil.copytree(awkward.parent, tmp_path / "paper")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "supplement"]
    for command in (latex, ["bibtex", "supplement"], latex, latex):
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
        assert done.returncode == 0, done.stdout[-2000:]
    assert b"undefined" not in done.stdout
    methods = ["pdftotext", "-l", "1", "supplement.pdf", "-"]
    text = subprocess.check_output(methods, cwd=folder).decode()
    assert all(label in text for label in ("<b>", "50%", "$x$", "=1+1", "EΣ"))


@needs("chromium")
@pytest.mark.parametrize("width", [500, 1280])
def test_the_page_in_a_browser(awkward, tmp_path, width):
    probe = """<script>onload = () => { document.title = JSON.stringify({
        broken: [...document.images].filter(i => !i.naturalWidth).length,
        images: document.images.length,
        overflow: document.documentElement.scrollWidth - innerWidth,
        names: [...document.querySelectorAll("#ranking table")[0].tBodies[0].rows]
            .map(row => encodeURIComponent(row.cells[0].innerText))}) }</script>"""
    page = re.sub("<meta http-equiv[^>]+>", "", awkward.read_text("utf-8"))  # it forbids scripts
    (tmp_path / "probed.html").write_text(page + probe, "utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking "
    flags += f"disable-component-update disable-sync dump-dom window-size={width},900"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags.split())]
    command += [f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "probed.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, timeout=300).stdout.decode()
    seen = json.loads(re.search("<title>(.*?)</title>", dom)[1])
    assert (seen["images"], seen["broken"]) == (6, 0)
    assert seen["overflow"] <= 0
    assert set(map(unquote, seen["names"])) == set(AWKWARD)


@pytest.mark.parametrize("form", ["plain", "swapped", "maximised"])
def test_one_verdict_in_table_text_and_diagram(tmp_path, form):
    values = np.random.default_rng(0).uniform(0, 1, (2, 6, 10)) + np.array([[[0]], [[2]]])
    runs = table_of(values[::-1], ["B", "A"]) if form == "swapped" else table_of(values, ["A", "B"])
    if form == "maximised":
        runs = runs.with_columns(-pl.col("f"))
    page = evoref.report(results_of(runs, maximize=form == "maximised"), tmp_path)
    assert "A wins. The median run of A is better on 6 of 6 problems" in words(page)
    assert "6 / 0 / 0" in (tmp_path / "tables/medians.tex").read_text().replace("$", "")
    assert pl.read_csv(tmp_path / "tables/ratings.csv")["optimizer"].to_list() == ["A", "B"]
    assert figure_labels(page, "Mean ranks")[-2:] == ["A (1.00)", "B (2.00)"]


def test_no_winner_is_named_where_compare_names_none(tmp_path):
    results = searches("ab", 4, 30, spread=9)
    ratings = evoref.rate(results)
    assert ratings["lower"][0] > ratings["upper"][1]
    assert evoref.compare(results).winner is None
    assert "a wins" not in words(evoref.report(results, tmp_path))


def test_groups_get_figures_of_their_own_under_safe_names(tmp_path):
    group = pl.col("optimizer").replace({"a0": "../X", "a1": "../X", "a2": "x", "a3": "x"})
    runs = table_of(np.random.default_rng(0).random((4, 1, 3))).with_columns(group=group)
    page = evoref.report(results_of(runs), tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert len(list(page.parent.glob("figures/*ratings.pdf"))) == 2


@pytest.mark.parametrize(
    ("protocol", "table"), [("cec2006", "evaluations-to-success"), ("cec2010", "cec2010-ranking")]
)
def test_a_protocol_brings_its_tables(tmp_path, protocol, table):
    good = [[(1, 1, 3.0, 1, 1, 1, 1), (9 + run, 5, 0, 0, 0, 0, 0)] for run in range(3)]
    bad = [[(1, 1, 3.0 + run, 1, 1, 1, 1)] for run in range(3)]
    facts = {"f_star": 5.0, "budget": 100, "n_constraints": 2}
    page = evoref.report(traced({"a": good, "b": bad}, f"{protocol}/x", **facts), tmp_path)
    assert f"not those of {protocol.upper()}" in words(page)
    assert f"not those of {protocol.upper()}" in (tmp_path / "supplement.tex").read_text()
    assert "1, 1, 1" in words(page)
    assert (tmp_path / f"tables/{table}.tex").exists()
    assert "0/3" in figure_labels(page, "Box plots")
    assert "Mean violation" in figure_labels(page, "Violation against evaluations")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (finals({"a": [1]}), "a has no rival"),
        (finals({"a": [None, None], "b": [np.nan, np.inf]}), "no result"),
        (finals({"a": {"p": [1, 2]}, "b": {"q": [1, 2]}}), "not run"),
        (finals({"a": [-1.7e308, 1.7e308], "b": [5e-324, 0]}, draw=0.0), "No clear winner"),
        (
            finals({"a": {"p": [1], "q": [2]}, "b": {"p": [3], "q": [1]}}, {"summary": True}),
            "summaries",
        ),
        (
            traced({"a": [[(1, 0)], [(1, 0)]], "b": [[], []]}, f_star=0.0, budget=1),
            "share of targets",
        ),
        (traced({"a": [[(1, 3, 1.0)]], "b": [[(4, 3, 2.0)]]}), "infeasible"),
        (
            traced(
                {"a": [[(1, 9), (9, -1e-3)]], "b": [[(1, 1e300)]]},
                f_star=0.0,
                f_star_status="proven",
            ),
            "Better than",
        ),
    ],
)
def test_thin_and_extreme_results_still_give_a_page(tmp_path, results, expected):
    assert expected in words(evoref.report(results, tmp_path))


def test_an_optimiser_of_the_study_without_any_run_is_named(tmp_path):
    results = finals({"a": [1]}, {"optimizers": {"a": {}, "late": {}}})
    assert "No runs at all: late" in words(evoref.report(results, tmp_path))


def test_a_shortened_protocol_is_not_described_as_official(tmp_path):
    results = finals({"a": [1, 2], "b": [3, 4]})
    results.manifest["study"] = {"protocol": "cec2006", "description": "The official 25 runs."}
    page = words(evoref.report(results, tmp_path))
    assert "The official 25 runs. These results have other runs or budgets" in page
    assert "The signs speak of a, the control" in page
    assert "+ / = / − better / same / worse" in page
