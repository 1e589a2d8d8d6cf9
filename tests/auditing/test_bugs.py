"""Bugs that no option names are put into faithful versions, and must show."""

import pytest

import evoref
from tests.auditing import everyday, plain
from tests.auditing.support import broken, examined

CLAIMS = dict(plain.FAITHFUL + everyday.FAITHFUL)
# The check that must find it, a piece of the source, and what replaces that.
BUGS = {
    plain.de_batch: [
        ("f", "x[a] + f * (x[b]", "x[a] + rng.uniform(0.4, 0.6) * (x[b]"),
        ("mutation", "x[a] + f * (x[b] - x[c])", "x[a] + f * (x[b] + x[c])"),
        ("donors", "+ 2 * np.eye(size)", "+ 2 * np.eye(size) + (np.arange(size) == 49)"),
        ("forced_gene", "integers(task.dim, size=size)] =", "integers(task.dim - 1, size=size)] ="),
        ("crossover", "rng.random(x.shape) < cr", "np.sort(rng.random(x.shape)) < cr"),
        ("selection", "x[won], values[won] = trials[won], new[won]", "x[won] = trials[won]"),
    ],
    plain.gwo_batch: [
        ("move", "abs(2 * r2 * p - x)", "abs(p - x)"),
        ("move", "rng.random((2, 3, *x.shape))", "rng.random((2, 3, size, 1))"),
        ("schedule", "np.linspace(2, 0,", "np.linspace(2.2, 0,"),
    ],
    plain.pso_batch: [
        ("move", "c2 * r2 * (p[values", "c2 * r1 * (p[values"),
        ("move", "p, values = x.copy(), task(x)", "p, values = x.copy(), -task(x)"),
    ],
    everyday.pso: [
        ("move", "if value < best:", "if value < best and i < size - 1:"),
        ("move", "best = min(cost)", "best = min(cost[:-1])"),
        ("move", "g = p[cost.index(best)].copy()", "g = x[cost.index(best)]"),
        ("velocity_init", "    best = min(cost)", "    best, v = min(cost), [v[0]] * size"),
        ("velocity_init", "    best = min(cost)", "    best, v = min(cost), p.copy()"),
    ],
    plain.abc_batch: [
        ("move", "rng.uniform(-1, 1, size)", "rng.uniform(0, 1, size)"),
        ("onlooker_phase", "p = np.nan_to_num(0.1 + 0.9 *", "p = np.nan_to_num(0.5 + 0.5 *"),
        ("scouts", "i = size - 1 - failures[::-1].argmax()", "i = 0"),
    ],
    everyday.abc: [
        ("onlooker_phase", "i = (i + 1) % size", "i = (i + 1) % (size - 1)"),
        ("partner", "choice([k for k in range(size)", "choice([k for k in range(1, size)"),
        ("selection", "1 + abs(value)", "1 / (1 + abs(value))"),
    ],
    plain.ga_batch: [
        ("crossover", "rng.random(a.shape) < 0.5, pair,", "True, pair,"),
        ("mutation", "np.where(u < 0.5, down, up)", "rng.normal(0, 0.05, u.shape)"),
        ("mutation", "(y.shape) < pm,", "(y.shape) < pm * (np.arange(task.dim) > 0),"),
        ("selection", "np.where(values[k] < values[i]", "np.where(values[k] > values[i]"),
        ("selection", "i, k = rng.integers(size,", "i, k = rng.integers(size - 1,"),
    ],
    plain.cmaes_batch: [
        ("adaptation", "c_1_factor=1.0", "c_1_factor=1.1"),
        ("sampling", "rng.standard_normal((size, d)) @", "rng.uniform(-1.73, 1.73, (size, d)) @"),
    ],
}


@pytest.mark.parametrize(
    ("version", "check", "old", "new"),
    [(version, *bug) for version in BUGS for bug in BUGS[version]],
)
def test_a_bug_that_no_option_names_shows(version, check, old, new):
    assert check in examined(broken(version, old, new), CLAIMS[version]).findings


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
