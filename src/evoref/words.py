"""Counts, lists and p-values in English, for messages, verdicts and captions."""

from collections.abc import Iterable

SMALLEST_P = 0.0001  # below it, tail approximations give no digits worth printing


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def listed(names: Iterable[object], most: int = 6) -> str:
    """As in "a, b and c", or "a, b and 7 more"."""
    words = [str(name) for name in names]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def p_value(p: float | None, relation: str = "=") -> str:
    if p is None:
        return "no p-value"
    return f"p < {SMALLEST_P}" if p < SMALLEST_P else f"p {relation} {p:.3g}"
