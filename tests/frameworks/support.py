"""What the tests of the frameworks share."""

import os
import shutil
import sys
import textwrap

import numpy as np
import pytest

import evoref
from evoref import frameworks
from evoref.core.play import play

LOWER, UPPER = np.array([-5.0, -3.0, 0.0, -8.0]), np.array([4.0, 7.0, 6.0, 2.0])
HANG = 120  # seconds; a guard, not a target

# The start of a child in plain Python, written from docs/protocol.md alone.
PRELUDE = """
import os, struct, subprocess, sys, time

def say(text):
    sys.stdout.write("\\n" + os.environ["EVOREF_MARKER"] + " " + text + "\\n")
    sys.stdout.flush()

def send(word, numbers=()):
    say(word + " " + struct.pack(f">{len(numbers)}d", *numbers).hex())

def receive():
    line = sys.stdin.readline().strip()
    if line in ("", "stop"):
        return None
    return list(struct.unpack(f">{len(line) // 16}d", bytes.fromhex(line)))

def ask(x):
    send("points", x)
    return receive()

def start():
    send("task")
    return receive(), receive()
"""


def missing(reason):
    """Skip, unless this machine is meant to have everything that evoref can install."""
    if os.environ.get("EVOREF_REQUIRE_FRAMEWORKS") == "1":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def need(program):
    if not shutil.which(program):
        missing(f"{program} is not on the PATH")


def sphere(x):
    return sum((value - 1.0) * (value - 1.0) for value in x.tolist())


def recorded(optimizer, budget, seed=1, objective=sphere, box=(LOWER, UPPER), **settings):
    """The outcome of a run, and the points that it evaluated."""
    points = []

    def recording(x):
        points.append(x.copy())
        return objective(x)

    problem = evoref.Problem("recorded", recording, *box)
    outcome = play(optimizer, problem, budget, seed, **{"timeout": HANG, **settings})
    return outcome, np.array(points)


def script(folder, body, name="child.py"):
    """An optimiser that runs this Python code after the prelude."""
    (folder / name).write_text(PRELUDE + textwrap.dedent(body))
    return frameworks.optimizer(f"exec:'{sys.executable}' -S {name}", folder)
