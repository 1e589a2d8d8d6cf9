"""`evoref setup`, with a stand-in for a user's copy. Nothing here reaches a registry."""

import sys
import zipfile

import pytest

import evoref
from evoref import frameworks
from evoref.cli import main
from evoref.frameworks import catalogue, copies, installs, setup
from tests.frameworks.support import need, recorded

# It has the signature of the authors' GWO, and samples at random.
GWO = """function [f, x] = GWO(SearchAgents_no, iterations, low, high, dim, objective)
  SearchAgents_no = SearchAgents_no + %d;
  for k = 1:SearchAgents_no * iterations
    x = low + rand(1, dim) .* (high - low);
    f = objective(x);
  end
end
"""


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    monkeypatch.setattr(installs, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def command(monkeypatch, capsys):
    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["evoref", "setup", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, "".join(capsys.readouterr())

    return call


@pytest.fixture
def copy(tmp_path):
    need("octave-cli")
    file = tmp_path / "the authors' código" / "GWO" / "GWO.m"
    file.parent.mkdir(parents=True)
    file.write_text(GWO % 0)
    return file


def test_a_copy_is_found_runs_and_is_left_alone(command, copy):
    status, output = command("author", "--path", copy.parents[1])
    assert status == 0, output
    assert "is ready: author/gwo" in output
    optimizer = frameworks.optimizer("author/gwo")
    assert recorded(optimizer, 90)[0].evaluations == 90
    optimizer.close()
    assert list(copy.parent.iterdir()) == [copy]


def test_an_edited_copy_has_another_hash_and_a_dropped_parameter_fails_the_run(command, copy):
    command("author/gwo", "--path", copy)
    before = frameworks.optimizer("author/gwo").describe().code
    copy.write_text(GWO % 10)
    optimizer = frameworks.optimizer("author/gwo")
    assert optimizer.describe().code != before
    outcome, _ = recorded(optimizer, 90)
    assert (outcome.status, outcome.evaluations) == ("error", 0)
    assert "holds population=40.0, not 30" in outcome.message


def test_versions_of_a_copy_stand_side_by_side_until_one_is_moved(command, copy):
    command("author@2014/gwo", "--path", copy)
    pinned = frameworks.optimizer("author@2014/gwo")
    pinned.check(evoref.problem("ravber2025/f9"))
    assert pinned.describe().version == "2014"
    with pytest.raises(frameworks.NotReady):
        frameworks.optimizer("author/gwo").prepare()
    copy.unlink()
    with pytest.raises(frameworks.NotReady, match="evoref setup author@2014/gwo --path"):
        pinned.prepare()


def test_two_copies_in_one_folder_are_not_guessed_between(command, copy):
    (copy.parents[1] / "GWO.m").write_text(GWO % 0)
    status, output = command("author/gwo", "--path", copy.parents[1])
    assert status == 2
    assert "several copies" in output


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["pymo"], "Did you mean pymoo"),
        (["platemo"], "evoref setup platemo --path PATH"),
        (["pymoo", "--path", "."], "Leave out --path"),
        (["ypea", "platemo", "--path", "."], "one framework"),
        (["pymoo@1;rm"], "is no version"),
    ],
)
def test_mistakes_exit_2_and_write_nothing(command, cache, arguments, expected):
    status, output = command(*arguments)
    assert status == 2
    assert expected in output
    assert not cache.exists()


def test_a_fixed_value_is_the_one_in_the_copy(tmp_path, cache):
    (tmp_path / "ypea_abc.m").write_text("this.params.L = 100; % was 0.6 * d * N")
    (cache / "frameworks" / "ypea").mkdir(parents=True)
    install = installs.Install("1.1", [str(tmp_path / "ypea_abc.m")])
    installs.record(install, cache / "frameworks" / "ypea")
    assert frameworks.optimizer("ypea/abc(limit=100)").describe().parameters["limit"] == 100


def test_an_edit_in_an_installed_checkout_changes_the_hash(tmp_path, monkeypatch):
    for folder in ("deap", "deap-9.0.dist-info"):
        (tmp_path / folder).mkdir()
    (tmp_path / "deap-9.0.dist-info/METADATA").write_text("Name: deap\nVersion: 9.0\n")
    (tmp_path / "deap-9.0.dist-info/direct_url.json").write_text("{}")
    monkeypatch.syspath_prepend(tmp_path)
    descriptions = []
    for source in ("a = 1", "a = 22"):
        (tmp_path / "deap/__init__.py").write_text(source)
        descriptions.append(frameworks.optimizer("deap/ga").describe())
    assert [description.version for description in descriptions] == ["9.0", "9.0"]
    assert descriptions[0].code != descriptions[1].code


def test_java_needs_built_classes(tmp_path):
    ears = catalogue.frameworks()["ears"]
    (tmp_path / "Task.java").touch()
    for path, expected in [
        (tmp_path, "that you built"),
        (tmp_path / "Task.java", "is no jar"),
        (tmp_path / "absent", "does not exist"),
    ]:
        with pytest.raises(evoref.EvorefError, match=expected):
            copies.locate(ears, [path])
    with zipfile.ZipFile(tmp_path / "ears.jar", "w") as jar:
        jar.writestr(ears.landmarks[0], b"")
    assert str(tmp_path / "ears.jar") in copies.locate(ears, [tmp_path]).paths


def test_a_missing_runtime_is_named(command, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, output = command("jmetal")
    assert status == 2
    assert "Install a JDK" in output


def test_a_failed_install_is_reported_and_never_counts(command, monkeypatch):
    monkeypatch.setenv("UV_OFFLINE", "1")
    status, output = command("pymoo@0.0.0.0.1")
    assert status == 2
    assert "could not install pymoo==0.0.0.0.1" in output
    assert not installs.recorded(catalogue.frameworks()["pymoo"], "0.0.0.0.1")
    assert setup.plan(["author"]) == [(catalogue.frameworks()["author/cmaes"], "")]
