import inspect

import numpy as np
from threadpoolctl import threadpool_limits

from evoref import algorithms
from evoref.auditing.fingerprinting import fingerprint
from evoref.auditing.probing.bench import Bench
from evoref.studies.optimizers import resolve


def examined(optimizer, claim, seed=1, repeatable=True):
    """The fingerprint alone, which is much quicker than a whole audit."""
    bench = Bench.of(resolve(optimizer), np.random.default_rng(seed))
    bench.repeatable = repeatable
    with threadpool_limits(1):
        return fingerprint(bench, algorithms.optimizer(claim))


def broken(version, old, new):
    """A faithful version with one piece of its module's source replaced."""
    source, scope = inspect.getsource(inspect.getmodule(version)), {}
    assert source.count(old) == 1
    exec(source.replace(old, new), scope)
    return scope[version.__name__]
