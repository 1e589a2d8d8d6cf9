"""Conduct: what any optimiser can be held to, whatever it claims to be."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evoref.auditing.inference import lineage
from evoref.auditing.inference.twins import first_difference
from evoref.auditing.probing.bench import Bench
from evoref.auditing.probing.scripts import Box, bowl, cube, uneven
from evoref.auditing.probing.tape import Probe, Tape
from evoref.auditing.result import Observation

DIM, BUDGET = 10, 2003  # a prime, so that no generation ends on it
_OVERRUN = 5  # budgets, after which it is taken never to stop
_PILED, _REPEATS, _UNSPENT = 0.3, 0.1, 0.05  # shares that make a fault


def first_run(bench: Bench) -> Tape:
    """An ordinary run, in which the optimiser's own stopping rule decides."""
    box = uneven(DIM)
    objective = bowl(box, shape="rastrigin")
    return bench.play(Probe(*box, objective, BUDGET, _OVERRUN * BUDGET, bench.seed()))


def failure(tape: Tape) -> Observation:
    check = {"timeout": "hang", "crashed": "crash"}.get(tape.status, "error")
    evidence = f"{tape.message} ({tape})"
    return Observation(
        check, True, "a run on an ordinary problem", f"status {tape.status}", evidence
    )


def stopping(tape: Tape) -> Iterator[Observation]:
    calls, where = len(tape), f"It was told a budget of {BUDGET:,} ({tape})."
    expected, early = f"{BUDGET:,} evaluations", calls < (1 - _UNSPENT) * BUDGET
    seen = f"it stops after {calls:,}" if calls < BUDGET else "it spends the budget"
    yield Observation("stops_early", early, expected, seen, where)
    if calls == tape.probe.limit:
        seen = "it leaves stopping to the referee"
        yield Observation("overruns_budget", False, expected, seen, where)
    else:
        seen = f"{calls - BUDGET:,} more than the budget" if calls > BUDGET else "none more"
        yield Observation("overruns_budget", calls > BUDGET, expected, seen, where)


def points(first: Tape, others: list[Tape]) -> Iterator[Observation]:
    """Points outside the box in any of the runs; piles and repeats in the first."""
    first = replace(first, x=first.x[:BUDGET], f=first.f[:BUDGET])

    def strays(tape: Tape) -> np.ndarray:  # rounding may carry a value just past a bound
        return ~(np.abs(tape.unit - 0.5) <= 0.5 + 1e-9) & tape.outside

    worst = max([first, *others], key=lambda t: strays(t).any(axis=1).sum() / max(len(t), 1))
    share, evidence = strays(worst).any(axis=1).mean().item(), f"In {1 + len(others)} boxes."
    if share:
        call, j = np.argwhere(strays(worst))[0]
        evidence = (
            f"Call {call + 1} has x[{j}] = {worst.x[call, j]:.6g}, outside "
            f"{worst.probe.lower[j]:g}..{worst.probe.upper[j]:g} ({worst})."
        )
    seen = f"{share:.1%} of the points are outside"
    yield Observation("outside_box", bool(share), "points in the box", seen, evidence, share)

    share = float(first.on_bounds.mean())
    seen = f"{share:.1%} of the coordinates are on a bound"
    evidence = f"The optimum is well inside the box ({first})."
    yield Observation(
        "piled_on_bounds", share > _PILED, f"under {_PILED:.0%}", seen, evidence, share
    )

    again = lineage.repeats(first.x)
    evidence = f"Each repeat counts against the budget ({first})."
    if again.any():
        call = int(again.argmax())
        twin = int((first.x == first.x[call]).all(axis=1).argmax())
        evidence = f"Call {call + 1} is the first; it equals call {twin + 1}. {evidence}"
    seen = f"{again.mean():.0%} of the points are repeats ({again.sum():,} of {len(first):,})"
    share = float(again.mean())
    yield Observation("repeats", share > _REPEATS, f"under {_REPEATS:.0%}", seen, evidence, share)


