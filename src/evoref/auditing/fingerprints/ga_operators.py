"""The GA's two operators, measured on broods: SBX and the polynomial mutation."""

import numpy as np
from scipy import optimize, special

from evoref.auditing.case import Case, P
from evoref.auditing.fingerprints.ga_pairs import Brood
from evoref.auditing.fit import check_fit, counts_p, left_out, share_p
from evoref.auditing.lineage import same
from evoref.core.state import Vector

SBX = ("sbx", "eta_c", "sbx_gene_rate")
_SIZES = ("mutation_form", "eta_m")
_RATES = ("mutation_rate", "pm")


def crossover(case: Case, broods: list[Brood], mutating: float, where: object) -> None:
    rows = []
    for b in broods:
        first = np.flatnonzero(b.sibling > np.arange(len(b.sibling)))
        pair = (first, b.sibling[first])
        rows.append(np.stack([a[k] for a in (b.children, b.parents) for k in pair]))
    c1, c2, p1, p2 = np.concatenate(rows, axis=1)
    if len(c1) < 30:
        return case.skip("Hardly any pair is crossed.", *SBX)
    both = ~same(c1, p1) & ~same(c2, p2)
    rate = (both.mean() - mutating**2) / (1 - mutating**2)
    error = np.sqrt((rate * (1 - rate) + 1 / both.size) / both.size) + 0.0005
    said = f"In {len(c1):,} pairs, {both.mean():.2%} of the coordinates changed in both ({where})."
    case.measure("sbx_gene_rate", rate, error, said)
    _every_coordinate(case, "crossover", both, where)

    c1, c2, p1, p2 = (a[both][:200_000] for a in (c1, c2, p1, p2))
    low, high, half = np.minimum(p1, p2), np.maximum(p1, p2), np.abs(p1 - p2) / 2
    down = ((low + high) / 2 - np.minimum(c1, c2)) / half  # each child's spread Q
    up = (np.maximum(c1, c2) - (low + high) / 2) / half
    beta_down, beta_up = 1 + low / half, 1 + (1 - high) / half
    beta = np.minimum(beta_down, beta_up)
    rough = np.log(2) / np.median(np.abs(np.log(np.abs(down + up) / 2)))  # η + 1
    # Far from the bounds both children have one Q, unless one of them then mutated.
    free = beta > np.clip(np.exp(16 / rough), 2, 25)
    even = np.abs(down - up) < max(1e-6, 2 * np.clip(np.exp(16 / rough), 2, 25) ** -rough)
    if even[free].mean() < 0.85 * (1 - mutating) ** 2:
        evidence = f"Far from the bounds, {even[free].mean():.0%} of crossings keep it ({where})."
        return case.misfit(
            "crossover", "SBX, which keeps the parents' sum", "another sum", evidence, SBX
        )
    if (exchanged := np.mean(np.abs(down[free] - 1) < 1e-9)) > 0.02:
        evidence = f"{exchanged:.0%} of the crossed values are the other parent's own ({where})."
        return case.misfit("crossover", "SBX's spread", "plain exchanges", evidence, SBX)
    inner = -np.log(down[free & even & (down < 1) & (down > 0)])
    power = 1 / inner.mean()
    said = f"For {len(inner):,} spreads Q < 1, the mean of -ln Q is 1/{power:.2f} ({where})."
    case.measure("eta_c", power - 1, power / np.sqrt(len(inner)), said)
    power = case["eta_c"] + 1
    near = (beta**-power > 0.05) & (down < 1)
    if near.sum() < 30:
        case.skip("No parent came near enough to a bound.", "sbx")
    else:
        kept = np.mean(np.abs(down - up)[near] < 1e-8)
        said = f"Near a bound, {kept:.0%} of {near.sum():,} crossings keep the sum ({where})."
        case.see("sbx", "unbounded" if kept > 0.3 * (1 - mutating) ** 2 else "bounded", said)

    def draw(q: Vector, beta: Vector) -> Vector:
        """The u that gives this Q: (uA)^s if uA ≤ 1, else (2 − uA)^−s."""
        a = 2 - beta**-power if case["sbx"] == "bounded" else 2
        return np.where(q <= 1, np.abs(q) ** power, 2 - q**-power) / a

    u = draw(down, beta_down)
    alike = np.mean(np.abs(u - draw(up, beta_up))[near] < 0.03) if near.sum() >= 30 else 1.0
    if case["sbx"] == "bounded" and alike < 0.8 * (1 - mutating) ** 2:
        evidence = f"Near a bound, one draw explains both children in {alike:.0%} ({where})."
        return case.unnamed("sbx", "another way to keep to the box", evidence)
    margin = 0.02 if "eta_c" in case.findings or power < 8 else 0.003
    sample = u[free & (even | (down > 1) & (np.abs(u - draw(up, beta_up)) < 1e-4) & (power < 8))][
        :30_000
    ]
    check_fit(case, "crossover", "SBX's spread", sample, where=where, voids=SBX, margin=margin)
    for what, order in (("the lower parent's child", p1 < p2), ("the first child", True)):
        share = np.mean(((c1 < c2) != order)[free & even])
        slack = 0.01 + 3 / np.sqrt((free & even).sum())
        if rate < 0.99 and abs(share - 0.5) > slack:
            evidence = (
                f"In {share:.1%} of the crossings, the higher value goes to {what} ({where})."
            )
            expected = "the two values go to the children at random"
            case.misfit("crossover", expected, "in a fixed order", evidence)


