"""PSO. A step is linear in the last step and two pulls, so a regression finds w, c₁ and c₂."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from evoref.auditing import lineage, opening, repairs
from evoref.auditing.bench import Bench, NoGrip, cube, drift, freeze
from evoref.auditing.case import Case, Z
from evoref.auditing.fingerprints import pso_moves, pso_start
from evoref.auditing.fingerprints.pso_moves import Model, Moves, Space, replay
from evoref.auditing.fit import DRAWS, check_fit, name_by_simulation, ranks
from evoref.auditing.replay import Values, name_options
from evoref.auditing.tape import WORSE, Tape
from evoref.core.state import Vector

_GENERATIONS = 8
_FORMULA = "v = w v + c1 U (p - x) + c2 U (g - x), with fresh draws"
_STEP = ("w", "c1", "c2", "inertia", "random_factors")
_MEMORY = ("update", "replacement", "ties", "leader_init")


def examine(case: Case) -> None:
    bench = case.bench
    n = opening.initial_points(case, bench.dimension(1000))
    opening.see_population(case, n)
    if lineage.repeats(bench.tape(cube(20), freeze(2 * n)).x)[n:].all():
        evidence = f"Calls {n + 1} to {2 * n} repeat the initial points."
        case.misfit("setup_calls", 0, f"{n} repeated", evidence)
        bench.skip += n
    opening.check_start(case, n, 100)
    dim = bench.dimension(int(np.clip(45_000 // n, 400, 3000)))
    if (space := pso_start.see_space(case, dim)) is None:
        return
    tape = bench.tape(cube(dim, space.half), _steady(case, n), whole_run=True, at_least=5 * n)
    follows = pso_start.see_topology(case, space.positions(tape), tape)
    if follows is None:
        tape = bench.tape(
            cube(dim, space.half), _contested(case, n), whole_run=True, at_least=5 * n
        )
    greedy = case.copy()
    greedy.see("replacement", "greedy", f"Steps fit only if they start at the bests ({tape}).")
    for reading, settled in ((case, ""), (greedy, "replacement")):  # random repairs can hide it
        try:
            _flight(reading, space, tape, follows, settled)
        except NoGrip as reason:
            reading.skip("No model of its steps was found.", *_MEMORY)
            reading.no_grip = str(reason)
        if not reading.no_grip and "move" not in reading.findings:
            vars(case).update(vars(reading))
            return pso_start.check_outer_particles(case)


def _flight(case: Case, space: Space, tape: Tape, follows: np.ndarray | None, settled: str) -> None:
    bench, n, dim, u = case.bench, case["population"], tape.x.shape[1], space.positions(tape)

    def score(o: Values) -> float:
        return _explained(replay(u[:, :250], tape.f, o, follows))

    options: tuple[str, ...] = _MEMORY if case["topology"] == "global" else _MEMORY[:-1]
    options = tuple(name for name in options if name != settled)
    evidence = f"Steps were regressed on the bests that each value leaves ({tape})."
    name_options(case, options, score, evidence, lead=40)
    moves = replay(u, tape.f, case.values, follows)
    model = _coefficients(case, moves, _first_model(case, space, tape), tape)
    if min(case["c1"], case["c2"]) < -0.05:
        evidence = f"The pulls come out as {case['c1']:.2f} and {case['c2']:.2f} ({tape})."
        return case.misfit("move", _FORMULA, "a push away from a best", evidence, _STEP + _MEMORY)
    wider = Space(2 * space.half, space.arctan)
    again = bench.tape(cube(dim, wider.half), freeze(3 * n, np.linspace(1, 2, n)))
    v = wider.positions(again)
    links = None if follows is None else pso_start.attractors(v, n)  # each run has its own
    first = [(space, moves), (wider, replay(v, again.f, case.values, links))]
    pso_start.see_first_velocity(case, model, first, tape)
    _walls(case, moves, model, space, tape)
    independent = case["random_factors"] == "per_coordinate"
    if independent and _fits(case, moves, model, tape) and follows is None:
        _whole_run(case, model, space)


def _steady(case: Case, n: int) -> Vector:
    """Two generations without progress; then gains and ties that never change the ranking."""
    rank = case.rng.permutation(n) + 1.0
    rows, best = [rank, WORSE + n + rank, 2 * (WORSE + n) + rank], rank
    for t in range(3, _GENERATIONS):
        kind = case.rng.choice(3, n, p=(0.3, 0.2, 0.5))
        kind[rank == 1] = 0
        best = best - 0.1 * (kind == 0)
        rows.append(np.where(kind == 2, t * (WORSE + n) + rank, best))
    return np.concatenate(rows)


def _contested(case: Case, n: int) -> Vector:
    """The lead changes hands, and a fifth of the answers tie with their particle's best."""
    answers = drift(case.rng, n, _GENERATIONS).reshape(-1, n)
    answers[0, 0] = answers[0].min() - 0.01  # its first step is then free of pulls
    for t in range(1, _GENERATIONS):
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