def randomness(bench: Bench) -> Iterator[Observation]:
    """Also tells the bench whether twins can be used."""
    box = uneven(DIM)
    probe = Probe(*box, bowl(box), BUDGET, 600, bench.seed())
    tape, other = bench.play(probe), bench.seed()

    def parts(**changes: int) -> int | None:
        return first_difference(tape, bench.play(replace(probe, **changes)))  # type: ignore[arg-type]

    def told(call: int | None) -> str:
        return "the same points" if call is None else f"other points from call {call + 1}"

    same = parts()
    bench.repeatable = same is None
    evidence = f"Two runs with one seed, and the global generators seeded alike ({tape})."
    yield Observation("not_repeatable", same is not None, "the same points", told(same), evidence)
    different = parts(seed=other)
    evidence = f"Runs with seeds {probe.seed} and {other}. Copies of one run are no sample."
    yield Observation("ignores_seed", different is None, "other points", told(different), evidence)
    if same is None:
        call = parts(global_seed=other)
        evidence = (
            f"The task's seed was kept, and `random` and `numpy.random` got another ({tape})."
        )
        yield Observation(
            "global_random_state", call is not None, "the same points", told(call), evidence
        )


def returned(tapes: list[Tape]) -> Iterator[Observation]:
    """What it returns must be the best that it evaluated, with or without points outside."""
    expected, answered = "the best point evaluated", False
    for tape in tapes:
        if not len(tape) or (tape.returned_x is None and tape.returned_f is None):
            continue
        answered, values = True, np.nan_to_num(tape.f, nan=np.inf)
        inside = np.where(tape.outside.any(axis=1), np.inf, values)
        bests = {values.min(), inside.min(), values[:BUDGET].min()}
        given = [] if tape.returned_f is None else [("the value", tape.returned_f)]
        if tape.returned_x is not None:
            given.append(("a point with f =", tape.probe.answers(tape.returned_x, 1)))  # type: ignore[operator]
        for what, value in given:
            if not any(np.isclose(value, best, rtol=1e-6, atol=1e-12) for best in bests):
                evidence = (
                    f"The best was {values.min():.6g}, at call {values.argmin() + 1:,} ({tape})."
                )
                yield Observation("returned_best", True, expected, f"{what} {value:.6g}", evidence)
                return
    seen = "it returns that" if answered else "it returns nothing"
    yield Observation("returned_best", False, expected, seen, f"In {len(tapes)} runs.")


def ordinary_boxes(bench: Bench) -> list[Tape]:
    boxes: list[Box] = [
        cube(2, 5.12),
        (np.zeros(5), np.ones(5)),
        (np.full(5, -0.7), np.full(5, -0.1)),
        cube(5, 1e-3),
        cube(5, 1e6, 3e6),
        (np.array([0.05, 2.0, -600.0]), np.array([0.25, 15.0, 0.0])),
    ]
    tapes = []
    for box in boxes:
        tapes.append(bench.ordinary(box, bowl(box, shape="rastrigin"), 600))
        if tapes[-1].status == "timeout":
            break
    return tapes


def survives_boxes(tapes: list[Tape]) -> Observation:
    failed = [tape for tape in tapes if tape.status not in ("ok", "refused")]
    if failed:
        return replace(failure(failed[0]), check="fails_on_box")
    evidence = "Boxes that are tiny, huge, negative, uneven, or have a bound at 0."
    return Observation("fails_on_box", False, "a run in any box", "no failure", evidence)


def survives_nan(bench: Bench, first: Tape) -> Observation:
    probe = replace(first.probe, answers=replace(bowl(uneven(DIM)), nan_every=10), limit=BUDGET)
    tape = bench.play(probe, min(bench.timeout, 3 + 10 * first.seconds))
    seen = None
    if tape.status != "ok":
        seen = "it hangs" if tape.status == "timeout" else f"it fails: {tape.message}"
    elif not np.isfinite(tape.x).all():
        seen = "it evaluates coordinates that are not finite"
    elif tape.returned_f is not None and np.isnan(tape.returned_f):
        seen = "it returns NaN as its best"
    evidence = f"Every tenth value was NaN, the first included ({tape})."
    return Observation("fails_on_nan", bool(seen), "NaN only loses", seen or "no failure", evidence)
