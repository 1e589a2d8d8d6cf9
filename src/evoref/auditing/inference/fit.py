"""Fit: under the right model, each evaluated value has a uniform rank among simulated ones."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from evoref import algorithms
from evoref.auditing.inference.case import Case, P, Z
from evoref.auditing.probing.bench import Bench
from evoref.auditing.result import Histogram
from evoref.errors import EvorefError

DRAWS = 15  # simulated values beside each real one
BINS = DRAWS + 1


def ranks(rng: np.random.Generator, seen: np.ndarray, simulated: np.ndarray) -> np.ndarray:
    """The quantile of each value among its simulations (the first axis); ties fall at random."""
    slack = 1e-9 * np.abs(seen)
    below = np.count_nonzero(simulated < seen - slack, axis=0)
    equal = np.count_nonzero(simulated <= seen + slack, axis=0) - below
    return (below + rng.random(seen.shape) * (equal + 1)) / (len(simulated) + 1)


def counts_p(counts: ArrayLike, expected: ArrayLike | None = None) -> float:
    """The p-value of Pearson's test. Cells that expect under 5 are pooled."""
    seen = np.ravel(counts).astype(float)
    wanted = np.ones(len(seen)) if expected is None else np.ravel(expected).astype(float)
    wanted = wanted * seen.sum() / max(wanted.sum(), 1e-300)
    rare = wanted < 5
    cells = np.append((seen - wanted)[~rare] ** 2 / wanted[~rare], 0.0)
    if rare.any():
        cells[-1] = (seen[rare].sum() - wanted[rare].sum()) ** 2 / max(wanted[rare].sum(), 5)
    return float(special.chdtrc(max(len(cells) - 2 + rare.any(), 1), cells.sum()))


def left_out(what: str, counts: np.ndarray, weights: ArrayLike = 1.0) -> str | None:
    """The first member or coordinate that chance cannot have passed over, but that has no count.

    An index that is off by one empties one cell among many, which Pearson's test hardly notices.
    """
    shares = np.broadcast_to(weights, counts.shape)
    expected = shares * counts.sum() / max(shares.sum(), 1e-300)
    if len(empty := np.flatnonzero((counts == 0) & (expected > np.log(len(counts) / P)))):
        k = empty[0]
        return f"{what} {k + 1} of {len(counts)} has none, where chance gives {expected[k]:.0f}"
    return None


def share_p(hits: float, trials: float, share: float) -> float:
    """The two-sided p-value of a binomial count."""
    k, n = int(hits), int(trials)
    at_least = special.bdtrc(k - 1, n, share) if k else 1.0
    return float(min(1.0, 2 * min(special.bdtr(k, n, share), at_least))) if n else 1.0


def spread_is_odd(chi_squared: float, degrees: int) -> bool:
    """Whether counts vary more than chance has it, or less."""
    return not P < special.chdtrc(degrees, chi_squared) < 1 - P


def histogram(q: np.ndarray) -> np.ndarray:
    return np.bincount(np.clip(q.ravel() * BINS, 0, BINS - 1).astype(int), minlength=BINS)


def flaw(q: np.ndarray, *groupings: tuple[str, np.ndarray], margin: float = 0.0) -> str | None:
    """How these quantiles differ from independent uniform ones, if they do.

    In each group (a point, say) their mean and spread must vary as chance has it, which exposes
    shared draws. `margin` forgives that much, for a model whose numbers are only estimates.
    """
    if q.size < 5 * BINS:
        return None
    counts = histogram(q)
    excess = np.abs(counts / q.size - 1 / BINS).sum() / 2
    if counts_p(counts) < P and excess > margin:
        tails = (counts[0] + counts[-1]) / q.size
        return (
            f"{excess:.1%} of {q.size:,} values are misplaced, and {tails:.1%} lie in the tails "
            f"that should hold {2 / BINS:.1%}"
        )
    flat = q.ravel()
    for what, labels in groupings:
        group = np.broadcast_to(labels, q.shape).ravel()
        sizes = np.bincount(group)
        used = sizes >= 8
        for moment, u in (("mean", flat), ("spread", np.abs(2 * flat - 1))):
            sums = np.bincount(group, u - 0.5)[used]
            chi = float((12 * sums**2 / sizes[used]).sum())
            allowed = used.sum() + 12 * margin**2 * sizes[used].sum()
            if used.any() and special.chdtrc(used.sum(), chi) < P / 4 and chi > 1.15 * allowed:
                return (
                    f"their {moment} varies from {what} to {what} {chi / used.sum():.1f} times as "
                    "much as chance allows"
                )
    return None


def check_fit(
    case: Case,
    check: str,
    expected: str,
    q: np.ndarray,
    *groupings: tuple[str, np.ndarray],
    where: object,
    voids: Iterable[str] = (),
    margin: float = 0.0,
) -> bool:
    """Record the quantiles' histogram and any misfit, and say whether they fit."""
    if q.size >= 5 * BINS:
        case.fits.append(Histogram(f"{check}: {expected}", histogram(q).tolist()))
    if why := flaw(q, *groupings, margin=margin):
        evidence = f"Among the values that the model gives, {why} ({where})."
        case.misfit(check, expected, "another distribution", evidence, voids)
    return not why


def name_by_simulation(
    case: Case,
    name: str,
    candidates: Sequence[Any],
    statistic: Callable[[Bench], ArrayLike],
    evidence: str,
    runs: int = 8,
) -> None:
    """For an option with no formula: run the reference with each value, and see which is nearest.

    `statistic` plays one run, and gives some numbers about it.
    """
    seen = np.array([statistic(case.bench) for _ in range(runs)]).reshape(runs, -1)
    scores = {}
    for value in candidates:
        try:
            reference = algorithms.optimizer(
                case.claim.algorithm.spelt(case.values | {name: value})
            )
        except EvorefError as error:
            return case.skip(f"The reference cannot imitate what was seen: {error}", name)
        bench = Bench.of(reference, case.rng)
        own = np.array([statistic(bench) for _ in range(3 * runs)]).reshape(3 * runs, -1)
        variance = own.var(axis=0, ddof=1) / len(own) + seen.var(axis=0, ddof=1) / runs
        scores[value] = -float(np.max((seen.mean(0) - own.mean(0)) ** 2 / (variance + 1e-12))) / 2
    case.choose(name, scores, evidence, lead=Z**2 / 2)