def _first_model(case: Case, space: Space, tape: Tape) -> Model:
    n = case["population"]
    outside, piled = tape.outside[n:].any(), tape.on_bounds[n : 2 * n].mean() > 0.004
    limit = np.inf if case["velocity_limit"] == "none" else space.length(case["v_max"])
    return Model(0.7, 0.0, 2.0, 2.0, limit, 0.5, bool(outside or piled) and not space.arctan)


def _coefficients(case: Case, moves: Moves, model: Model, tape: Tape) -> Model:
    """Which coordinates are safe depends on the answer, so the estimate is refined in turns."""
    calm = (np.abs(moves.x[0] - 0.5) < 0.15) & (np.abs(moves.social[0]) < 0.02)
    reach = 1.2 * np.quantile(np.abs(moves.step[0][calm]), 0.97) if calm.sum() > 20 else 0.4
    if calm.sum() > 20:  # a first velocity that grows with the position is largest at the walls
        reach += 0.35 * max(np.polyfit(moves.x[0][calm], moves.step[0][calm], 1)[0], 0)
    for _ in range(3):
        model = replace(model, start=reach / max(abs(model.w), 1e-3))
        s = pso_moves.steps(moves, model.padded(1.04).masks(moves)[1], 10**6, case.rng)
        if len(s.x) < 300:
            raise NoGrip(f"Too few steps were safe from the bounds and the limit ({tape}).")
        values, errors = pso_moves.regress(s, model, trend=True)
        rows = pso_moves.by_move(s)
        if shared := len(rows) >= 10 and rows[:, 4].mean() > 0.5:
            values, errors = _shared_factors(rows[rows[:, 4] == 1])
        w, trend, c1, c2 = np.nan_to_num(values)
        model = replace(model, w=w, trend=trend, c1=np.clip(c1, 0, 8), c2=np.clip(c2, 0, 8))
    said = f"From {len(s.x):,} steps that no bound or limit could touch ({tape})."
    case.see("random_factors", "per_particle" if shared else "per_coordinate", said)
    slope = -0.7 / _GENERATIONS
    if abs(trend) <= max(Z * errors[1], 0.004):
        if not shared:
            values, errors = pso_moves.regress(s, model, trend=False)
        model = replace(model, w=values[0], trend=0.0)
        if abs(slope) > Z * errors[1] or not shared:
            kept = case["inertia"] if case["inertia"] == "constriction" else "constant"
            case.see("inertia", kept, f"w does not change; constriction only rescales c. {said}")
        case.measure("w", values[0], errors[0] + 0.001, said)
    elif abs(trend - slope) < Z * errors[1] + 0.004 and abs(w - 0.9) < Z * errors[0] + 0.015:
        case.see("inertia", "linear", f"w goes from {w:.2f} by {trend:.3f} a generation. {said}")
        model = replace(model, w=0.9, trend=slope)
    else:
        case.unnamed("inertia", f"w from {w:.2f} to {w + trend * _GENERATIONS:.2f} in a run", said)
        case.skip("It changes during a run.", "w")
    scale = model.w if case["inertia"] == "constriction" else 1.0
    for name, k in (("c1", 2), ("c2", 3)):
        if errors[k] < 0.5:
            case.measure(name, values[k] / scale, (errors[k] + 0.002) / abs(scale), said)
        else:
            case.skip("Its pull never acts: a particle is always at that best.", name)
    exact = case["w"] if "w" in case.estimates else model.w
    return replace(model, w=exact, c1=scale * case["c1"], c2=scale * case["c2"])


def _shared_factors(rows: np.ndarray) -> tuple[Vector, Vector]:
    """Each move gives w and c·U exactly, and the largest c·U lies just under c."""
    rows = rows[np.isfinite(rows[:, 1])]
    trend, w = np.polyfit(rows[:, 0], rows[:, 1], 1) if len(set(rows[:, 0])) > 1 else (0, np.nan)
    values, errors = [w, trend], [1e-6, 1e-6]
    for column in rows[:, 2:4].T:
        factors = column[np.isfinite(column)]
        top = factors.max() if len(factors) >= 10 else np.nan
        values.append(top * (1 + 1 / max(len(factors), 1)))
        errors.append(2.5 * top / len(factors) if len(factors) >= 10 else np.inf)
    return np.array(values), np.array(errors)


