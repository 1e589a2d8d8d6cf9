"""Names, parameters and commands. None of this needs a framework."""

import subprocess
import sys
import tomllib
from importlib.resources import files

import cloudpickle
import pytest

import evoref
from evoref import frameworks
from evoref.algorithms.presets import presets
from evoref.frameworks import installs


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(installs, "cache_folder", lambda: tmp_path)


def test_each_of_the_53_has_an_adapter_and_is_in_the_study():
    real = {"{2}/{0}".format(*name.partition("-like-")) for name in presets()}
    assert len(real) == 53
    assert {entry.name for entry in frameworks.listing()} >= real | {"scipy/de"}
    study = tomllib.loads(
        files("evoref.studies").joinpath("builtin/ravber2025-real.toml").read_text()
    )
    assert sorted(entry["use"] for entry in study["optimizers"]) == sorted(real)
    assert study["outside"] == "accept"


def test_knows():
    for text in [
        "pymoo/de(f=0.7)",
        " PyMoo@0.6.1.5/DE",
        "exec:a b(",
        "pymoo/nothing",
        "author/abc",
    ]:
        assert frameworks.knows(text)
    for text in [
        "de",
        "de-like-pymoo",
        "pymoo/mine.py:de",
        "scipy.optimize:minimize",
        "mine/de",
        "",
    ]:
        assert not frameworks.knows(text)


def test_listing_loads_no_numpy():
    code = "import sys, evoref.frameworks as f; f.listing(); sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pymoo", "Name one of its algorithms: pymoo/cmaes"),
        ("pymoo/abc", "Choose from: pymoo/cmaes, pymoo/de"),
        ("pymoo@../../x/de", "Unknown optimiser"),
        ("pymoo@-1/de", "is no version"),
        ("pymoo/de(ff=1)", "Did you mean f"),
        ("pymoo/de(bounds=clip)", "cannot set bounds"),
        ("pymoo/de(cr=2)", "from 0 to 1"),
        ("pymoo/de(penalty=5)", "constraints=penalty"),
        ("pymoo/de(constraints=feasibility)", "constraints=penalty"),
        ("evolopy/de(cr=0.9)", "fixes cr at 0.7"),
        ("evolopy/pso(w=0.7)", "fixes w at linear"),
        ("platemo/pso(c1=2)", "fixes c1 at 1"),
        ("ypea/abc(limit=100)", "fixes limit at 0.6dN"),
        ("deap/cmaes(restarts=ipop)", "fixes restarts at off"),
        ("niapy/abc(limit=dN-1)", "a number for limit"),
        ("author/de(population=501)", "from 7 to 500"),
        ("jmetal/ga(population=11)", "even population"),
        ("moea/ga(population=4, tournament_size=5)", "cannot exceed"),
        ("exec:", "needs a command"),
        ("exec:Rscript 'mine.R", "no closing quotation"),
        ("exec:./mine | tee log", "No shell"),
    ],
)
def test_refusals(text, expected):
    with pytest.raises(evoref.EvorefError, match=expected):
        frameworks.optimizer(text)


def test_a_framework_that_is_not_ready_is_described_and_names_its_command(empty_cache):
    for name, command in [
        ("pymoo@0.0.1/de", "evoref setup pymoo@0.0.1"),
        ("jmetal/de", "evoref setup jmetal"),
        ("author/de", "evoref setup author/de --path PATH"),
    ]:
        optimizer = frameworks.optimizer(f"{name}(f=0.7)")
        assert optimizer.describe().parameters == {"population": 50, "f": 0.7, "cr": 0.9}
        with pytest.raises(frameworks.NotReady, match=command):
            optimizer.prepare()
        with pytest.raises(frameworks.NotReady, match=command) as raised:
            optimizer.check(evoref.problem("ravber2025/f9"))
        assert cloudpickle.loads(cloudpickle.dumps(raised.value)).command == command
        optimizer.close()


def test_an_installed_package_needs_no_set_up(empty_cache):
    import scipy

    assert frameworks.Entry("scipy/de", True, scipy.__version__, "") in frameworks.listing()
    assert frameworks.optimizer(f"scipy@{scipy.__version__}/de").launch().argv[0] == sys.executable


def test_a_fixed_value_is_recorded_and_may_be_repeated():
    description = frameworks.optimizer("EvoloPy/DE(cr=0.7)").describe()
    assert description.name == "evolopy/de(cr=0.7)"
    assert description.parameters == {"population": 50, "f": 0.5, "cr": 0.7}
    assert "cr=0.7 is fixed in EvoloPy." in description.departures


def test_limits_are_checked_before_a_run(monkeypatch):
    monkeypatch.setattr(installs, "find", lambda *_: None)
    wide = evoref.Problem("wide", sum, [0] * 101, [1] * 101)
    for name, expected in [
        ("author/de", "dim from 1 to 100"),
        ("deap/cmaes(x0=[1, 1])", "2 coordinates"),
        ("deap/cmaes(x0=5)", "outside the box"),
    ]:
        with pytest.raises(evoref.EvorefError, match=expected):
            frameworks.optimizer(name).check(wide)


def test_paths_in_a_command_refer_to_its_folder(tmp_path):
    for name in ("classes", "lib", "de"):
        (tmp_path / name).mkdir()
    (tmp_path / "my file.txt").touch()
    text = "exec:java -cp classes:lib/* Main de 0.5 --from='my file.txt' 'my file.txt' '$HOME;' '|'"
    assert frameworks.optimizer(text, tmp_path).launch().argv == (
        *("java", "-cp", f"{tmp_path}/classes:{tmp_path}/lib/*", "Main", "de", "0.5"),
        *(f"--from={tmp_path}/my file.txt", f"{tmp_path}/my file.txt", "$HOME;", "|"),
    )


def test_a_commands_hash_follows_its_files_but_not_their_place(tmp_path):
    def code(folder, helper="a", other="a"):
        folder.mkdir(exist_ok=True)
        (folder / "main.R").write_text("source('helper.R')")
        (folder / "helper.R").write_text(helper)
        (folder / "other.R").write_text(other)
        return frameworks.optimizer("exec:Rscript main.R", folder).describe().code

    first = code(tmp_path / "a")
    assert code(tmp_path / "b", other="changed") == first
    assert code(tmp_path / "a", helper="changed") != first


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("no-such-program", "no program 'no-such-program' on the PATH"),
        ("./absent", "no program './absent' in"),
        ("./mine.R", "not executable"),
        ("program", r"write \./program"),
    ],
)
def test_a_command_that_cannot_start_is_refused_before_a_run(tmp_path, command, expected):
    (tmp_path / "mine.R").touch()
    (tmp_path / "program").touch(0o755)
    with pytest.raises(evoref.EvorefError, match=expected):
        frameworks.optimizer(f"exec:{command}", tmp_path).check(evoref.problem("ravber2025/f9"))