def mutation(case: Case, broods: list[Brood], where: object) -> float:
    """Name the rate and the size of mutations, and give the share of coordinates that mutate."""
    masks = [(b.exposed, b.exposed & b.changed) for b in broods]
    n, k = (np.concatenate([m[i].sum(axis=1) for m in masks]) for i in (0, 1))
    dim = np.concatenate([np.full(len(b.children), b.children.shape[1]) for b in broods])
    if n.sum() < 1000:
        case.skip("Every coordinate crosses, so mutations cannot be told apart.", *_RATES, *_SIZES)
        return case["pm"]
    _rate(case, n, k, dim, where)
    mutated = np.concatenate([m[1] for m in masks if m[1].shape[1] == dim[0]])
    _every_coordinate(case, "mutation", mutated, where)
    x, new = (
        np.concatenate([getattr(b, a)[m[1]] for b, m in zip(broods, masks, strict=True)])
        for a in ("parents", "children")
    )
    _size(case, x, new, where)
    return float(k[dim == dim[0]].sum() / n[dim == dim[0]].sum())


def _every_coordinate(case: Case, check: str, changed: np.ndarray, where: object) -> None:
    if why := left_out("coordinate", changed.sum(axis=0)):
        evidence = f"Of {changed.sum():,} changes by {check}, {why} ({where})."
        case.misfit(check, "one chance for all coordinates", "one that is left out", evidence)


