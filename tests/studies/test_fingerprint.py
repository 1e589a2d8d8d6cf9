"""What counts as a change to the user's code."""

import os
import subprocess
import sys

import pytest

from evoref.studies.usercode.fingerprint import Fingerprint

CELL = """
import dataclasses, functools, re, threading
import numba, numpy as np
from scipy.stats import norm
F, WEIGHTS, NAMES = 0.51, np.array([1.0, 0.52]), {"a", "b", "c", "0.53"}
TABLE, PATTERN = {"k": [1, (2, 0.54)]}, re.compile("0.55")
LOCK, RNG, UNUSED = threading.Lock(), np.random.default_rng(), 0.99
CHAIN = [0.56]
for _ in range(3000):
    CHAIN = [CHAIN]

@numba.njit
def compiled(x): return 0.57 * x

@functools.lru_cache
def cached(x): return 0.58

def recursive(n): return recursive(n - 1) if n in {"x", "y", "z"} else 0.59

def maker(scale): return lambda: scale
closure = maker(0.61)

@dataclasses.dataclass
class Settings:
    rate: float = 0.62
    @property
    def double(self): return 0.63
    @staticmethod
    def fixed(): return 0.64

class Base:
    def step(self): return [0.65 * k for k in range(3)]

class Mine(Base):
    def __init__(self): self.size, self.settings = 0.66, Settings()
    def __call__(self, task, first, second=0.67, *, third=0.68):
        def inner(): return F
        print(WEIGHTS, NAMES, TABLE, PATTERN, LOCK, RNG, CHAIN)
        return norm, compiled, cached, recursive, closure

def unused(): return 0.98
mine = functools.partial(Mine(), first=0.69)
"""


def digest(cell):
    scope = {"__name__": "__main__"}
    exec(cell, scope)
    return Fingerprint(scope["mine"]).digest


@pytest.mark.parametrize("number", [f"0.{n}" for n in range(51, 70) if n != 60])
def test_a_notebook_function_covers_what_it_refers_to(number):
    assert digest(CELL.replace(number, "0.7")) != digest(CELL)


def test_a_function_that_is_looked_up_by_name_counts():
    cell = "def step(): return 0.5\ndef mine(task): globals()['step']()"
    assert digest(cell) != digest(cell.replace("0.5", "0.7"))


def test_unrelated_state_of_a_notebook_does_not_count():
    unrelated = "\n\nOTHER = 5\n" + CELL.replace("0.99", "1").replace("0.98", "2")
    used = CELL + "compiled(1.0), cached(1), RNG.random()"
    assert digest(unrelated) == digest(used) == digest(CELL)


def test_a_hash_is_the_same_in_another_process():
    script = "from tests.studies.test_fingerprint import CELL, digest; print(digest(CELL))"
    environment = os.environ | {"PYTHONHASHSEED": "123", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, timeout=600)
    assert printed.decode().strip() == digest(CELL)
