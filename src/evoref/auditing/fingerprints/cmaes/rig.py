"""Play one seed of a CMA-ES with any rankings."""

from collections.abc import Callable, Sequence

import numpy as np

from evoref.auditing.fingerprints.cmaes.replay import Twins
from evoref.auditing.fingerprints.cmaes.start import unfolded
from evoref.auditing.inference.case import Case
from evoref.auditing.inference.replay import places
from evoref.auditing.probing.scripts import cube
from evoref.core.state import Vector

DIM = 5  # at 4, both values of `path_rate` give ½
Ranking = Callable[[np.ndarray], Vector]  # from the points so far to the last generation's answers


class Rig:
    """One seed in one box, which can be played with any rankings."""

    def __init__(self, case: Case, dim: int, half: float) -> None:
        self.case, self.box, self.seed = case, cube(dim, half), case.bench.seed()
        self.size, self.width, self.where = case["population"], 2 * half, ""
        self.sample = np.linspace(1, 2, self.size * (case["start"] == "best_of_sample"))

    def points(self, answers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By generation and sample: the points, and whether each is on a bound."""
        tape = self.case.bench.tape(self.box, np.append(self.sample, answers), self.seed)
        x, skipped = unfolded(self.case, tape), len(self.sample)
        clipped = np.asarray(tape.on_bounds.any(axis=1))[skipped:].reshape(answers.shape)
        self.where = str(tape)
        return x[skipped:].reshape(*answers.shape, -1), clipped

    def twins(self, scripts: Sequence[np.ndarray]) -> Twins:
        x, clipped = (np.array(a) for a in zip(*map(self.points, scripts), strict=True))
        return Twins(x, np.argsort(scripts, axis=-1), np.asarray(~clipped.any(axis=0)), self.width)

    def random(self, generations: int) -> np.ndarray:
        return 1 + self.case.rng.random((generations, self.size))

    def adapted(self, ranking: Ranking, generations: int) -> np.ndarray:
        """A script that ranks each generation but the last in view of its points, by reruns."""
        script = self.random(generations)
        for t in range(generations - 1):
            script[t] = 1 + places(ranking(self.points(script[: t + 1])[0]))
        return script