def _walls(case: Case, moves: Moves, model: Model, space: Space, tape: Tape) -> None:
    known, safe = model.padded(1.04).masks(moves)
    s = pso_moves.steps(moves, known & ~safe, 25_000, case.rng)
    if len(s.x) < 200:
        return case.skip("Too few steps reach a wall.", "bounds", "wall_velocity")
    raw = pso_moves.simulate(case.rng, s, model, case["velocity_limit"] == "wrap", DRAWS)
    crossings = np.mean(np.abs(moves.step) == 1)  # a step to infinity, reflected and clipped
    if space.arctan and (tape.outside.any() or not tape.on_bounds.any() or crossings > 0.02):
        return case.skip("Repairs act outside the space it flies in.", "bounds", "wall_velocity")
    repairs.name_from_simulated(case, raw, s.new, s.x, tape)
    if "bounds" not in case.estimates:
        return case.skip("Too few steps reach a wall.", "wall_velocity")
    if case["bounds"] == "toward_base":
        said = "In two dimensions, where a retry can succeed, each was simulated."
        name_by_simulation(
            case, "bounds", ("toward_base", "retry"), _statistic(case, 2, space), said
        )
    if case["bounds"] == "none":
        return _outside(case, moves, model, tape)
    if case["bounds"] != "clip" or case["replacement"] == "greedy":
        if "velocity_init" not in case.estimates:
            return case.skip("It needs the first velocities.", "wall_velocity")
        said = (
            "The distances from the walls and the lengths of steps were simulated for each value."
        )
        rules, statistic = case.choices("wall_velocity"), _statistic(case, 40, space)
        return name_by_simulation(case, "wall_velocity", rules, statistic, said)
    x, own, social = moves.x[1:], moves.own[1:], moves.social[1:]
    pull = np.abs(model.c1 * own + model.c2 * social)
    arrived = np.abs(np.abs(moves.step[:-1]) - model.limit) < 1e-9  # on the wall, not past it
    hit = np.isin(x, (0, 1)) & (pull > 0.02) & ~arrived
    inward = np.abs(moves.step[1:])[hit]
    if len(inward) < 200 or abs(model.w) < 0.05:
        return case.skip("Too few steps carry a velocity into a wall.", "wall_velocity")
    stays, bounces = np.mean(inward == 0), np.mean(inward > 1.1 * pull[hit])
    rule = "keep" if stays > 0.005 else "reverse" if bounces > 0.005 else "zero"
    said = (
        f"Of {len(inward):,} coordinates on a wall, {stays:.1%} stay there and {bounces:.1%} go "
        f"further in than the pulls allow ({tape})."
    )
    case.see("wall_velocity", rule, said)


def _outside(case: Case, moves: Moves, model: Model, tape: Tape) -> None:
    """With no repair, the velocity that left the box is known."""
    left = np.roll((moves.new < 0) | (moves.new > 1), 1, axis=0)
    s, scores = pso_moves.steps(moves, left, 5000, case.rng), {}
    for rule, factor in (("keep", 1), ("zero", 0), ("reverse", -1)):
        turned = s._replace(old=factor * s.old)
        raw = pso_moves.simulate(case.rng, turned, model, case["velocity_limit"] == "wrap", 30)
        scores[rule] = -len(s.x) / 2 * np.log(((raw.mean(axis=0) - s.new) ** 2).sum() + 1e-12)
    said = f"{len(s.x):,} steps from outside the box were simulated with each value ({tape})."
    case.choose("wall_velocity", scores, said, lead=40)


def _statistic(case: Case, dim: int, space: Space) -> Callable[[Bench], Vector]:
    """Under fixed attractors: how particles keep from the walls, and how successive steps agree."""
    n = case["population"]

    def statistic(bench: Bench) -> Vector:
        generations = 8 if dim > 2 else 60
        answers = freeze(generations * n, np.linspace(1, 2, n))
        u = bench.tape(cube(dim, space.half), answers, whole_run=True).unit.reshape(-1, n, dim)
        step, gap = np.diff(u, axis=0), np.clip(0.5 - np.abs(u[1:] - 0.5), 1e-4, None)
        turning = np.mean(np.sign(step[1:] * step[:-1]))
        return np.array([np.log(gap).mean(), np.abs(step).mean(), turning, np.mean(gap < 0.01)])

    return statistic


def _fits(case: Case, moves: Moves, model: Model, tape: Tape) -> bool:
    known, safe = model.padded(1.04).masks(moves)
    rule = pso_moves.repair_of(case["bounds"])
    usable = known if "bounds" in case.estimates and case["bounds"] != "retry" else safe
    pulled = np.abs(model.c1 * moves.own) + np.abs(model.c2 * moves.social) > 0.05
    s = pso_moves.steps(moves, usable & pulled, 20_000, case.rng)
    raw = pso_moves.simulate(case.rng, s, model, case["velocity_limit"] == "wrap", DRAWS)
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
    model = replace(model, trend=model.trend * _GENERATIONS / generations)
    _fits(case, replay(space.positions(tape), tape.f, case.values), model, tape)
