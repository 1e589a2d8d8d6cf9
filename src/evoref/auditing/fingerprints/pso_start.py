"""What PSO's first moves show: its space, velocity limit, topology and first velocities."""

import numpy as np

from evoref.auditing import lineage
from evoref.auditing.bench import cube, freeze
from evoref.auditing.case import Case, P, roundest
from evoref.auditing.fingerprints.pso_moves import Model, Moves, Space
from evoref.auditing.fit import share_p
from evoref.auditing.tape import Tape
from evoref.core.state import Matrix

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
    see_length(case, "v_max", space, (share - 1e-8, share + slack), relative, said)


def see_length(
    case: Case, name: str, space: Space, span: tuple[float, float], relative: bool, evidence: str
) -> None:
    if space.arctan:  # R is 1 there, so the two kinds are one
        relative = isinstance(case.claim.values[name], str)
    low, high = (share * (1 if relative and not space.arctan else space.width) for share in span)
    value = roundest((low + high) / 2, (high - low) / 2)
    case.see(name, f"{value}R" if relative else value, evidence, (low, high))


def attractors(u: Matrix, n: int) -> np.ndarray:
    """The particle that each one follows, read from two generations without progress."""
    score = []
    for i in range(n):
        own = u[i : 3 * n : n] - 0.5
        rows = []
        for t in (1, 2):
            basis = np.linalg.qr(own[:t].T)[0]
            new, others = own[t : t + 1], u[:n] - 0.5
            rows.append(lineage.kinship(*(a - a @ basis @ basis.T for a in (new, others)))[0])
        score.append(np.where(np.arange(n) == i, 5.0, np.max(rows, axis=0)))
    return np.argmax(score, axis=1)


def see_topology(case: Case, u: Matrix, tape: Tape) -> np.ndarray | None:
    """Gives the particle that each one follows, where no fixed rule says so."""
    n = case["population"]
    f, follows = tape.f[:n], attractors(u, n)
    around = (np.arange(n)[:, None] + [-2, -1, 1, 2]) % n
    ring = around[np.arange(n), f[around].argmin(axis=1)]
    rank, others = np.argsort(np.argsort(f)), follows != np.arange(n)
    if others.sum() < max(n / 4, 2):
        case.skip("Hardly any particle follows another.", "topology")
        return None
    shares = {"ring": np.mean((follows == ring)[others])}
    shares["global"] = np.mean(np.isin(follows, (f.argmin(), f.argmax()))[others])
    said = (
        f"{shares['global']:.0%} of the particles follow the best of all, and {shares['ring']:.0%} "
        f"the best of four neighbours ({tape})."
    )
    if fitting := {rule: 100.0 * share for rule, share in shares.items() if share > 0.85}:
        case.choose("topology", fitting, said)
        return None
    nearby = np.isin((follows - np.arange(n)) % n, (1, 2, n - 1, n - 2))[others]
    better = (rank[follows] <= rank).mean() > 0.95
    if better and share_p(nearby.sum(), len(nearby), min(4 / (n - 1), 1)) > P:
        case.see("topology", "random", said)
    else:
        case.unnamed("topology", "another neighbourhood", said)
    return follows


