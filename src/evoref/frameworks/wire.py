"""The wire format: marked lines from a child, and doubles as hex digits. See docs/protocol.md."""

import binascii
import struct
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from evoref.errors import EvorefError

STOP = b"stop\n"
LINE_BYTES = 2**30
_DIGITS = 16
_BIG_ENDIAN = np.dtype(">f8")
_pack = struct.Struct(">d").pack


class ChildFailed(EvorefError):
    """An optimiser's process crashed, hung or broke the protocol. It costs the one run."""


def encode(values: ArrayLike) -> bytes:
    """A line of doubles, row by row."""
    return binascii.hexlify(np.asarray(values, _BIG_ENDIAN).tobytes()) + b"\n"


def encode_one(value: float) -> bytes:
    return binascii.hexlify(_pack(value)) + b"\n"


def decode(digits: bytes) -> np.ndarray:
    try:
        return np.frombuffer(binascii.unhexlify(digits), _BIG_ENDIAN).astype(np.float64)
    except ValueError:
        raise ChildFailed(
            f"it sent {excerpt(digits)} ({len(digits):,} characters) where numbers belong. "
            f"Each must be {_DIGITS} hex digits, with nothing between them."
        ) from None


def points(digits: bytes, dim: int) -> np.ndarray:
    """One point, or rows if there are several."""
    x = decode(digits)
    if len(x) == dim:
        return x
    if not len(x) or len(x) % dim:
        raise ChildFailed(f"it sent {len(x):,} numbers, but each point has {dim:,}.")
    return x.reshape(-1, dim)


def answer(digits: bytes, dim: int) -> tuple[np.ndarray | None, float | None] | None:
    """An optimiser's own result, as (x, f). A NaN stands for what it does not report."""
    if not digits:
        return None
    numbers = decode(digits)
    if len(numbers) != dim + 1:
        raise ChildFailed(
            f"it sent {len(numbers):,} numbers after 'done'. "
            f"Send none, or the {dim:,} of its best point and then the value."
        )
    x, f = numbers[:dim], float(numbers[dim])
    return None if np.isnan(x).all() else x, None if np.isnan(f) else f


def settings(algorithm: str, values: Mapping[str, ArrayLike]) -> bytes:
    """For an adapter: a line with the length of the next, which names what it is to run."""
    pairs = (name.encode() + b"=" + encode(value).rstrip() for name, value in values.items())
    text = b" ".join([algorithm.encode(), *pairs])
    return encode_one(len(text)) + text + b"\n"


def excerpt(text: bytes) -> str:
    return repr(text[:40].decode(errors="replace")) + ("..." if len(text) > 40 else "")
