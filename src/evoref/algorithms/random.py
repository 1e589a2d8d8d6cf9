"""Uniform random search: the baseline that any optimiser should beat."""

from evoref.algorithms.algorithm import Algorithm, Options
from evoref.algorithms.operators.population import scatter
from evoref.core.rules import submit
from evoref.core.state import Run
from evoref.core.workspace import vector


def search(run: Run, o: Options) -> None:
    x = vector(run, run.dim)
    while True:
        scatter(run, x)
        submit(run, x)


ALGORITHM = Algorithm(
    name="random",
    title="Uniform random search",
    source="Independent uniform points of the box",
    search=search,
    revision=2,
    parameters={},
    reads_constraints=False,
)