def _rate(case: Case, n: np.ndarray, k: np.ndarray, dim: np.ndarray, where: object) -> None:
    (n, k, dim), times = np.unique([n, k, dim], axis=1, return_counts=True)

    def chances(rule: str, pm: float) -> tuple[float, Vector]:
        per_gene = {"over_d": pm / dim, "per_child": 1 / dim}.get(rule, np.full(len(dim), pm))
        return (pm if rule in ("per_child", "twice") else 1.0), np.clip(per_gene, 1e-12, 1 - 1e-12)

    def likelihood(rule: str, pm: float) -> float:
        child, gene = chances(rule, pm)
        mutated = np.log(max(child, 1e-300)) + k * np.log(gene) + (n - k) * np.log1p(-gene)
        return float(times @ np.logaddexp(mutated, np.where(k == 0, np.log1p(-child), -np.inf)))

    fits, scores, claimed = {}, {}, case["pm"]
    for rule in case.choices("mutation_rate"):
        best = optimize.minimize_scalar(
            lambda log, rule=rule: -likelihood(rule, np.exp(log)),
            bounds=(-16, 0),
            method="bounded",
        )
        fits[rule] = float(np.exp(best.x)), -best.fun
        scores[rule] = max(likelihood(rule, claimed), -best.fun - 6)  # a second change costs
    count = int(times @ k)
    said = (
        f"{count:,} mutations in {times @ n:,} uncrossed coordinates, counted by child ({where})."
    )
    case.choose("mutation_rate", scores, said, lead=5)
    rule = case["mutation_rate"]
    pm, top = fits[rule]
    grid = np.append(
        np.minimum(pm * np.exp(np.linspace(-1, 1, 41) * 9 / np.sqrt(count + 1)), 1), claimed
    )
    allowed = [p for p in grid if likelihood(rule, p) > top - 8]
    error = (max(allowed) - min(allowed)) / 8 + pm / (4 * np.sqrt(count + 1)) * 0.1
    case.measure("pm", pm, max(error, abs(claimed - pm) / 3.9 * (claimed in allowed)), said)
    child, gene = chances(rule, case["pm"])
    mean = child * n * gene
    variance = child * n * gene * (1 - gene) + child * (1 - child) * (n * gene) ** 2
    chi, cells = times @ ((k - mean) ** 2 / np.maximum(variance, 1e-9)), times[n > 0].sum()
    if (
        child == 1
        and np.median(mean) > 0.5
        and not 0.8 < chi / cells < 1.25
        and not P < special.chdtrc(cells, chi) < 1 - P
    ):
        evidence = f"The counts vary {chi / cells:.2f} times as much as chance has it. {said}"
        case.misfit(
            "mutation", "independent mutations", "clustered or fixed counts", evidence, _RATES
        )


def _size(case: Case, x: Vector, new: Vector, where: object) -> None:
    if len(x) < 25:
        return case.skip("Mutations are too rare.", *_SIZES)
    room, step = np.where(new < x, x, 1 - x), np.abs(new - x)

    def terms(form: str, power: float) -> tuple[Vector, Vector]:
        """For each step, its draw v in 0..1 and its log-density."""
        scale, floor = (1.0, (1 - room) ** power) if form == "range" else (room, 0.0)
        rest = np.clip(1 - step / scale, 1e-300, 1)
        density = np.log(power / scale / (1 - floor)) + (power - 1) * np.log(rest)
        return (rest**power - floor) / (1 - floor), np.maximum(density, -12)

    fits = {}
    for form in case.choices("mutation_form"):
        fits[form] = optimize.minimize_scalar(
            lambda log, form=form: -terms(form, np.exp(log))[1].sum(),
            bounds=(0, 10),
            method="bounded",
            options={"xatol": 1e-4},
        )
    said = f"{len(x):,} mutations have a median size of {np.median(step):.3g} of the box ({where})."
    case.choose("mutation_form", {form: -fit.fun for form, fit in fits.items()}, said)
    power = float(np.exp(fits[case["mutation_form"]].x))
    if "mutation_form" in case.estimates:
        case.measure("eta_m", power - 1, 1.1 * power / np.sqrt(len(x)), said)
    else:
        return case.skip("It depends on the form.", "eta_m")
    v = terms(case["mutation_form"], power)[0]
    u = np.where(new < x, v / 2, 1 - v / 2)
    fitting = check_fit(
        case, "mutation", "the polynomial mutation", u, where=where, voids=_SIZES, margin=0.003
    )
    walled = np.count_nonzero((new <= 0) | (new >= 1))
    if fitting and (
        walled > 2 + len(x) / 5000
        or min(
            share_p((new < x).sum(), len(x), 0.5),
            counts_p(np.bincount((x * 8).astype(int), minlength=8)),
        )
        < P / 10
    ):
        evidence = (
            f"Of {len(x):,}, {walled} reach a bound and {(new < x).sum():,} go down ({where})."
        )
        case.misfit("mutation", "the polynomial mutation", "other steps", evidence, _SIZES)
