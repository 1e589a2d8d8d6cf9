"""The GA's crossover: simulated binary crossover (SBX), measured on pairs of siblings."""

from typing import NamedTuple

import numpy as np

from evoref.auditing.fingerprints.ga.mutation import check_every_coordinate
from evoref.auditing.fingerprints.ga.pairs import Brood
from evoref.auditing.inference.case import Case
from evoref.auditing.inference.fit import check_fit
from evoref.auditing.inference.lineage import same
from evoref.core.state import Vector

_SBX = ("sbx", "eta_c", "sbx_gene_rate")


class _Crossings(NamedTuple):
    """Coordinates that changed in both siblings. SBX puts them at middle ± Q · half the gap."""

    down: Vector  # Q of the lower child
    up: Vector  # and of the higher
    beta_down: Vector  # the Q that would reach the lower bound
    beta_up: Vector
    free: np.ndarray  # so far from the bounds that they do not matter
    even: np.ndarray  # both children have one Q


def see_sbx(case: Case, broods: list[Brood], mutating: float, where: object) -> None:
    """`sbx_gene_rate`, `eta_c` and `sbx`, where a share `mutating` of the coordinates mutates."""
    rows = []
    for b in broods:
        first = np.flatnonzero(b.sibling > np.arange(len(b.sibling)))
        pair = (first, b.sibling[first])
        rows.append(np.stack([a[k] for a in (b.children, b.parents) for k in pair]))
    c1, c2, p1, p2 = np.concatenate(rows, axis=1)
    if len(c1) < 30:
        return case.skip("Hardly any pair is crossed.", *_SBX)
    both = ~same(c1, p1) & ~same(c2, p2)
    rate = (both.mean() - mutating**2) / (1 - mutating**2)
    error = np.sqrt((rate * (1 - rate) + 1 / both.size) / both.size) + 0.0005
    said = f"In {len(c1):,} pairs, {both.mean():.2%} of the coordinates changed in both ({where})."
    case.measure("sbx_gene_rate", rate, error, said)
    check_every_coordinate(case, "crossover", both, where)

    c1, c2, p1, p2 = (a[both][:200_000] for a in (c1, c2, p1, p2))
    c, intact = _crossings(c1, c2, p1, p2), (1 - mutating) ** 2  # neither child mutates
    if not (_see_eta(case, c, intact, where) and _see_form(case, c, intact, where)):
        return
    plain = c.free & c.even
    for what, order in (("the lower parent's child", p1 < p2), ("the first child", True)):
        share = np.mean(((c1 < c2) != order)[plain])
        if rate < 0.99 and abs(share - 0.5) > 0.01 + 3 / np.sqrt(plain.sum()):
            evidence = (
                f"In {share:.1%} of the crossings, the higher value goes to {what} ({where})."
            )
            expected = "the two values go to the children at random"
            case.misfit("crossover", expected, "in a fixed order", evidence)


def _crossings(c1: Vector, c2: Vector, p1: Vector, p2: Vector) -> _Crossings:
    low, high, half = np.minimum(p1, p2), np.maximum(p1, p2), np.abs(p1 - p2) / 2
    down = ((low + high) / 2 - np.minimum(c1, c2)) / half
    up = (np.maximum(c1, c2) - (low + high) / 2) / half
    beta_down, beta_up = 1 + low / half, 1 + (1 - high) / half
    rough = np.log(2) / np.median(np.abs(np.log(np.abs(down + up) / 2)))  # η + 1
    far = np.clip(np.exp(16 / rough), 2, 25)
    even = np.abs(down - up) < max(1e-6, 2 * far**-rough)
    return _Crossings(down, up, beta_down, beta_up, np.minimum(beta_down, beta_up) > far, even)


def _see_eta(case: Case, c: _Crossings, intact: float, where: object) -> bool:
    """Far from the bounds both children have one Q. Says whether it is SBX at all."""
    if (kept := c.even[c.free].mean()) < 0.85 * intact:
        evidence = f"Far from the bounds, {kept:.0%} of crossings keep it ({where})."
        case.misfit("crossover", "SBX, which keeps the parents' sum", "another sum", evidence, _SBX)
        return False
    if (exchanged := np.mean(np.abs(c.down[c.free] - 1) < 1e-9)) > 0.02:
        evidence = f"{exchanged:.0%} of the crossed values are the other parent's own ({where})."
        case.misfit("crossover", "SBX's spread", "plain exchanges", evidence, _SBX)
        return False
    inner = -np.log(c.down[c.free & c.even & (c.down < 1) & (c.down > 0)])
    power = 1 / inner.mean()
    said = f"For {len(inner):,} spreads Q < 1, the mean of -ln Q is 1/{power:.2f} ({where})."
    case.measure("eta_c", power - 1, power / np.sqrt(len(inner)), said)
    return True


def _see_form(case: Case, c: _Crossings, intact: float, where: object) -> bool:
    """Near a bound only `unbounded` keeps the parents' sum. Says whether either form fits there."""
    power = case["eta_c"] + 1
    near = (np.minimum(c.beta_down, c.beta_up) ** -power > 0.05) & (c.down < 1)
    if near.sum() < 30:
        case.skip("No parent came near enough to a bound.", "sbx")
    else:
        kept = np.mean(np.abs(c.down - c.up)[near] < 1e-8)
        said = f"Near a bound, {kept:.0%} of {near.sum():,} crossings keep the sum ({where})."
        case.see("sbx", "unbounded" if kept > 0.3 * intact else "bounded", said)

    def draw(q: Vector, beta: Vector) -> Vector:
        """The u that gives this Q: (uA)^s if uA ≤ 1, else (2 − uA)^−s."""
        a = 2 - beta**-power if case["sbx"] == "bounded" else 2
        return np.where(q <= 1, np.abs(q) ** power, 2 - q**-power) / a

    u = draw(c.down, c.beta_down)
    apart = np.abs(u - draw(c.up, c.beta_up))
    alike = np.mean(apart[near] < 0.03) if near.sum() >= 30 else 1.0
    if case["sbx"] == "bounded" and alike < 0.8 * intact:
        evidence = f"Near a bound, one draw explains both children in {alike:.0%} ({where})."
        case.unnamed("sbx", "another way to keep to the box", evidence)
        return False
    wide = power < 8  # then the bounds matter even far from them
    sample = u[c.free & (c.even | ((c.down > 1) & (apart < 1e-4) & wide))][:30_000]
    margin = 0.02 if "eta_c" in case.findings or wide else 0.003
    check_fit(case, "crossover", "SBX's spread", sample, where=where, voids=_SBX, margin=margin)
    return True
