"""What PSO's first moves show: its space, its velocity limit and its first velocities."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evoref.auditing.fingerprints.pso.moves import Model, Moves, Space
from evoref.auditing.inference.case import Case, roundest
from evoref.auditing.probing.scripts import cube, freeze
from evoref.auditing.probing.tape import Tape
from evoref.core.state import Matrix

_FIRST = ("velocity_init", "v_init")
_WIDE = (1000.0, 300.0)  # half-widths: two boxes tell absolute lengths from relative ones


def _first_moves(case: Case, dim: int, half: float) -> Tape:
    """Particle 0 is the best, and no move improves anything."""
    n = case["population"]
    return case.bench.tape(cube(dim, half), freeze(2 * n, np.linspace(1, 2, n)))


def see_space(case: Case, dim: int) -> Space | None:
    """The box in which the rest is probed; None if points are evaluated in mid-move."""
    n, tape = case["population"], _first_moves(case, dim, _WIDE[0])
    changes = np.count_nonzero(np.diff(tape.x[n:], axis=0), axis=1)
    said = f"Successive points differ in {np.median(changes):.0f} coordinates ({tape})."
    if len(changes) and np.median(changes) <= 1:
        case.see("evaluate_after", "coordinate", said)
        return None
    case.see("evaluate_after", "particle", said)
    near = np.mean(np.abs(tape.x[n:]) < 10)
    said = f"{near:.0%} of the first moves end within 10 of the origin ({tape})."
    case.see("space", "arctan" if near > 0.1 else "box", said)
    if case["space"] == "arctan":
        _see_limit(case, [(Space(h, True), _first_moves(case, dim, h)) for h in (1.0, 3.0)])
        return Space(1.0, True)
    narrower = _first_moves(case, dim, _WIDE[1])
    _see_limit(case, [(Space(h, False), t) for h, t in zip(_WIDE, (tape, narrower), strict=True)])
    absolute = case["velocity_limit"] != "none" and not isinstance(case["v_max"], str)
    return Space(float(case["v_max"]) if absolute else 100.0, False)


def _see_limit(case: Case, tapes: list[tuple[Space, Tape]]) -> None:
    """A pile at one length of step is `clamp`; a sharp ceiling without one, `wrap`."""
    n, found = case["population"], []
    for space, tape in tapes:
        u = space.positions(tape)
        lengths = np.abs(u[n:] - u[:n])[~tape.on_bounds[n:]]
        values, counts = np.unique(lengths[lengths > 0].round(9), return_counts=True)
        if len(values) and counts.max() >= 10:
            found.append(("clamp", values[counts.argmax()], 1e-8, counts.max()))
        elif (
            len(values) and values[-1] < 0.9 and (edge := (values > 0.99 * values[-1]).sum()) >= 15
        ):
            found.append(("wrap", values[-1], 0.1 * values[-1] / edge, edge))
    space, tape = tapes[0]
    if not found:
        return case.see("velocity_limit", "none", f"First steps have no ceiling ({tape}).")
    rule, share, slack, count = found[0]
    said = f"{count} first steps are at a ceiling of {share * space.width:.4g} ({tape})."
    case.see("velocity_limit", rule, said)
    relative = len(found) == 2 and abs(found[1][1] / share - 1) < 0.1
    _see_length(case, "v_max", space, (share - 1e-8, share + slack), relative, said)


def _see_length(
    case: Case, name: str, space: Space, span: tuple[float, float], relative: bool, evidence: str
) -> None:
    if space.arctan:  # R is 1 there, so the two kinds are one
        relative = isinstance(case.claim.values[name], str)
    low, high = (share * (1 if relative and not space.arctan else space.width) for share in span)
    value = roundest((low + high) / 2, (high - low) / 2)
    case.see(name, f"{value}R" if relative else value, evidence, (low, high))


def see_first_velocity(
    case: Case, model: Model, first: list[tuple[Space, Moves]], where: Tape
) -> None:
    """`velocity_init` and `v_init`, from the first moves in a box and in one twice as wide."""
    if abs(model.w) < 0.05:
        return case.skip("With w = 0 it never acts.", *_FIRST)
    (space, moves), (wider_space, wider_moves) = first
    v, wider = (
        _velocities(moves, model),
        _velocities(wider_moves, replace(model, limit=model.limit / 2)),
    )
    if v is None or wider is None:
        return case.skip("Too few first steps were free of pulls.", *_FIRST)
    size = np.sort(np.abs(v.least[v.safe]))
    top = size[-1]
    said = f"First steps exceed the social pull by up to {top:.3g} of the box over w ({where})."
    if abs(model.w) * top > 0.9 * model.limit:
        return case.skip("The velocity limit hides it.", *_FIRST)
    if top < 1e-3:
        return case.see("velocity_init", "zero", said)
    x, pull = moves.x[0], model.c2 * moves.social[0]
    near = v.safe & (np.abs(pull) < top) & (np.abs(x - 0.5) < 0.3)
    outward = np.corrcoef(x[near], v.likely[near])[0, 1] / max(0.2, 5 / np.sqrt(near.sum()))
    if outward < -1:
        case.see("velocity_init", "half_gap", said + " They point to the centre.")
    elif outward > 1:
        case.skip("It depends on the position.", "v_init")
        case.unnamed("velocity_init", "one that grows with the position", said)
    elif abs(model.w) * top > 1.3 * v.reach:
        expected = "first steps towards the best initial point"
        case.misfit("move", expected, "steps towards another", said, _FIRST)
    elif _check_independent(case, v.likely, near, where):
        backwards = np.mean(v.least[v.safe] < -0.05 * top) > 0.1 * np.mean(size > 0.05 * top)
        case.see("velocity_init", "uniform" if backwards else "positive", said)
        # The largest of many values lies just under their limit, by about the gap to the next ones.
        slack = 2 * (top - size[-8]) + 0.012 * top
        relative = (
            np.abs(wider.least[wider.safe]).max() * wider_space.width > 1.3 * top * space.width
        )
        _see_length(case, "v_init", space, (0.985 * top, top + slack), relative, said)


class _Velocities(NamedTuple):
    """The part of a first step that the social pull cannot explain is w times the velocity."""

    least: Matrix  # whatever the pull's random factor was
    likely: Matrix  # if it was ½
    safe: np.ndarray  # no repair or limit can have hidden the step
    reach: float  # a bound on |w v|


def _velocities(moves: Moves, model: Model) -> _Velocities | None:
    x, step, pull = moves.x[0], moves.step[0], model.c2 * moves.social[0]
    low, high = np.minimum(pull, 0) * 1.01, np.maximum(pull, 0) * 1.01
    least = (step - np.clip(step, low, high)) / model.w
    calm = (np.abs(x - 0.5) < 0.1) & (np.abs(pull) < 0.04)
    if calm.sum() < 20:
        return None
    reach = abs(model.w) * 1.25 * np.quantile(np.abs(least[calm]), 0.95) + 0.01
    safe = ((x + low - reach > 0) & (x + high + reach < 1)) | model.visible
    if model.wraps:
        safe &= np.abs(pull) + reach < model.limit
    return _Velocities(least, (step - pull / 2) / model.w, safe | calm, reach)


def _check_independent(case: Case, v: Matrix, used: np.ndarray, where: Tape) -> bool:
    """The correlation of two used values in one coordinate, and of two in one particle."""
    centred = np.where(used, v - v[used].mean(), 0)
    for axis, sharers in enumerate(("particles", "coordinates")):
        counts = used.sum(axis=axis)
        products = (centred.sum(axis=axis) ** 2).sum() - (centred**2).sum()
        if (alike := products / max((counts * (counts - 1)).sum(), 200) / v[used].var()) > 0.4:
            case.skip("The draws are not independent.", "v_init")
            said = f"Between {sharers}, first velocities correlate by {alike:.2f} ({where})."
            case.unnamed("velocity_init", f"one draw that {sharers} share", said)
            return False
    return True
