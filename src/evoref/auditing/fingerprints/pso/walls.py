"""PSO at the bounds: the repair of a position, and what becomes of its velocity."""

from collections.abc import Callable

import numpy as np

from evoref.auditing.fingerprints.pso.moves import Model, Moves, Space, simulate, steps
from evoref.auditing.inference import repairs
from evoref.auditing.inference.case import Case
from evoref.auditing.inference.fit import DRAWS, name_by_simulation
from evoref.auditing.probing.bench import Bench
from evoref.auditing.probing.scripts import cube, freeze
from evoref.auditing.probing.tape import Tape
from evoref.core.state import Vector


def see_walls(case: Case, moves: Moves, model: Model, space: Space, tape: Tape) -> None:
    """`bounds` and `wall_velocity`, from the steps that could leave the box."""
    known, safe = model.masks(moves)
    s = steps(moves, known & ~safe, 25_000, case.rng)
    if len(s.x) < 200:
        return case.skip("Too few steps reach a wall.", "bounds", "wall_velocity")
    raw = simulate(case.rng, s, model, DRAWS)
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
    _on_walls(case, moves, model, tape)


def _on_walls(case: Case, moves: Moves, model: Model, tape: Tape) -> None:
    """After a clip, staying on the wall is `keep`, and outrunning the pulls is `reverse`."""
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
    s, scores = steps(moves, left, 5000, case.rng), {}
    for rule, factor in (("keep", 1), ("zero", 0), ("reverse", -1)):
        turned = s._replace(old=factor * s.old)
        raw = simulate(case.rng, turned, model, 30)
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
