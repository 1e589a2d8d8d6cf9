"""The kinds of parameter: how a user's value is checked, and how compiled code reads it."""

import math
import re
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Self

import numpy as np

from evoref.errors import EvorefError, unknown
from evoref.names import Value, spell_value


class Choice(IntEnum):
    """The values of an option. Each is written `name = "what it does, in plain words"`."""

    meaning: str

    def __new__(cls, meaning: str) -> Self:
        member = int.__new__(cls, len(cls.__members__))
        member._value_, member.meaning = len(cls.__members__), meaning
        return member

    @property
    def word(self) -> str:
        """As a user types it: `async_` is `async`."""
        return self.name.rstrip("_")


@dataclass(frozen=True)
class Parameter:
    default: Any
    meaning: str

    def checked(self, name: str, value: Value) -> Value:
        """The value in its one spelling, or an error that says what is allowed."""
        raise NotImplementedError

    def allowed(self) -> str:
        raise NotImplementedError

    def fields(self, name: str, value: Value) -> dict[str, int | float]:
        """What the compiled search finds in its record of options."""
        raise NotImplementedError

    def in_words(self, value: Value) -> str:
        return f"{self.meaning} is {spell_value(value)}"

    def refusal(self, name: str, value: Value) -> EvorefError:
        return EvorefError(f"{name} must be {self.allowed()}, not {spell_value(value)}.")


@dataclass(frozen=True)
class Number(Parameter):
    """`words` are values such as `off`, with the number that stands for each in compiled code."""

    low: float = 0
    high: float = 1e300
    whole: bool = False
    words: dict[str, float] = field(default_factory=dict)

    def checked(self, name: str, value: Value) -> Value:
        for word in self.words:
            if str(value).lower() == word.lower():
                return word
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise self.refusal(name, value)
        if not self.low <= value <= self.high or (self.whole and value != int(value)):
            raise self.refusal(name, value)
        return int(value) if self.whole else float(value)

    def allowed(self) -> str:
        low, high = (f"{v:,.0f}" if self.whole else f"{v:g}" for v in (self.low, self.high))
        span = f"from {low} to {high}" if self.high < 1e12 else f"of at least {low}"
        return " or ".join([f"a {'whole number' if self.whole else 'number'} {span}", *self.words])

    def fields(self, name: str, value: Any) -> dict[str, int | float]:
        number = self.words.get(value, value)
        return {name: int(number) if self.whole else float(number)}


def count(default: int | str, meaning: str, low: int, high: int = 10**12, **words: int) -> Number:
    return Number(default, meaning, low, high, whole=True, words=dict(words))


def probability(default: float, meaning: str) -> Number:
    return Number(default, meaning, 0, 1)


@dataclass(frozen=True)
class Option(Parameter):
    choices: tuple[Choice, ...]

    def checked(self, name: str, value: Value) -> Value:
        known = [choice.word for choice in self.choices]
        word = str(value).lower()
        if isinstance(value, bool):
            word = next((w for w in (("no", "off"), ("yes", "on"))[value] if w in known), word)
        if word not in known:
            raise unknown(f"value of {name}", value, known)
        return word

    def allowed(self) -> str:
        return ", ".join(choice.word for choice in self.choices)

    def fields(self, name: str, value: Value) -> dict[str, int | float]:
        return {name: int(self._choice(value))}

    def in_words(self, value: Value) -> str:
        return self._choice(value).meaning

    def _choice(self, value: Value) -> Choice:
        return next(choice for choice in self.choices if choice.word == value)


def option(default: Choice, meaning: str, *others: Choice) -> Option:
    """An option that allows `others` beside its default or, if none are given, its whole kind."""
    choices = dict.fromkeys([default, *(others or type(default))])
    return Option(default.word, meaning, tuple(choices))


@dataclass(frozen=True)
class Length(Parameter):
    """A distance: absolute (`6`), or a share of the box's width R (`0.25R` or `R/4`)."""

    def checked(self, name: str, value: Value) -> Value:
        match = re.fullmatch(r"(?:([^r]*?)\*?)r(?:/(.+))?", str(value).lower())
        try:
            size = float(match[1] or 1) / float(match[2] or 1) if match else float(str(value))
        except (ValueError, ZeroDivisionError):
            size = math.nan
        if not 0 < size < math.inf:
            raise self.refusal(name, value)
        return f"{size!r}R" if match else size

    def allowed(self) -> str:
        return "a positive number, or a share of the box's width R, such as 0.25R"

    def fields(self, name: str, value: Any) -> dict[str, int | float]:
        relative = isinstance(value, str)
        share = float(value[:-1]) if relative else 0.0
        return {name: 0.0 if relative else value, f"{name}_share": share}


@dataclass(frozen=True)
class Point(Parameter):
    """A point, or one number for all coordinates. The search gets it as an argument of its own."""

    def checked(self, name: str, value: Any) -> Value:
        if str(value).lower() == self.default:
            return self.default
        numbers = value if isinstance(value, tuple) else (value,)
        if not numbers or not all(type(v) in (int, float) and math.isfinite(v) for v in numbers):
            raise self.refusal(name, value)
        return tuple(map(float, numbers)) if isinstance(value, tuple) else float(value)

    def allowed(self) -> str:
        return f"a list such as [1, 2.5], one number for all coordinates, or {self.default}"

    def fields(self, name: str, value: Value) -> dict[str, int | float]:
        return {}

    def array(self, name: str, value: Value, dim: int) -> np.ndarray:
        """Empty for the default."""
        if isinstance(value, tuple) and len(value) != dim:
            raise EvorefError(f"{name} has {len(value)} coordinates, but the problem has {dim}.")
        return np.zeros(0) if value == self.default else np.full(dim, value, np.float64)
