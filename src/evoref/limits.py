"""The largest inputs that evoref accepts, and the check that refuses larger ones."""

from numbers import Real
from typing import Any

from evoref.errors import EvorefError

DIM = 100_000
MATRIX_DIM = 5_000  # for whatever keeps a d x d matrix: rotations and CMA-ES
CONSTRAINTS = 100_000
POPULATION = 1_000_000
WORKSPACE_BYTES = 8 * 2**30  # the arrays of one compiled run
BUDGET = 10**12
RUNS = 1_000_000  # of one optimiser on one problem
STUDY_RUNS = 100_000_000
FILE_BYTES = 4 * 2**30  # one imported file
TABLE_COLUMNS = 16_384  # of one imported table
TABLE_CELLS = 500_000_000
NAME_LENGTH = 100_000
TOURNAMENT = 500  # optimisers in one group of a comparison, which tests every pair


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """`value` as an int. 1e4 will do; 1.5, True and anything outside low..high will not."""
    number: Any = value
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if is_number and low <= number <= high and number == int(number):
        return int(number)
    raise EvorefError(f"{what} must be a whole number from {low:,} to {high:,}, not {value!r}.")
