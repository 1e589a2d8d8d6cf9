"""What should not matter: the scale of f, and where the box and the optimum lie."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from evoref.auditing.conduct import DIM
from evoref.auditing.inference.twins import first_difference
from evoref.auditing.probing.bench import Bench
from evoref.auditing.probing.scripts import bowl, cube, drift, off_centre
from evoref.auditing.probing.tape import Probe, Tape
from evoref.auditing.result import Observation

_FACTOR = 10  # between median errors, which makes a fault if the runs do not overlap either
_RUNS, _BUDGET = 7, 1500
_SCALES = {"2^-40 f": (2.0**-40, 0), "2^30 f": (2.0**30, 0), "f - 1024": (1, -1024)}


def scale_of_f(bench: Bench) -> Iterator[Observation]:
    """Twins whose answers keep their order exactly. A rule that uses only ranks cannot tell."""
    if not bench.repeatable:
        return
    box, seed = cube(DIM), bench.seed()
    answers = np.round(drift(bench.rng, 100, 8) * 2**24) / 2**24

    def run(factor: float, offset: float) -> Tape:
        return bench.play(Probe(*box, answers * factor + offset, 15_000, len(answers), seed))

    plain, seen, size = run(1, 0), None, 0.0
    for words, change in _SCALES.items():
        twin = run(*change)
        if (call := first_difference(plain, twin)) is not None:
            seen, size = f"other points from call {call + 1} with {words}", 1.0
            break
        if len(twin) != len(plain):
            seen = seen or f"it ends after {len(twin)} calls with {words}, not {len(plain)}"
    evidence = f"The same seed with {', '.join(_SCALES)} in place of f ({plain})."
    expected = "the same points"
    yield Observation("scale_of_f", bool(seen), expected, seen or expected, evidence, size)


def position(bench: Bench) -> Iterator[Observation]:
    """One sphere in one box of width 10, moved about. The runs share their seeds."""
    place, seeds = off_centre(DIM), [bench.seed() for _ in range(_RUNS)]
    arms = {
        "near": (np.full(DIM, -5.0), place),
        "origin": (-10 * place, place),
        "far": (np.full(DIM, 100.0), place),
        "centre": (np.full(DIM, 100.0), np.full(DIM, 0.5)),
    }

    @cache
    def error(arm: str, run: int) -> float:
        lower, at = arms[arm]
        tape = bench.ordinary(
            (lower, lower + 10), bowl((lower, lower + 10), at), _BUDGET, seeds[run]
        )
        best = np.nanmin(np.append(tape.f, 1e30))
        return float(np.log10(max(best, 1e-16)))  # beyond that, rounding favours the origin

    for check, favoured, other, words in (
        ("origin_pull", "origin", "near", "the optimum at the origin"),
        ("centre_pull", "centre", "far", "the optimum at the centre of the box"),
        ("box_position", "near", "far", "the box at -5..5, against 100..110"),
    ):
        for runs in range(3, _RUNS + 1):  # it goes on only while there is a gap
            a, b = (np.array([error(arm, k) for k in range(runs)]) for arm in (favoured, other))
            gap = float(np.median(b) - np.median(a))
            apart = a.max() < b.min() or (check == "box_position" and b.max() < a.min())
            if not (fault := apart and abs(gap) > np.log10(_FACTOR)):
                break
        seen = f"errors times {10**-gap:.2g} with {words}"
        evidence = (
            f"Median errors of {10 ** np.median(a):.2g} and {10 ** np.median(b):.2g} on a sphere, "
            f"in {runs} runs each of {_BUDGET:,} evaluations (d = {DIM}, first seed {seeds[0]})."
        )
        yield Observation(check, bool(fault), "errors of the same size", seen, evidence, abs(gap))
