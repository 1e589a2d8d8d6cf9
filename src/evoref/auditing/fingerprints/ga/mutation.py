"""The GA's polynomial mutation, measured on the coordinates that did not cross."""

import numpy as np
from scipy import optimize

from evoref.auditing.fingerprints.ga.pairs import Brood
from evoref.auditing.inference.case import Case, P
from evoref.auditing.inference.fit import check_fit, counts_p, left_out, share_p, spread_is_odd
from evoref.core.state import Vector

_SIZES = ("mutation_form", "eta_m")
_RATES = ("mutation_rate", "pm")


def see_mutation(case: Case, broods: list[Brood], where: object) -> float:
    """Name the rate and the size of mutations, and give the share of coordinates that mutate."""
    mutated = [b.exposed & b.changed for b in broods]
    n = np.concatenate([b.exposed.sum(axis=1) for b in broods])
    k = np.concatenate([mask.sum(axis=1) for mask in mutated])
    dim = np.concatenate([np.full(len(b.children), b.children.shape[1]) for b in broods])
    if n.sum() < 1000:
        case.skip("Every coordinate crosses, so mutations cannot be told apart.", *_RATES, *_SIZES)
        return case["pm"]
    _see_rate(case, n, k, dim, where)
    one_size = np.concatenate([mask for mask in mutated if mask.shape[1] == dim[0]])
    check_every_coordinate(case, "mutation", one_size, where)
    x = np.concatenate([b.parents[mask] for b, mask in zip(broods, mutated, strict=True)])
    new = np.concatenate([b.children[mask] for b, mask in zip(broods, mutated, strict=True)])
    _see_size(case, x, new, where)
    return float(k[dim == dim[0]].sum() / n[dim == dim[0]].sum())


def _see_rate(case: Case, n: np.ndarray, k: np.ndarray, dim: np.ndarray, where: object) -> None:
    """`mutation_rate` and `pm`. Each child has k mutations in n uncrossed coordinates of `dim`."""
    (n, k, dim), times = np.unique([n, k, dim], axis=1, return_counts=True)

    def chances(rule: str, pm: float) -> tuple[float, Vector]:
        """That a child is mutated at all, and then that each coordinate is."""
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
    testable = child == 1 and np.median(mean) > 0.5
    if testable and not 0.8 < chi / cells < 1.25 and spread_is_odd(chi, cells):
        evidence = f"The counts vary {chi / cells:.2f} times as much as chance has it. {said}"
        case.misfit(
            "mutation", "independent mutations", "clustered or fixed counts", evidence, _RATES
        )


def _see_size(case: Case, x: Vector, new: Vector, where: object) -> None:
    """`mutation_form` and `eta_m`, from the values before and after."""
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
    downwards, by_place = (new < x).sum(), np.bincount((x * 8).astype(int), minlength=8)
    lopsided = min(share_p(downwards, len(x), 0.5), counts_p(by_place)) < P / 10
    if fitting and (walled > 2 + len(x) / 5000 or lopsided):
        evidence = f"Of {len(x):,}, {walled} reach a bound and {downwards:,} go down ({where})."
        case.misfit("mutation", "the polynomial mutation", "other steps", evidence, _SIZES)


def check_every_coordinate(case: Case, check: str, changed: np.ndarray, where: object) -> None:
    if why := left_out("coordinate", changed.sum(axis=0)):
        evidence = f"Of {changed.sum():,} changes by {check}, {why} ({where})."
        case.misfit(check, "one chance for all coordinates", "one that is left out", evidence)
