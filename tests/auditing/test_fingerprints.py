import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import evoref
from evoref import algorithms
from evoref.algorithms.presets import presets
from evoref.auditing.fingerprinting import ALGORITHMS, NOT_REACHED, nearest_presets
from evoref.auditing.fingerprints import de, pso
from evoref.auditing.inference.case import Case
from evoref.auditing.probing.bench import Bench
from tests.auditing import everyday, plain
from tests.auditing.support import broken, examined


@pytest.mark.parametrize(("optimizer", "claim"), plain.FAITHFUL)
def test_faithful_versions_conform(optimizer, claim):
    audit = evoref.audit(optimizer, claim, isolate=False, progress=False)
    assert audit.verdict == "conforms", audit.findings
    assert all(seen.allows(audit.claimed[name]) for name, seen in audit.estimates.items())
    assert len(audit.untested) <= 7
    assert "different" not in [comparison.outcome for comparison in audit.equivalence]


UNPROBED = {"penalty"}  # the probes have no constraints


@pytest.mark.parametrize("name", ALGORITHMS)
def test_each_parameter_has_a_probe_or_a_reason(name):
    """Presets supply the settings that some parameters need in order to act."""
    algorithm = algorithms.algorithm(name)
    left = set(algorithm.parameters) - UNPROBED
    for optimizer in (name, *(k for k, preset in presets().items() if preset.algorithm == name)):
        if left - set(algorithm.idle(algorithms.optimizer(optimizer).values)):
            case = examined(optimizer, optimizer)
            left -= {
                *case.estimates,
                *(k for k in case.untested if case.untested[k] != NOT_REACHED),
            }
    assert not left


def test_pycma_conforms():
    cma = pytest.importorskip("cma")

    def pycma(task):
        options = {"popsize": 30, "bounds": [task.lower, task.upper], "seed": task.seed}
        x0 = task.rng.uniform(task.lower, task.upper)
        cma.CMAEvolutionStrategy(x0, 0.5, {**options, "verbose": -9}).optimize(task)

    case = examined(pycma, "cmaes")
    assert (case.findings, case.no_grip) == ({}, None)
    assert case.estimates["active"].value == "on"


@pytest.mark.parametrize(
    "preset",
    [
        *(f"de-like-{name}" for name in ("pymoo", "evolopy", "platemo", "deap", "pagmo")),
        *(f"abc-like-{name}" for name in ("niapy", "pagmo", "ypea")),
        *(f"gwo-like-{name}" for name in ("pagmo", "ears", "metaheuristicopt")),
        *(f"ga-like-{name}" for name in ("pymoo", "jmetal", "deap", "platemo")),
        *(f"pso-like-{name}" for name in ("ypea", "niapy", "evolopy", "jmetal", "mealpy")),
        *(f"cmaes-like-{name}" for name in ("deap", "pagmo", "jmetal")),
    ],
)
def test_a_preset_is_recognised_from_the_plain_claim(preset):
    case, values = examined(preset, preset.partition("-")[0]), algorithms.optimizer(preset).values
    assert case.findings
    assert [name for name, seen in case.estimates.items() if not seen.allows(values[name])] == []
    assert preset in nearest_presets(case)[0]


@pytest.mark.parametrize(
    ("algorithm", "name", "value"),
    [
        ("de", "f", 0.525),
        ("de", "cr", 0.855),
        ("de", "population", 20),
        ("abc", "limit", 99),
        ("gwo", "population", 28),
        ("ga", "eta_c", 19.0),
        ("ga", "pm", 0.03),
        ("ga", "elites", 0),
        ("pso", "w", 0.665),
        ("pso", "c2", 2.1),
        ("cmaes", "sigma", 0.525),
        ("cmaes", "population", 100),
    ],
)
def test_a_changed_number_is_named_and_nothing_else(algorithm, name, value):
    case = examined(f"{algorithm}({name}={value})", algorithm)
    assert list(case.findings) == [name]
    assert case.estimates[name].low <= value <= case.estimates[name].high


