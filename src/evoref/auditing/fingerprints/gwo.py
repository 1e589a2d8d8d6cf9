"""GWO. A wolf's move has a known mean and variance, given the three leaders."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from evoref.auditing.inference import opening, reevaluation, repairs
from evoref.auditing.inference.case import Case
from evoref.auditing.inference.fit import DRAWS, check_fit, flaw, ranks
from evoref.auditing.inference.replay import Values, name_options
from evoref.auditing.probing.scripts import cube, drift, uneven
from evoref.auditing.probing.tape import Tape
from evoref.core.state import Matrix, Vector

_OPTIONS = ("update", "leaders", "leader_init", "replacement", "reorder", "schedule")
_FORMULA = "the mean over three leaders P of P - a (2U - 1) |2U P - x|"


class Moves(NamedTuple):
    """For each move: the wolf and its leaders as indices into the tape (−1: the origin), and a."""

    wolf: np.ndarray
    leaders: np.ndarray
    a: Vector


def examine(case: Case) -> None:
    bench = case.bench
    n = opening.see_population(case, bench.dimension(1500))
    opening.check_start(case, n, 100)
    reevaluation.require_stored_values(case, n)
    answers = drift(case.rng, n, 8)
    best = np.argsort(answers[:n])[:3]  # last and improving, or `scan` could equal `best`
    answers[:n] = np.append(np.delete(answers[:n], best), answers[best[::-1]])
    dim = bench.dimension(int(np.clip(3000 // n, 40, 300)))
    tape = bench.tape(cube(dim), answers, whole_run=True, at_least=6 * n)
    evidence = f"The leaders and wolves were replayed under each value ({tape})."
    name_options(case, _OPTIONS, lambda o: _likelihood(tape, _replay(tape, o)), evidence, 40, 3)
    if _fits(case, tape):
        long = bench.tape(uneven(8), drift(case.rng, n, 40), whole_run=True, at_least=6 * n)
        q = _quantiles(case, long, _replay(long, case.values))
        check_fit(case, "move", _FORMULA, q, *_groups(q, n), where=long, voids=_OPTIONS)


def _replay(tape: Tape, o: Values) -> Moves:
    n, f = o["population"], [*tape.f.tolist(), np.inf]
    wolves, leaders = list(range(n)), [-1, -1, -1]

    def challenge(k: int) -> None:
        for place in range(3):
            if f[k] < f[leaders[place]]:
                if o["leaders"] == "demote":
                    leaders[place + 1 :] = leaders[place:2]
                leaders[place] = k
                return

    if o["leader_init"] == "scan":
        for k in wolves:
            challenge(k)
    else:
        leaders = sorted(wolves, key=f.__getitem__, reverse=o["leader_init"] == "worst")[:3]
    rows = []
    for call in range(n, len(tape)):
        i = call % n
        if i == 0 and o["reorder"] == "sort":
            wolves.sort(key=f.__getitem__)
        if i == 0 or o["update"] == "async":
            current = o["leaders"] == "current"
            followed = sorted(wolves, key=f.__getitem__)[:3] if current else leaders.copy()
        rows.append((wolves[i], *followed))
        challenge(call)
        if o["replacement"] == "always" or f[call] < f[wolves[i]]:
            wolves[i] = call
    table = np.array(rows)
    return Moves(table[:, 0], table[:, 1:], _schedule(tape, o))


def _schedule(tape: Tape, o: Values) -> Vector:
    """The value of a at each move."""
    n, budget = o["population"], tape.probe.budget - tape.probe.skip
    t, planned = np.arange(n, len(tape)) // n, math.ceil(budget / n)
    progress = {
        "from_zero": (t - 1) / planned,
        "spent": t * n / budget,
        "to_one": t / (planned - 1),
        "fixed": t / 10_000,
    }[o["schedule"]]
    return 2 * (1 - progress)


def _points(tape: Tape, moves: Moves) -> tuple[Matrix, np.ndarray]:
    x = np.vstack([tape.x, np.zeros(tape.x.shape[1])])
    return x[moves.wolf], x[moves.leaders]


def _likelihood(tape: Tape, moves: Moves) -> float:
    """Normal, with variance a² Σ((P − x)² + P²/3)/27; censored at the bounds, with a floor."""
    x, leaders = _points(tape, moves)
    spread = np.sqrt(((leaders - x[:, None]) ** 2 + leaders**2 / 3).sum(axis=1) / 27)
    sd = np.maximum(moves.a[:, None] * spread, 1e-3)
    z = (tape.x[-len(x) :] - leaders.mean(axis=1)) / sd
    density = np.exp(-np.minimum(z * z, 200) / 2) / (sd * np.sqrt(2 * np.pi))
    wall = tape.on_bounds[-len(x) :]
    density[wall] = special.ndtr(-z[wall] * np.sign(tape.x[-len(x) :][wall]))
    return float(np.log(density + 1e-4).sum())


def _raw(case: Case, tape: Tape, moves: Moves) -> np.ndarray:
    """Simulated moves before any repair, with the box as 0..1."""
    x, leaders = _points(tape, moves)
    u = case.rng.random((2, DRAWS, *leaders.shape), np.float32)
    distance = np.abs(2 * u[1] * leaders.astype(np.float32) - x[:, None].astype(np.float32))
    raw = leaders.mean(axis=1) - moves.a[:, None] * ((2 * u[0] - 1) * distance).mean(axis=2)
    return (raw - tape.probe.lower) / (tape.probe.upper - tape.probe.lower)


def _quantiles(case: Case, tape: Tape, moves: Moves, raw: np.ndarray | None = None) -> np.ndarray:
    u, raw = tape.unit, _raw(case, tape, moves) if raw is None else raw
    final = repairs.repaired(case.rng, case["bounds"], raw, u[moves.wolf])
    return ranks(case.rng, u[-len(moves.a) :], final)


def _groups(q: np.ndarray, n: int) -> list[tuple[str, np.ndarray]]:
    move = np.arange(len(q))[:, None]
    return [("move", move), ("generation", move // n), ("coordinate", np.arange(q.shape[1]))]


def _fits(case: Case, tape: Tape) -> bool:
    """Name `bounds`, and check the moves. A misfit that other values of a cure is `schedule`."""
    n, u, moves = case["population"], tape.unit, _replay(tape, case.values)
    raw = _raw(case, tape, moves)
    repairs.name_from_simulated(
        case, raw.reshape(DRAWS, -1), u[n:].ravel(), u[moves.wolf].ravel(), tape
    )
    q = _quantiles(case, tape, moves, raw)
    if flaw(q, *_groups(q, n)):
        moves = _with_own_schedule(case, tape, moves)
        refitted = _quantiles(case, tape, moves)
        if not flaw(refitted, *_groups(q, n), margin=0.01):
            sizes = ", ".join(f"{a:.2f}" for a in moves.a[::n])
            evidence = f"With a budget of 8 generations, these values of a fit the moves ({tape})."
            case.unnamed("schedule", f"a = {sizes}", evidence)
            return False
    voids = (*_OPTIONS, "bounds")
    return check_fit(case, "move", _FORMULA, q, *_groups(q, n), where=tape, voids=voids)


def _with_own_schedule(case: Case, tape: Tape, moves: Moves) -> Moves:
    """Each generation's a, scaled until simulated moves stray as far from the leaders as seen."""
    n, u = case["population"], tape.unit
    centre = _raw(case, tape, moves._replace(a=0 * moves.a))[0]
    steps = _raw(case, tape, moves._replace(a=1 + 0 * moves.a))[:4] - centre
    generation, a = np.arange(len(moves.a)) // n, np.ones(len(moves.a))
    seen = np.bincount(generation, np.abs(u[n:] - centre).sum(axis=1))
    for _ in range(8):
        final = repairs.repaired(
            case.rng, case["bounds"], centre + a[:, None] * steps, u[moves.wolf]
        )
        simulated = np.bincount(generation, np.abs(final - centre).mean(axis=0).sum(axis=1))
        a = a * (seen / np.maximum(simulated, 1e-300))[generation]
    return moves._replace(a=a)
