"""Rule 7's global generators: seeded for a run, and then left as they were."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from evoref.core.native import numba_generators_seeded


@contextmanager
def globals_seeded(seed: int) -> Iterator[None]:
    legacy: Any = np.random
    python_state, numpy_generator = random.getstate(), legacy.get_bit_generator()
    numpy_state = legacy.get_state(legacy=False)
    if not isinstance(numpy_generator, np.random.MT19937):  # the caller has set another
        legacy.set_bit_generator(np.random.MT19937())
    random.seed(seed)
    legacy.seed(seed)
    try:
        with numba_generators_seeded(seed):
            yield
    finally:
        random.setstate(python_state)
        legacy.set_bit_generator(numpy_generator)
        legacy.set_state(numpy_state)
