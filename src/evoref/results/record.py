"""`Record`: a finished run on its way to a table. Workers make them without loading Polars."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Record(NamedTuple):
    """One run. From `status` on, the fields are those of the referee's outcome."""

    optimizer: str
    problem: str
    run: int
    seed: int
    status: str
    message: str | None
    evaluations: int | None = None
    f: float | None = None
    violation: float | None = None
    x: NDArray[np.float64] | None = None
    first_feasible: int | None = None
    out_of_bounds: int | None = None
    non_finite: int | None = None
    seconds: float | None = None
    saw_constraints: bool | None = None
    trace: NDArray[np.float64] = np.zeros((0, 3))

    @property
    def weight(self) -> int:
        """About how many bytes it takes on its way into a table."""
        size = 0 if self.x is None else len(self.x)
        return 2000 + len(self.message or "") + 8 * size + 40 * len(self.trace)