@pytest.mark.parametrize("base", ["best", "current_to_best"])
def test_a_sticky_best_is_named_where_points_recur_and_untested_elsewhere(base):
    claim = f"de(base={base}, cr=0.03, forced_gene=never)"
    assert examined(claim, claim).estimates["best_rule"].value == "exact"
    case = examined(claim.replace(")", ", best_rule=sticky)"), claim)
    assert {name: f.observed for name, f in case.findings.items()} == {"best_rule": "sticky"}
    unseen = examined(f"de(base={base}, best_rule=sticky)", f"de(base={base})")
    assert not unseen.findings
    assert "best_rule" in unseen.untested


@pytest.mark.parametrize("size", [4, 6])
@pytest.mark.parametrize(
    "option", ["base=rand", "base=best", "base=current_to_best", "reevaluate=yes"]
)
def test_a_de_with_few_members_conforms(option, size):
    """Its trials often share a mutant, or can be made of members in two ways."""
    name = f"de({option}, population={size})"
    case = examined(name, name)
    assert (case.findings, case.no_grip) == ({}, None)


def test_a_target_on_a_bound_does_not_pass_for_a_missing_forced_gene():
    """First trials that are kept may lie there. In single rounds, which no vote covers up."""
    claim = algorithms.optimizer("de(initial_values=forgotten, population=6)")
    bench = Bench.of(claim, np.random.default_rng(1))
    for _ in range(20):
        case = Case(bench, claim)
        with threadpool_limits(1), np.errstate(all="ignore"):
            de.examine(case)
        assert not case.findings


def test_random_repairs_do_not_hide_a_greedy_swarm():
    """In single rounds, since the vote of three would cover up an occasional misreading."""
    bench = Bench.of(algorithms.optimizer("pso-like-mealpy"), np.random.default_rng(1))
    for _ in range(30):
        case = Case(bench, algorithms.optimizer("pso"))
        with threadpool_limits(1), np.errstate(all="ignore"):
            pso.examine(case)
        assert case["replacement"] == "greedy" or case.no_grip or "move" in case.findings


def test_a_stall_test_may_count_an_unused_generation():
    def wasteful(task):
        task(plain.start(task, 30))
        version(task)

    version = broken(everyday.cmaes, "(1 - cs) ** (2 * t)", "(1 - cs) ** (2 * t + 2)")
    case = examined(wasteful, everyday.TUTORIAL)
    assert list(case.findings) == ["setup_calls"]
    assert case.estimates["stall_test"].value == "norm"


def test_values_that_are_handed_on_with_rounding_conform():
    mixed = "np.where(cross, pair, [(a + b) / 2 + (a - b) / 2, (a + b) / 2 - (a - b) / 2])"
    version = broken(plain.ga_batch, "np.where(cross, pair, [a, b])", mixed)
    assert evoref.audit(version, "ga", isolate=False, progress=False).verdict == "conforms"


@pytest.mark.parametrize("seed", range(4))
def test_unevaluated_copies_are_not_taken_for_elites(seed):
    case = examined("ga(mutation_rate=twice, evaluate=changed)", "ga(mutation_rate=twice)", seed)
    assert list(case.findings) == ["evaluate"]


def test_a_wrong_algorithm_gets_no_names():
    case = examined("pso", "de")
    assert "mutation" in case.findings
    assert not {"f", "base", "donors"} & set(case.estimates)


def test_replay_needs_no_twins():
    case = examined("pso(update=sync, w=0.5)", "pso", repeatable=False)
    assert set(case.findings) == {"update", "w"}
    assert case.estimates["update"].value == "sync"
    assert case.estimates["w"].allows(0.5)
    assert case.estimates["w"].value == pytest.approx(0.5, abs=0.01)


def test_a_set_up_call_is_found_and_set_aside():
    def with_set_up(task):
        task(plain.start(task, 1))
        plain.de_batch(task)

    case = examined(with_set_up, "de")
    assert list(case.findings) == ["setup_calls"]
    assert case.estimates["population"].value == 50