def check_outer_particles(case: Case) -> None:
    """A record by the first or last particle, which an index off by one leaves out, moves all."""
    bench, n = case.bench, case["population"]
    if not bench.repeatable or case["topology"] != "global" or abs(case["c2"]) < 0.05:
        return
    answers = freeze(5 * n, np.linspace(1, 2, n))
    answers[n // 2] = 0.5
    for call in (n, 2 * n - 1, *[n - 1] * (case["leader_init"] != "worst" and n > 2)):
        seed, record = bench.seed(), np.where(np.arange(5 * n) == call, 0.1, answers)
        tape, twin = (bench.tape(cube(30), script, seed) for script in (answers, record))
        if (tape.x == twin.x)[np.arange(5 * n) % n != call % n].all():
            evidence = f"A record at call {call + 1} changes no other particle's moves ({tape})."
            observed = f"particle {call % n + 1} of {n} is passed over"
            return case.misfit("move", "g is the best of all particles", observed, evidence)


def _likeness(values: Matrix, used: np.ndarray, axis: int) -> float:
    """The correlation of two used values that lie on one line along the axis."""
    centred, counts = np.where(used, values - values[used].mean(), 0), used.sum(axis=axis)
    products = (centred.sum(axis=axis) ** 2).sum() - (centred**2).sum()
    return float(products / max((counts * (counts - 1)).sum(), 200) / values[used].var())


def see_first_velocity(
    case: Case, model: Model, first: list[tuple[Space, Moves]], where: Tape
) -> None:
    """The part of a first step that the social pull cannot explain is w times the velocity."""
    if abs(model.w) < 0.05:
        return case.skip("With w = 0 it never acts.", "velocity_init", "v_init")
    largest = []
    for space, moves in reversed(first):
        x, step, pull = moves.x[0], moves.step[0], model.c2 * moves.social[0]
        low, high = np.minimum(pull, 0) * 1.01, np.maximum(pull, 0) * 1.01
        excess = (step - np.clip(step, low, high)) / model.w
        calm = (np.abs(x - 0.5) < 0.1) & (np.abs(pull) < 0.04)
        if calm.sum() < 20:
            return case.skip("Too few first steps were free of pulls.", "velocity_init", "v_init")
        reach = abs(model.w) * 1.25 * np.quantile(np.abs(excess[calm]), 0.95) + 0.01
        safe = calm | (x + low - reach > 0) & (x + high + reach < 1) | model.visible
        if case["velocity_limit"] == "wrap":  # the wider box is only compared, so its limit will do
            safe = calm | safe & (np.abs(pull) + reach < model.limit / (1 + (space != first[0][0])))
        size = np.abs(excess[safe])
        largest.append(float(size.max()) * space.width)
    space, size = first[0][0], np.sort(size)
    said = (
        f"First steps exceed the social pull by up to {size[-1]:.3g} of the box over w ({where})."
    )
    if abs(model.w) * size[-1] > 0.9 * model.limit:
        return case.skip("The velocity limit hides it.", "velocity_init", "v_init")
    if size[-1] < 1e-3:
        return case.see("velocity_init", "zero", said)
    near = safe & (np.abs(pull) < size[-1]) & (np.abs(x - 0.5) < 0.3)
    rest = (step - pull / 2) / model.w
    outward = np.corrcoef(x[near], rest[near])[0, 1] / max(0.2, 5 / np.sqrt(near.sum()))
    if outward < -1:
        return case.see("velocity_init", "half_gap", said + " They point to the centre.")
    if outward > 1:
        case.skip("It depends on the position.", "v_init")
        return case.unnamed("velocity_init", "one that grows with the position", said)
    if abs(model.w) * size[-1] > 1.3 * reach:
        expected = "first steps towards the best initial point"
        return case.misfit(
            "move", expected, "steps towards another", said, ["velocity_init", "v_init"]
        )
    for axis, sharers in enumerate(("particles", "coordinates")):
        if (alike := _likeness(rest, near, axis)) > 0.4:
            case.skip("The draws are not independent.", "v_init")
            said = f"Between {sharers}, first velocities correlate by {alike:.2f} ({where})."
            return case.unnamed("velocity_init", f"one draw that {sharers} share", said)
    backwards = np.mean(excess[safe] < -0.05 * size[-1]) > 0.1 * np.mean(size > 0.05 * size[-1])
    case.see("velocity_init", "uniform" if backwards else "positive", said)
    # The largest of many values lies just under their limit, by about the gap to the next ones.
    slack = 2 * (size[-1] - size[-8]) + 0.012 * size[-1]
    relative = largest[0] > 1.3 * largest[1]
    see_length(case, "v_init", space, (0.985 * size[-1], size[-1] + slack), relative, said)
