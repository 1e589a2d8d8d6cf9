import inspect

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import evoref
from evoref import algorithms
from evoref.auditing.bench import Bench
from evoref.auditing.fingerprinting import fingerprint, nearest_presets
from evoref.studies.optimizers import resolve
from tests.auditing import everyday, plain


def examined(optimizer, claim, **bench):
    bench = Bench(Bench.of(resolve(optimizer), None).player, np.random.default_rng(1), **bench)
    with threadpool_limits(1):
        return fingerprint(bench, algorithms.optimizer(claim))


def broken(name, old, new, module=plain):
    """A plain version with one piece of its source replaced."""
    source, scope = inspect.getsource(module), {}
    assert source.count(old) == 1
    exec(source.replace(old, new), scope)
    return scope[name]


@pytest.mark.parametrize(("optimizer", "claim"), plain.FAITHFUL)
def test_faithful_versions_conform(optimizer, claim):
    audit = evoref.audit(optimizer, claim, isolate=False, progress=False)
    assert audit.verdict == "conforms", audit.findings
    assert all(seen.allows(audit.claimed[name]) for name, seen in audit.estimates.items())
    assert len(audit.untested) <= 7
    assert "different" not in [comparison.outcome for comparison in audit.equivalence]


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


@pytest.mark.parametrize(
    ("name", "old", "new", "check"),
    [
        ("de_batch", "x[a] + f * (x[b]", "x[a] + rng.uniform(0.4, 0.6) * (x[b]", "f"),
        ("de_batch", "x[a] + f * (x[b] - x[c])", "x[a] + f * (x[b] + x[c])", "mutation"),
        (
            "de_batch",
            "+ 2 * np.eye(size)",
            "+ 2 * np.eye(size) + (np.arange(size) == 49)",
            "donors",
        ),
        (
            "de_batch",
            "integers(task.dim, size=size)] =",
            "integers(task.dim - 1, size=size)] =",
            "forced_gene",
        ),
        ("de_batch", "rng.random(x.shape) < cr", "np.sort(rng.random(x.shape)) < cr", "crossover"),
        (
            "de_batch",
            "x[won], values[won] = trials[won], new[won]",
            "x[won] = trials[won]",
            "selection",
        ),
        ("gwo_batch", "abs(2 * r2 * p - x)", "abs(p - x)", "move"),
        ("gwo_batch", "rng.random((2, 3, *x.shape))", "rng.random((2, 3, size, 1))", "move"),
        ("gwo_batch", "np.linspace(2, 0,", "np.linspace(2.2, 0,", "schedule"),
        ("pso_batch", "c2 * r2 * (p[values", "c2 * r1 * (p[values", "move"),
        ("pso_batch", "p, values = x.copy(), task(x)", "p, values = x.copy(), -task(x)", "move"),
        ("abc_batch", "rng.uniform(-1, 1, size)", "rng.uniform(0, 1, size)", "move"),
        (
            "abc_batch",
            "p = np.nan_to_num(0.1 + 0.9 *",
            "p = np.nan_to_num(0.5 + 0.5 *",
            "onlooker_phase",
        ),
        ("abc_batch", "i = size - 1 - failures[::-1].argmax()", "i = 0", "scouts"),
        ("ga_batch", "rng.random(a.shape) < 0.5, pair,", "True, pair,", "crossover"),
        ("ga_batch", "np.where(u < 0.5, down, up)", "rng.normal(0, 0.05, u.shape)", "mutation"),
        (
            "ga_batch",
            "np.where(values[k] < values[i]",
            "np.where(values[k] > values[i]",
            "selection",
        ),
        ("cmaes_batch", "c_1_factor=1.0", "c_1_factor=1.1", "adaptation"),
        (
            "cmaes_batch",
            "rng.standard_normal((size, d)) @",
            "rng.uniform(-1.73, 1.73, (size, d)) @",
            "sampling",
        ),
    ],
)
def test_a_bug_that_no_option_names_shows(name, old, new, check):
    claim = next(claim for version, claim in plain.FAITHFUL if version.__name__ == name)
    assert check in examined(broken(name, old, new), claim).findings


