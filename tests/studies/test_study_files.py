"""Study files, the user's and the built-in ones."""

import pytest

import evoref
from evoref import EvorefError
from evoref.frameworks import NotReady
from evoref.results import store
from evoref.studies import builtin, settings
from tests.studies.helpers import F9, SEARCH, run, search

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
