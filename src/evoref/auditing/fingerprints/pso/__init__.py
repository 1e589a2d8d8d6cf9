"""PSO. A step is linear in the last step and two pulls, so a regression finds w, c₁ and c₂."""

from dataclasses import replace

import numpy as np

from evoref.auditing.fingerprints.pso import coefficients, start, topology, walls
from evoref.auditing.fingerprints.pso.coefficients import GENERATIONS
from evoref.auditing.fingerprints.pso.moves import Model, Moves, Space, replay, simulate, steps
from evoref.auditing.inference import lineage, opening, reevaluation, repairs
from evoref.auditing.inference.case import Case
from evoref.auditing.inference.fit import DRAWS, check_fit, ranks
from evoref.auditing.inference.replay import Values, name_options
from evoref.auditing.probing.bench import NoGrip
from evoref.auditing.probing.scripts import cube, drift, freeze
from evoref.auditing.probing.tape import WORSE, Tape
from evoref.core.state import Vector

_FORMULA = "v = w v + c1 U (p - x) + c2 U (g - x), with fresh draws"
_STEP = ("w", "c1", "c2", "inertia", "random_factors")
_MEMORY = ("update", "replacement", "ties", "leader_init")


def examine(case: Case) -> None:
    bench = case.bench
    n = opening.see_population(case, bench.dimension(1000))
    if lineage.repeats(bench.tape(cube(20), freeze(2 * n)).x)[n:].all():
        evidence = f"Calls {n + 1} to {2 * n} repeat the initial points."
        case.misfit("setup_calls", 0, f"{n} repeated", evidence)
        bench.skip += n
    opening.check_start(case, n, 100)
    reevaluation.require_stored_values(case, n)
    dim = bench.dimension(int(np.clip(45_000 // n, 400, 3000)))
    if (space := start.see_space(case, dim)) is None:
        return
    tape = bench.tape(cube(dim, space.half), _steady(case, n), whole_run=True, at_least=5 * n)
    follows = topology.see_topology(case, space.positions(tape), tape)
    if follows is None:
        tape = bench.tape(
            cube(dim, space.half), _contested(case, n), whole_run=True, at_least=5 * n
        )
    # Random repairs can hide `greedy` from the replay, so it is tried if nothing else fits.
    greedy, fits = case.copy(), len(case.fits)
    greedy.see("replacement", "greedy", f"Steps fit only if they start at the bests ({tape}).")
    for reading, settled in ((case, ""), (greedy, "replacement")):
        try:
            _see_flight(reading, space, tape, follows, settled)
        except NoGrip as reason:
            reading.skip("No model of its steps was found.", *_MEMORY)
            reading.no_grip = str(reason)
        # A wrong reading may leave so few steps to check that none misfits.
        checked = len(reading.fits) > fits or reading["random_factors"] == "per_particle"
        if checked and _stands(reading):
            case.adopt(reading)
            break
    if _stands(case):
        topology.check_outer_particles(case)


def _stands(case: Case) -> bool:
    return not case.no_grip and "move" not in case.findings


def _see_flight(
    case: Case, space: Space, tape: Tape, follows: np.ndarray | None, settled: str
) -> None:
    """Everything about a step, apart from the option that is `settled`."""
    bench, n, dim, u = case.bench, case["population"], tape.x.shape[1], space.positions(tape)

    def score(o: Values) -> float:
        return _explained(replay(u[:, :250], tape.f, o, follows))

    options: tuple[str, ...] = _MEMORY if case["topology"] == "global" else _MEMORY[:-1]
    options = tuple(name for name in options if name != settled)
    evidence = f"Steps were regressed on the bests that each value leaves ({tape})."
    name_options(case, options, score, evidence, lead=40)
    moves = replay(u, tape.f, case.values, follows)
    model = coefficients.see_coefficients(case, moves, space, tape)
    if min(case["c1"], case["c2"]) < -0.05:
        evidence = f"The pulls come out as {case['c1']:.2f} and {case['c2']:.2f} ({tape})."
        return case.misfit("move", _FORMULA, "a push away from a best", evidence, _STEP + _MEMORY)
    wider = Space(2 * space.half, space.arctan)
    again = bench.tape(cube(dim, wider.half), freeze(3 * n, np.linspace(1, 2, n)))
    v = wider.positions(again)
    links = None if follows is None else topology.attractors(v, n)  # each run has its own
    first = [(space, moves), (wider, replay(v, again.f, case.values, links))]
    start.see_first_velocity(case, model, first, tape)
    walls.see_walls(case, moves, model, space, tape)
    independent = case["random_factors"] == "per_coordinate"
    if independent and _fits(case, moves, model, tape) and follows is None:
        _whole_run(case, model, space)


def _steady(case: Case, n: int) -> Vector:
    """Two generations without progress; then gains and ties that never change the ranking."""
    rank = case.rng.permutation(n) + 1.0
    rows, best = [rank, WORSE + n + rank, 2 * (WORSE + n) + rank], rank
    for t in range(3, GENERATIONS):
        kind = case.rng.choice(3, n, p=(0.3, 0.2, 0.5))
        kind[rank == 1] = 0
        best = best - 0.1 * (kind == 0)
        rows.append(np.where(kind == 2, t * (WORSE + n) + rank, best))
    return np.concatenate(rows)


def _contested(case: Case, n: int) -> Vector:
    """The lead changes hands, and a fifth of the answers tie with their particle's best."""
    answers = drift(case.rng, n, GENERATIONS).reshape(-1, n)
    answers[0, 0] = answers[0].min() - 0.01  # its first step is then free of pulls
    for t in range(1, GENERATIONS):
        tied = case.rng.random(n) < 0.2
        answers[t, tied] = answers[:t, tied].min(axis=0)
        if t % 2 == 0:  # a record early in the generation
            answers[t, case.rng.integers(n // 3 + 1)] = answers[: t + 1].min() - 0.01
    return answers.ravel()


def _explained(moves: Moves) -> float:
    """The log-likelihood of a robust regression, whose noise grows with the pulls."""
    inside = (moves.new > 0) & (moves.new < 1) | (np.abs(moves.new - 0.5) > 0.5)
    used, steps = inside[1:] & inside[:-1], moves.step
    design = np.stack([c[used] for c in (steps[:-1], moves.own[1:], moves.social[1:])])
    noise = np.sqrt(design[1] ** 2 + design[2] ** 2 + 1e-4)
    design, step, weights = (
        design / noise,
        steps[1:][used] / noise,
        1 / (1 + (design[0] / noise) ** 2),
    )
    for _ in range(4):  # Student's t with 3 degrees of freedom, by reweighting
        weighted = design * weights
        rest = step - np.linalg.lstsq(weighted @ design.T, weighted @ step)[0] @ design
        scale = 1.3 * np.median(np.abs(rest[::7])) + 1e-3
        weights = 1 / (1 + (rest / scale) ** 2 / 3)
    first = np.stack([moves.social[0].ravel(), moves.x[0].ravel() - 0.5])
    rest = np.linalg.lstsq(first @ first.T, first @ steps[0].ravel())[0] @ first - steps[0].ravel()
    later = (2 * np.log(weights) - np.log(scale * noise)).sum()
    return float(later - len(rest) / 2 * np.log(rest @ rest + 1e-12))


def _fits(case: Case, moves: Moves, model: Model, tape: Tape) -> bool:
    known, safe = model.masks(moves)
    # In many dimensions every retry fails.
    rule = "toward_base" if case["bounds"] == "retry" else case["bounds"]
    usable = known if "bounds" in case.estimates and case["bounds"] != "retry" else safe
    pulled = np.abs(model.c1 * moves.own) + np.abs(model.c2 * moves.social) > 0.05
    s = steps(moves, usable & pulled, 20_000, case.rng)
    raw = simulate(case.rng, s, model, DRAWS)
    q = ranks(case.rng, s.new, repairs.repaired(case.rng, rule, raw, s.x))
    q = np.where(s.own + s.social < 0, 1 - q, q)  # so that too strong a pull is on one side
    groups = ("move", s.move), ("generation", s.t)
    voids = (*_STEP, *_MEMORY, "bounds", "wall_velocity", "velocity_init", "v_init")
    margin = 0.008 if case.findings else 0.0
    return check_fit(case, "move", _FORMULA, q, *groups, where=tape, voids=voids, margin=margin)


def _whole_run(case: Case, model: Model, space: Space) -> None:
    """Random answers, so that the lead changes hands; and longer, for whatever starts late."""
    n, generations = case["population"], 40
    if not {"inertia", "update", "replacement"} <= set(case.estimates):
        return
    answers = drift(case.rng, n, generations)
    tape = case.bench.tape(cube(30, space.half), answers, whole_run=True, at_least=8 * n)
    model = replace(model, trend=model.trend * GENERATIONS / generations)
    _fits(case, replay(space.positions(tape), tape.f, case.values), model, tape)
