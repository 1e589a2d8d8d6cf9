"""The one syntax for problems and optimisers: `name(key=value, ...)`. Parsed, never evaluated."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from evoref import limits
from evoref.errors import EvorefError

Scalar: TypeAlias = bool | int | float | str
Value: TypeAlias = Scalar | tuple[Scalar, ...]

_SCALAR = r"""(?:"[^"]*"|'[^']*'|[^\s,()\[\]="']+)"""
_LIST = rf"\[\s*+(?:{_SCALAR}\s*+(?:,\s*+|(?=\])))*+\]"
_PARAMETER = re.compile(rf"\s*+([A-Za-z_]\w*+)\s*+=\s*+({_LIST}|{_SCALAR})\s*+(?:,\s*+|\Z)")
_INTEGER = re.compile(r"[+-]?[0-9]{1,30}")
_FLOAT = re.compile(r"[+-]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[+-]?[0-9]++)?|inf)", re.I)


class Name(NamedTuple):
    base: str
    parameters: dict[str, Value]


def parse(text: str) -> Name:
    """Split `de(f=0.7, bounds=clip)` into its base and its parameters."""
    if not isinstance(text, str) or not text.strip():
        raise EvorefError(f"Expected a name such as 'de(f=0.7)', not {text!r}.")
    if len(text) > limits.NAME_LENGTH:
        raise EvorefError(f"A name may have {limits.NAME_LENGTH:,} characters, not {len(text):,}.")
    base, opened, rest = text.strip().partition("(")
    if not base or ")" in base or (opened and not rest.endswith(")")):
        raise EvorefError(f"Cannot read {text!r}: write name(key=value, ...), brackets matched.")
    body, position = rest[:-1].strip(), 0
    parameters: dict[str, Value] = {}
    while position < len(body):
        match = _PARAMETER.match(body, position)
        if not match:
            raise EvorefError(
                f"Cannot read {body[position:]!r} in {text!r}: write key=value, with commas "
                "between parameters, a point in decimals and [brackets] around a list."
            )
        key = match[1].lower()
        if key in parameters:
            raise EvorefError(f"{text!r} sets {key} twice. Keep one.")
        parameters[key], position = _value(match[2]), match.end()
    return Name(base.strip(), parameters)


def spell(base: str, parameters: Mapping[str, Value]) -> str:
    """The text that `parse` reads back as this base and these parameters."""
    if not parameters:
        return base
    return f"{base}({', '.join(f'{k}={spell_value(v)}' for k, v in parameters.items())})"


def spell_value(value: Value) -> str:
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(spell_value, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and not (re.fullmatch(_SCALAR, value) and _scalar(value) == value):
        return f"'{value}'" if '"' in value else f'"{value}"'
    return str(value)


def _value(text: str) -> Value:
    if text.startswith("["):
        return tuple(_scalar(item) for item in re.findall(_SCALAR, text[1:-1]))
    return _scalar(text)


def _scalar(text: str) -> Scalar:
    if text[0] in "'\"":
        return text[1:-1]
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else text


def printable(text: str, keep: str = "") -> str:
    """A user's text with a space for each character, not in `keep`, that would steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else " " for c in text)
