"""The suites of the ioh package: the catalogue's facts against ioh's own."""

import pickle
import sys
from importlib import metadata

import numpy as np
import pytest

import evoref
from evoref import algorithms, catalogue
from evoref.core.play import play
from evoref.problems import bbob

ioh = pytest.importorskip("ioh")
SUITES = ("bbob", "bbob(dim=2, instance=7)", "cec2022", "cec2022(dim=20)", "cec2013")


@pytest.mark.parametrize("name", [f.name for suite in SUITES for f in catalogue.expand(suite)])
def test_the_facts_are_iohs(name):
    problem = pickle.loads(pickle.dumps(evoref.problem(name)))
    theirs = problem.objective
    assert np.array_equal([problem.lower, problem.upper], [theirs.bounds.lb, theirs.bounds.ub])
    assert problem.maximize == (theirs.meta_data.optimization_type == ioh.OptimizationType.MAX)
    assert problem.f_star == pytest.approx(theirs.optimum.y, abs=1e-7)
    assert problem.evaluate(problem.x_star).f == pytest.approx(problem.f_star, abs=1e-7)
    assert not problem.evaluate([np.nan] * problem.dim).feasible


@pytest.mark.parametrize("instance", [*range(1, 16), 1234, 100_000])
def test_bbob_optima_are_known_without_ioh(instance):
    ours = [facts.f_star for facts in catalogue.expand(f"bbob(dim=2, instance={instance})")]
    assert ours == [ioh.get_problem(k, instance, 2).optimum.y for k in range(1, 25)]


def test_a_name_picks_the_function_instance_and_dimension():
    problem = evoref.problem("BBOB/F21(instance=3, dim=5)")
    x = problem.sample(5)
    assert problem.name == "bbob/f21(dim=5, instance=3)"
    assert np.array_equal(problem.evaluate(x).f, ioh.get_problem("Gallagher101", 3, 5)(x))


@pytest.mark.parametrize("name", ["bbob/f10(dim=5)", "cec2022/f1(dim=2)", "cec2013/f5"])
def test_a_reference_reaches_the_optimum_and_does_not_pass_it(name):
    problem = evoref.problem(name)
    outcome = play(algorithms.optimizer("lshade"), problem, 20_000, 1)
    assert outcome.f == pytest.approx(problem.f_star, abs=1e-10)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bbob/f1(dim=1)", "from 2 to 640"),
        ("bbob/f25", "Unknown problem"),
        ("cec2022/f6(dim=2)", "dim=10 or 20"),
        ("cec2013/f1(dim=3)", "parameter 'dim'"),
    ],
)
def test_what_ioh_lacks_is_refused(name, cause):
    with pytest.raises(evoref.EvorefError, match=cause):
        evoref.problem(name)


def test_without_ioh_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "ioh", None)
    with pytest.raises(evoref.EvorefError, match="pip install ioh"):
        bbob.build(catalogue.find("bbob/f1"))


def test_a_study_records_the_version_of_ioh():
    results = evoref.run(["random"], ["bbob/f1", "cec2013/f4", "g06"], runs=1, budget=5, jobs=1)
    definitions = results.manifest["fingerprints"]["problems"].values()
    versions = [definition.get("the ioh package") for definition in definitions]
    assert versions == [metadata.version("ioh")] * 2 + [None]