@pytest.mark.parametrize(
    ("name", "old", "new", "check"),
    [
        ("abc", "i = (i + 1) % size", "i = (i + 1) % (size - 1)", "onlooker_phase"),
        ("abc", "choice([k for k in range(size)", "choice([k for k in range(1, size)", "partner"),
        ("abc", "1 + abs(value)", "1 / (1 + abs(value))", "selection"),
        ("pso", "if value < best:", "if value < best and i < size - 1:", "move"),
        ("pso", "best = min(cost)", "best = min(cost[:-1])", "move"),
        ("pso", "g = p[cost.index(best)].copy()", "g = x[cost.index(best)]", "move"),
        ("pso", "    best = min(cost)", "    best, v = min(cost), [v[0]] * size", "velocity_init"),
        ("pso", "    best = min(cost)", "    best, v = min(cost), p.copy()", "velocity_init"),
    ],
)
def test_a_slip_that_touches_one_member_or_one_moment_shows(name, old, new, check):
    assert check in examined(broken(name, old, new, everyday), name).findings


@pytest.mark.parametrize(
    ("old", "new", "check"),
    [
        ("i, k = rng.integers(size,", "i, k = rng.integers(size - 1,", "selection"),
        (
            "rng.random(y.shape) < pm,",
            "rng.random(y.shape) < pm * (np.arange(task.dim) > 0),",
            "mutation",
        ),
    ],
)
def test_a_ga_that_leaves_out_a_member_or_a_coordinate(old, new, check):
    assert check in examined(broken("ga_batch", old, new), "ga").findings


def test_a_stall_test_may_count_an_unused_generation():
    def wasteful(task):
        task(plain.start(task, 30))
        version(task)

    version = broken("cmaes", "(1 - cs) ** (2 * t)", "(1 - cs) ** (2 * t + 2)", everyday)
    case = examined(wasteful, everyday.TUTORIAL)
    assert list(case.findings) == ["setup_calls"]
    assert case.estimates["stall_test"].value == "norm"


def test_values_that_are_handed_on_with_rounding_conform():
    mixed = "np.where(cross, pair, [(a + b) / 2 + (a - b) / 2, (a + b) / 2 - (a - b) / 2])"
    version = broken("ga_batch", "np.where(cross, pair, [a, b])", mixed)
    assert evoref.audit(version, "ga", isolate=False, progress=False).verdict == "conforms"


def test_what_only_whole_runs_show():
    """It moves like DE on every probe with scripted answers, but restarts on real objectives."""

    def restarting(task):
        while True:
            try:
                plain.de_batch(Impatient(task))
            except StopIteration:
                continue

    class Impatient:
        def __init__(self, task):
            vars(self).update(task=task, rng=task.rng, dim=task.dim, calls=0)
            self.lower, self.upper = task.lower, task.upper

        def __call__(self, x):
            self.calls += len(x)
            if self.dim == 8 and self.calls > 1200:
                raise StopIteration
            return self.task(x)

    audit = evoref.audit(restarting, "de", isolate=False, progress=False)
    assert {finding.check for finding in audit.findings} == {"proportions", "equivalence"}
    assert audit.behaves_as is None


@pytest.mark.parametrize("seed", [1090, 1091])
def test_unevaluated_copies_are_not_taken_for_elites(seed):
    subject = algorithms.optimizer("ga(mutation_rate=twice, evaluate=changed)")
    claim = algorithms.optimizer("ga(mutation_rate=twice)")
    case = fingerprint(Bench.of(subject, np.random.default_rng(seed)), claim)
    assert list(case.findings) == ["evaluate"]


def test_a_wrong_algorithm_gets_no_names():
    case = examined("pso", "de")
    assert "mutation" in case.findings
    assert not {"f", "base", "donors"} & set(case.estimates)


def test_replay_needs_no_twins():
    case = examined("pso(update=sync, w=0.5)", "pso", repeatable=False)
    assert {name: f.observed for name, f in case.findings.items()} == {"update": "sync", "w": 0.5}


def test_a_set_up_call_is_found_and_set_aside():
    def with_set_up(task):
        task(plain.start(task, 1))
        plain.de_batch(task)

    case = examined(with_set_up, "de")
    assert list(case.findings) == ["setup_calls"]
    assert case.estimates["population"].value == 50
