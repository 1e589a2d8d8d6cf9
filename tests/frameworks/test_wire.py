"""Seeded property tests: whatever a child writes, the run ends with a result or a clear error."""

import io
import struct
import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evoref.frameworks import wire
from evoref.frameworks.bridge import Bridged
from evoref.frameworks.child import Child
from tests.frameworks.support import recorded

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
MARKER = b"@evoref-0 "
doubles = st.integers(0, 2**64 - 1).map(lambda bits: bits.to_bytes(8)) | st.floats().map(
    lambda value: struct.pack(">d", value)
)
batches = st.lists(st.lists(doubles, min_size=4, max_size=4).map(b"".join), min_size=1, max_size=5)
noise = st.binary(max_size=60).filter(lambda text: MARKER not in text)


class Replay(Child):
    """A child's output from memory, through the real reader."""

    def __init__(self, output):
        self._prefix, self._closed = MARKER, threading.Event()
        self._output, self._input, self._log = io.BytesIO(output), io.BytesIO(), io.BytesIO()
        self.wants_task = self.overdue = False
        self._process = self

    def terminate(self):
        pass

    linger = terminate

    def ending(self):
        return ""


class Replayed(Bridged):
    launch = describe = None

    def __init__(self, output):
        self.child = Replay(output)

    def __call__(self, task):
        return self._relay(self.child, task)


def message(word, payload=b""):
    return b"\n" + MARKER + word + b" " + payload + b"\n"


def conversation(rows):
    return [message(b"task"), *(message(b"points", b"".join(r).hex().encode()) for r in rows)]


def first_coordinate(x):
    return x[0]


@seeded
@given(st.lists(doubles, max_size=20))
def test_doubles_cross_bit_for_bit(numbers):
    digits = b"".join(numbers).hex().encode()
    assert wire.encode(wire.decode(digits)) == digits + b"\n"


@seeded
@given(st.floats(allow_nan=False))
def test_one_number_is_written_as_many_are(value):
    assert wire.encode_one(value) == wire.encode([value])


@seeded
@given(st.binary(max_size=100) | st.text("0123456789abcdefF -.", max_size=100).map(str.encode))
def test_any_payload_is_points_or_a_clear_error(payload):
    try:
        x = wire.points(payload, 2)
    except wire.ChildFailed as error:
        assert str(error).startswith("it sent")  # noqa: PT017
    else:
        assert wire.encode(x) == payload.lower() + b"\n"
        assert x.shape[-1] == 2


@seeded
@given(st.lists(batches, max_size=6), st.integers(1, 20), st.data())
def test_printing_changes_nothing_and_the_budget_holds(rows, budget, data):
    optimizer = Replayed(b"".join(data.draw(noise) + line for line in conversation(rows)))
    outcome, points = recorded(optimizer, budget, objective=first_coordinate)
    asked = np.frombuffer(b"".join(b"".join(batch) for batch in rows), ">f8").reshape(-1, 4)
    assert outcome.status == "ok"
    assert outcome.evaluations == min(len(asked), budget)
    assert np.array_equal(points.reshape(-1, 4), asked[:budget], equal_nan=True)

    replies = optimizer.child._input.getvalue().split()[2:]
    assert (replies[-1:] == [b"stop"]) == (len(asked) > budget)
    values = wire.decode(b"".join(line for line in replies if line != b"stop"))
    first = asked[: len(values), 0]
    assert np.array_equal(values, np.where(np.isfinite(first), first, np.inf))


words = st.sampled_from([b"task", b"points", b"done", b"set", b"settings", b"stop", b""]) | noise
payloads = noise | st.lists(doubles, max_size=9).map(lambda d: b"".join(d).hex().encode())


@seeded
@given(st.lists(batches, max_size=3), st.lists(st.builds(message, words, payloads)), st.data())
def test_a_damaged_conversation_ends_well_or_with_a_clear_error(rows, strays, data):
    text = b"".join(
        data.draw(st.permutations(conversation(rows) + strays[:2]))
        if strays
        else conversation(rows)
    )
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    damaged = text[:start] + data.draw(st.binary(max_size=3)) + text[end:]
    outcome, _ = recorded(Replayed(damaged), 8, objective=first_coordinate)
    assert outcome.status == "ok" or isinstance(outcome.error, wire.ChildFailed), outcome.message
    assert outcome.evaluations <= 8
    assert len(outcome.message or "") < 400


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(wire, "LINE_BYTES", 2**21)
    with pytest.raises(wire.ChildFailed, match="Send fewer points"):
        Replay(MARKER + b"points " + b"0" * 2**22).receive()
