"""CMA-ES's first generation: its size, its centre and spread, and how it meets the box."""

import numpy as np
from scipy import special

from evoref.auditing.inference import opening
from evoref.auditing.inference.case import Case
from evoref.auditing.inference.fit import check_fit, flaw, name_by_simulation
from evoref.auditing.inference.twins import parting
from evoref.auditing.probing.bench import Bench, NoGrip
from evoref.auditing.probing.scripts import Box, cube
from evoref.auditing.probing.tape import Tape
from evoref.core.state import Matrix, Vector

_DIM = 100


def generation_size(case: Case) -> int:
    """Twins part where a generation ends. Calls before the first one stay off later tapes."""
    bench, ends = case.bench, [0]
    calls = 3 * case["population"] + 10
    while len(ends) < 3:
        answers = 1 + case.rng.random(calls)
        others = np.append(answers[: ends[-1]], 3 - answers[ends[-1] :])
        if (end := parting(bench, cube(5, 1e4), answers, others)) is not None:
            ends.append(end)
        elif (calls := 4 * calls) > 20_000:
            evidence = "Twins with opposite answers evaluate the same points."
            case.misfit("lineage", "a distribution that adapts", "no use of the answers", evidence)
            raise NoGrip(evidence)
    size = ends[2] - ends[1]
    case.see("population", size, f"Twins part after {ends[1]} and {ends[2]} calls.", (size, size))
    if size < 4 or ends[1] < size:
        raise NoGrip(f"Its generations end after {ends[1]} and {ends[2]} calls.")
    bench.skip = ends[1] - size
    opening.report_set_up(case, bench.skip)
    return size


def unfolded(case: Case, tape: Tape) -> Matrix:
    """The points before the bound map T, as long as none was mirrored."""
    x = tape.x
    for bound, side in ((tape.probe.lower, 1), (tape.probe.upper, -1)):
        if case["bounds"] == "transform":
            a = np.minimum(
                (tape.probe.upper - tape.probe.lower) / 2, np.maximum(1, abs(bound)) / 20
            )
            gap = side * (tape.x - bound)
            x = np.where(gap < a, bound + side * (2 * np.sqrt(a * np.abs(gap)) - a), x)
    return x


def _first(bench: Bench, box: Box, size: int, generations: int = 1) -> Tape:
    return bench.tape(box, 1 + bench.rng.random(generations * size))


def see_start(case: Case, size: int) -> float:
    """Name where it starts and in which unit σ is; give the first spread in the box ±10,000."""
    bench = case.bench
    tape = _first(bench, cube(_DIM, 1e4), size, 2)
    u = tape.unit[:size]
    sampled = not flaw(u, ("coordinate", np.arange(_DIM))) and not tape.outside[:size].any()
    if sampled:
        said = f"The first {size} points are uniform in the box ({tape})."
        centre = tape.unit[size:].mean(axis=0)
        best = np.argmin(((u - centre) ** 2).sum(axis=1)) == np.argmin(tape.f[:size])
        if best:
            case.see("start", "best_of_sample", said)
        else:
            case.unnamed("start", "from a uniform sample, but not its best point", said)
    skipped = size * sampled
    spreads = []
    for wide in (_first(bench, cube(_DIM, 1e3), size, 2), tape):
        x = wide.x[skipped : skipped + size]
        central = np.argsort(np.abs(np.median(x, axis=0)))[: _DIM // 2]
        spreads.append(float(np.sqrt(x[:, central].var(axis=0, ddof=1).mean())))
    said = (
        f"The first spread is {spreads[0]:.3g} in the box ±1,000 and {spreads[1]:.3g} in ±10,000."
    )
    case.see("initial_scale", "box" if spreads[1] > 3 * spreads[0] else "unit", said)
    spread, narrow = spreads[1], spreads[1] < 1200
    unit = 2e4 if case["initial_scale"] == "box" else 1.0
    if narrow or tape.outside.mean() > 0.01:
        case.measure("sigma", spread / unit, spread / unit / np.sqrt(_DIM * (size - 1)), said)
        z = (x[:, central] - x[:, central].mean(axis=0)) / spread * np.sqrt(size / (size - 1))
        points = ("point", np.arange(size)[:, None]), ("coordinate", np.arange(_DIM // 2))
        if size >= 10:
            check_fit(
                case, "sampling", "normal steps", special.ndtr(z), *points, where=tape, margin=0.01
            )
    else:
        case.skip("The first steps already meet the bounds.", "sigma")
    if not sampled:
        _see_centre(case, x.mean(axis=0), spread / np.sqrt(size), narrow, tape)
    _see_bounds(case, size, skipped)
    return spread


def _see_centre(case: Case, centre: Vector, error: float, narrow: bool, tape: Tape) -> None:
    said = f"The first mean has coordinates from {centre.min():.4g} to {centre.max():.4g} ({tape})."
    level = float(centre.mean())
    if case["x0"] != "none" and np.abs(centre - case["x0"]).max() < 5 * error:
        case.see("x0", case["x0"], said)
    elif centre.std() < 1.4 * error + 1e-9:
        case.see("x0", 0.0 if abs(level) < error else round(level, 2), said)
    elif np.abs(centre - 0.5).max() < 0.5 + 5 * error < 100 and abs(level - 0.5) < 0.15 + error:
        case.see("x0", "none", said)
        case.see("start", "unit_cube", said)
    elif not narrow or not flaw(np.clip(centre / 2e4 + 0.5, 0, 1)):
        case.see("x0", "none", said)
        case.see("start", "uniform", said)
    else:
        case.unnamed("start", "neither uniform nor fixed", said)


def _see_bounds(case: Case, size: int, skipped: int) -> None:
    """In a box as wide as σ, many samples fall outside."""
    width = 1.0 if case["initial_scale"] == "box" or case["start"] == "unit_cube" else case["sigma"]
    box = cube(_DIM, width / 2, width / 2 if case["x0"] == "none" else case["x0"])
    tape = _first(case.bench, box, size, 1 + skipped // size)
    outside, piled = tape.outside[skipped:].mean(), tape.on_bounds[skipped:].mean()
    said = (
        f"{outside:.1%} of the first coordinates are outside and {piled:.1%} on a bound ({tape})."
    )
    reach = case["sigma"] / (1 if case["initial_scale"] == "box" else width)
    if not (outside or piled) and reach < 0.02:
        return case.skip("Its steps are too short to meet the bounds.", "bounds", "max_std")
    case.see("bounds", "none" if outside else "clip" if piled > 0.002 else "transform", said)

    def spread(bench: Bench) -> float:
        u = _first(bench, box, size, 1 + skipped // size).unit[skipped:]
        return float(np.sqrt(u.var(axis=0, ddof=1).mean()))

    said = f"The first spread in a box as narrow as sigma was simulated both ways ({tape})."
    name_by_simulation(case, "max_std", case.choices("max_std"), spread, said, runs=4)
