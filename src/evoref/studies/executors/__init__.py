"""Where runs are played: `inline` in this process, in `local` workers, or on a Dask `cluster`.

Each module's `play` takes the runs that are left, and hands each result to `take` as it comes.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

Take: TypeAlias = Callable[[int, int, int, Any], None]  # optimiser, problem, run and its result
Check: TypeAlias = Callable[[], None]  # raises if the study cannot go on
