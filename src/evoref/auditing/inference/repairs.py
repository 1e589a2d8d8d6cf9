"""Name the bound repair, from steps whose raw values are known or can be simulated."""

import numpy as np

from evoref.auditing.inference.case import Case
from evoref.auditing.inference.fit import flaw
from evoref.auditing.probing.tape import Tape
from evoref.core.state import Matrix, Vector

RULES = ("clip", "none", "resample", "reflect", "toward_base")
_CELLS = 16  # that the box is cut into; four more are for its bounds and what lies beyond


def repaired(rng: np.random.Generator, rule: str, raw: np.ndarray, base: np.ndarray) -> np.ndarray:
    """What a rule makes of raw values, where the box is 0..1."""
    if rule in ("none", "clip_late"):
        return raw
    bound = np.clip(raw, 0, 1)
    if rule == "clip":
        return bound
    if rule == "reflect":
        return np.clip(2 * bound - raw, 0, 1)
    u = rng.random(raw.shape)
    return np.where(bound == raw, raw, u if rule == "resample" else bound + u * (base - bound))


def see_late_clipping(case: Case, tape: Tape) -> None:
    """Points that seemed unrepaired may be clipped once they are members."""
    if tape.clipped_late and case["bounds"] == "none":
        said = f"{tape.clipped_late} points outside the box came back clipped ({tape})."
        case.see("bounds", "clip_late", said)


def name_from_known(case: Case, raw: Vector, seen: Vector, base: Vector, where: object) -> None:
    """Each raw value is known, and lies outside 0..1."""
    if len(raw) < 40:
        return case.skip("Too few steps left the box.", "bounds")
    bound = np.clip(raw, 0, 1)
    said = f"Of {len(raw):,} coordinates that left the box"
    for rule in ("clip", "none", "reflect"):
        share = np.mean(np.abs(repaired(case.rng, rule, raw, base) - seen) < 1e-9)
        if share > 0.97:
            return case.see("bounds", rule, f"{said}, {share:.1%} are as {rule} has it ({where}).")
    with np.errstate(all="ignore"):
        towards = (seen - bound) / (base - bound)
    towards = towards[base != bound]
    for rule, u, place in (
        ("toward_base", towards, "between the bound and the base vector"),
        ("resample", np.abs(seen - bound), "over the box"),
    ):
        if np.mean((u >= 0) & (u <= 1 + 1e-9)) > 0.97 and not flaw(u):
            return case.see("bounds", rule, f"{said}, the values are uniform {place} ({where}).")
    guesses = {
        "the midpoint of the bound and the base vector": (bound + base) / 2,
        "the base vector's value": base,
        "a wrap round to the other side": raw % 1,
        "the opposite bound": 1 - bound,
    }
    fitting = (k for k, v in guesses.items() if np.mean(np.abs(v - seen) < 1e-9) > 0.9)
    low, high = (seen[bound == side] for side in (0, 1))
    evidence = (
        f"{said}, {np.mean(seen == bound):.0%} are on the bound and "
        f"{np.mean((seen < 0) | (seen > 1)):.0%} outside. With the box as 0..1, those from below "
        f"average {low.sum() / max(len(low), 1):.2f} and those from above "
        f"{high.sum() / max(len(high), 1):.2f} ({where})."
    )
    case.unnamed("bounds", next(fitting, "another repair"), evidence)


def name_from_simulated(case: Case, raw: Matrix, seen: Vector, base: Vector, where: object) -> None:
    """Each column of `raw` simulates one step. The likelihood comes from a table of counts."""
    centre = raw[: len(raw) // 3].mean(axis=0)  # other draws than those that are counted
    raw = raw[len(raw) // 3 :]
    shape = 3 + 4, 8 + 4, _CELLS + 4  # where a step aims, where it starts, and where it ends
    context = _cell(centre, 3), _cell(base, 8)
    scores, noise = {}, int(case.rng.integers(2**31))
    for rule in RULES:
        final = repaired(np.random.default_rng(noise), rule, raw, base)
        cells = np.ravel_multi_index((*context, _cell(final, _CELLS)), shape)
        counts = np.bincount(cells.ravel(), minlength=np.prod(shape)).reshape(shape) + 0.5
        chances = counts / counts.sum(axis=2, keepdims=True)
        scores[rule] = np.log(chances)[*context, _cell(seen, _CELLS)].sum()
    evidence = (
        f"About {np.mean((raw < 0) | (raw > 1)):.0%} of {len(seen):,} steps must leave the box. "
        f"{np.mean((seen < 0) | (seen > 1)):.1%} ended outside and "
        f"{np.mean((seen == 0) | (seen == 1)):.1%} on a bound; each repair was simulated ({where})."
    )
    case.choose("bounds", scores, evidence, lead=12)


def _cell(u: np.ndarray, inner: int) -> np.ndarray:
    """Below the box, on its lower bound, in one of the inner cells, on the upper bound, above."""
    bent = np.arccos(1 - 2 * np.clip(u, 0, 1)) / np.pi  # finer near the bounds
    within = 2 + np.minimum(bent * inner, inner - 1).astype(np.intp)
    return within - (u <= 0) - (u < 0) + (u >= 1) + (u > 1)
