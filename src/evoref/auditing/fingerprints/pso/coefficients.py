"""PSO's w, c₁ and c₂, by regression of each step on the last one and on the two pulls."""

from dataclasses import replace

import numpy as np

from evoref.auditing.fingerprints.pso.moves import Model, Moves, Space, Steps, steps
from evoref.auditing.inference.case import Case, Z
from evoref.auditing.probing.bench import NoGrip
from evoref.auditing.probing.tape import Tape
from evoref.core.state import Matrix, Vector

GENERATIONS = 8  # of the run that they are measured in


def see_coefficients(case: Case, moves: Moves, space: Space, tape: Tape) -> Model:
    """Which coordinates are safe depends on the answer, so the estimate is refined in turns."""
    model, reach = _first_model(case, space, tape), _first_reach(moves)
    for _ in range(3):
        model = replace(model, start=reach / max(abs(model.w), 1e-3))
        s = steps(moves, model.masks(moves)[1], 10**6, case.rng)
        if len(s.x) < 300:
            raise NoGrip(f"Too few steps were safe from the bounds and the limit ({tape}).")
        values, errors = _regress(s, model, trend=True)
        rows = _by_move(s)
        if shared := len(rows) >= 10 and rows[:, 4].mean() > 0.5:
            values, errors = _shared_factors(rows[rows[:, 4] == 1])
        w, trend, c1, c2 = np.nan_to_num(values)
        model = replace(model, w=w, trend=trend, c1=np.clip(c1, 0, 8), c2=np.clip(c2, 0, 8))
    said = f"From {len(s.x):,} steps that no bound or limit could touch ({tape})."
    case.see("random_factors", "per_particle" if shared else "per_coordinate", said)
    slope = -0.7 / GENERATIONS
    if abs(trend) <= max(Z * errors[1], 0.004):
        if not shared:
            values, errors = _regress(s, model, trend=False)
        model = replace(model, w=values[0], trend=0.0)
        if abs(slope) > Z * errors[1] or not shared:
            kept = case["inertia"] if case["inertia"] == "constriction" else "constant"
            case.see("inertia", kept, f"w does not change; constriction only rescales c. {said}")
        case.measure("w", values[0], errors[0] + 0.001, said)
    elif abs(trend - slope) < Z * errors[1] + 0.004 and abs(w - 0.9) < Z * errors[0] + 0.015:
        case.see("inertia", "linear", f"w goes from {w:.2f} by {trend:.3f} a generation. {said}")
        model = replace(model, w=0.9, trend=slope)
    else:
        case.unnamed("inertia", f"w from {w:.2f} to {w + trend * GENERATIONS:.2f} in a run", said)
        case.skip("It changes during a run.", "w")
    scale = model.w if case["inertia"] == "constriction" else 1.0
    for name, k in (("c1", 2), ("c2", 3)):
        if errors[k] < 0.5:
            case.measure(name, values[k] / scale, (errors[k] + 0.002) / abs(scale), said)
        else:
            case.skip("Its pull never acts: a particle is always at that best.", name)
    exact = case["w"] if "w" in case.estimates else model.w
    return replace(model, w=exact, c1=scale * case["c1"], c2=scale * case["c2"])


def _first_model(case: Case, space: Space, tape: Tape) -> Model:
    n = case["population"]
    outside, piled = tape.outside[n:].any(), tape.on_bounds[n : 2 * n].mean() > 0.004
    limit = np.inf if case["velocity_limit"] == "none" else space.length(case["v_max"])
    wraps, visible = case["velocity_limit"] == "wrap", bool(outside or piled) and not space.arctan
    return Model(
        w=0.7, trend=0.0, c1=2.0, c2=2.0, limit=limit, wraps=wraps, start=0.5, visible=visible
    )


def _first_reach(moves: Moves) -> float:
    """A bound on what the first velocity adds to a step, from central points with little pull."""
    calm = (np.abs(moves.x[0] - 0.5) < 0.15) & (np.abs(moves.social[0]) < 0.02)
    if calm.sum() <= 20:
        return 0.4
    x, step = moves.x[0][calm], moves.step[0][calm]
    growth = max(np.polyfit(x, step, 1)[0], 0)  # with the position, so most at the walls
    return 1.2 * np.quantile(np.abs(step), 0.97) + 0.35 * growth


def _regress(s: Steps, model: Model, trend: bool) -> tuple[Vector, Vector]:
    """w, its trend, c₁ and c₂ with their errors, by weighted least squares."""
    design = np.column_stack([s.old, s.old * s.t * trend, s.own / 2, s.social / 2])
    variance = ((model.c1 + 0.1) ** 2 * s.own**2 + (model.c2 + 0.1) ** 2 * s.social**2) / 12
    variance += 1e-6
    weighted = design / variance[:, None]
    inverse = np.linalg.inv(weighted.T @ design + 1e-9 * np.eye(4))
    values = inverse @ (weighted.T @ s.step)
    pulls = weighted * (s.step - design @ values)[:, None]
    spread = inverse @ (pulls.T @ pulls) @ inverse
    errors = np.where(np.abs(design).sum(axis=0) > 1e-6, np.sqrt(np.diag(spread)), np.inf)
    return values, errors


def _by_move(s: Steps) -> Matrix:
    """A row for each move: t, w and one factor for each pull, and whether those fit exactly."""
    rows, step = [], s.step
    for part in np.split(np.arange(len(s.move)), np.flatnonzero(np.diff(s.move)) + 1):
        if len(part) >= 12:
            design = np.column_stack([s.old[part], s.own[part], s.social[part]])
            if not design[:, 1:].any():
                continue
            values, _, rank, _ = np.linalg.lstsq(design, step[part], rcond=1e-9)
            values[~design.any(axis=0)] = np.nan
            exact = np.abs(design @ np.nan_to_num(values) - step[part]).max() < 1e-8
            determined = rank == design.any(axis=0).sum()
            rows.append((s.t[part[0]], *(values if determined else [np.nan] * 3), exact))
    return np.array(rows, float).reshape(-1, 5)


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
