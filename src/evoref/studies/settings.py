"""`Study`: what was asked for, in a study file, in flags or in arguments, and checked."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from evoref import limits
from evoref.errors import EvorefError, unknown
from evoref.paths import expanded
from evoref.studies import builtin

MOST_JOBS = 4096
STUDY_FILE_BYTES = 16 * 2**20


class Named(NamedTuple):
    """An optimiser or a problem as the user gave it."""

    use: Any
    folder: Path | None = None  # where its relative paths start
    label: str | None = None
    group: str = ""
    added: bool = False  # to those of a study file


@dataclass(slots=True, kw_only=True)
class Study:
    optimizers: tuple[Named, ...] = ()
    problems: tuple[Named, ...] = ()
    runs: int = 25
    budget: int | None = None
    budget_per_dim: int | None = None
    seed: int = 1
    outside: str = "reject"
    stop_at: float | None = None
    timeout: float | None = None
    name: str | None = None
    title: str | None = None
    description: str | None = None
    protocol: str | None = None
    skip_unready: bool = False
    out: Path | None = None
    jobs: int | None = None
    scheduler: Any = None
    only: tuple[str, ...] = ()
    replace: tuple[str, ...] = ()
    retry_failed: bool = False
    shard: tuple[int, int] | None = None
    progress: bool = True


_KEYS = [field.name for field in fields(Study)]
_WHOLE = {
    "runs": (1, limits.RUNS),
    "budget": (1, limits.BUDGET),
    "budget_per_dim": (1, limits.BUDGET),
    "seed": (0, 2**63 - 1),
    "jobs": (1, MOST_JOBS),
}
_CHOICES = {"outside": ("reject", "accept"), "protocol": ("cec2006", "cec2010")}


def is_study(value: object) -> bool:
    """Whether the first argument of `run` is a study rather than an optimiser."""
    if not isinstance(value, str):
        return isinstance(value, PathLike)
    is_file = value.lower().endswith(".toml") and not value.startswith("exec:")
    return is_file or value in builtin.files()


def study(source: str | PathLike[str] | None, given: Mapping[str, Any]) -> Study:
    """The study in a file, if there is one, with the given values that are not None on top."""
    values = _checked({key: value for key, value in given.items() if value is not None}, None)
    if source is not None:
        written = _read(source)
        if "budget" in values or "budget_per_dim" in values:
            written |= {"budget": None, "budget_per_dim": None}
        added = tuple(named._replace(added=True) for named in values.get("optimizers", ()))
        values = written | values | {"optimizers": written.get("optimizers", ()) + added}
    result = Study(**values)
    if not result.optimizers:
        raise EvorefError(
            "The study has no optimisers. Name some (-o de -o pso), or a study file, or one of the "
            f"built-in studies: {', '.join(builtin.files())}."
        )
    if not result.problems:
        raise EvorefError("The study has no problems. Name a suite or a problem: -p ravber2025.")
    if not (result.budget or result.budget_per_dim):
        raise EvorefError("The study has no budget. Set budget (--budget) or budget_per_dim.")
    return result


def _read(source: str | PathLike[str]) -> dict[str, Any]:
    path = builtin.files().get(source) if isinstance(source, str) else None
    path = path or expanded(source)
    try:
        if not path.is_file():
            if path.suffix or path.is_dir():
                raise EvorefError(f"There is no study file {path}.")
            error = unknown("study", str(source), builtin.files())
            raise EvorefError(f"{error} Or name a study file, or optimisers with -o.")
        if path.stat().st_size > STUDY_FILE_BYTES:
            raise EvorefError(f"A study file may have {STUDY_FILE_BYTES >> 20} MiB: {path}.")
        text = path.read_text("utf-8-sig")
    except OSError as failure:
        raise EvorefError(f"Cannot read {path}: {failure.strerror}.") from None
    except UnicodeDecodeError:
        raise EvorefError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    try:
        written = tomllib.loads(text)
    except (ValueError, RecursionError) as failure:
        hint = _hint(text, str(failure))
        raise EvorefError(f"{path} is not valid TOML: {failure}.{hint}") from None
    try:
        return {"name": path.stem} | _checked(_plain_keys(written), path.absolute().parent)
    except EvorefError as error:
        raise EvorefError(f"{path}: {error}") from None


def _hint(text: str, failure: str) -> str:
    """The likely cause, from the character at which the parser stopped."""
    place = re.search(r"line (\d+), column (\d+)\)$", failure)
    if not place:
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
    char = line[column : column + 1]
    if not char.isascii():
        name = unicodedata.name(char, "character").lower()
        return f" There is a {name} (U+{ord(char):04X}) there: type it again in plain ASCII."
    if "\\" in line[: column + 1]:
        return " A path with backslashes needs 'single' quotes."
    if re.search(r"=\s*[0-9]+[, ][0-9]", line):
        return " Write numbers as 15000 or 0.5."
    return f' That line is {line.strip()!r:.80}. Write key = value, with text in "quotes".'


def _plain_keys(written: dict[str, Any]) -> dict[str, Any]:
    """`Runs` and `budget-per-dim` will do."""
    plain = {key.lower().replace("-", "_"): value for key, value in written.items()}
    if len(plain) < len(written):
        raise EvorefError("A key is set twice, in two spellings. Keep one.")
    return plain


def _checked(given: Mapping[str, Any], folder: Path | None) -> dict[str, Any]:
    if "budget" in given and "budget_per_dim" in given:
        raise EvorefError("Set budget or budget_per_dim, not both.")
    return {key: _value(key, value, folder) for key, value in given.items()}


def _value(key: str, value: Any, folder: Path | None) -> Any:
    if key in _WHOLE:
        return limits.whole_number(key, value, *_WHOLE[key])
    if key in _CHOICES:
        if not isinstance(value, str) or value.lower() not in _CHOICES[key]:
            raise unknown(f"value of {key}", value, _CHOICES[key])
        return value.lower()
    match key:
        case "optimizers" if isinstance(value, Mapping) and "use" not in value:
            return tuple(_entry(use, folder, label) for label, use in value.items())
        case "optimizers":
            return tuple(_entry(use, folder) for use in _listed(value))
        case "problems":
            return tuple(Named(use, folder) for use in _listed(value))
        case "only" | "replace":
            return tuple(_text(f"A label in {key}", label) for label in _listed(value))
        case "timeout" | "stop_at":
            return _number(key, value)
        case "name" | "title" | "description":
            return _text(key, value)
        case "skip_unready" | "retry_failed" | "progress":
            if not isinstance(value, bool):
                raise EvorefError(f"{key} must be true or false, not {value!r}.")
            return value
        case "out":
            if not isinstance(value, str | PathLike) or not str(value) or "\0" in str(value):
                raise EvorefError(f"out must be the path of a folder, not {value!r}.")
            return (folder or Path()) / expanded(value)
        case "scheduler":
            if not (isinstance(value, str) and value.strip()) and not hasattr(value, "submit"):
                raise EvorefError(f"scheduler must be an address or a Dask Client, not {value!r}.")
            return value
        case "shard":
            return _shard(value)
    raise unknown("key", key, _KEYS)


def _listed(value: Any) -> Iterable[Any]:
    """One thing will do for a list of one."""
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if isinstance(value, str | Mapping) or callable(value) or not isinstance(value, Iterable):
        return [value]
    return value


def _entry(entry: Any, folder: Path | None, label: object = None) -> Named:
    table = entry if isinstance(entry, Mapping) else {"use": entry}
    for key in table:
        if key not in ("use", "label", "group"):
            error = unknown("key of an optimiser", key, ("use", "label", "group"))
            raise EvorefError(f"{error} Parameters go in the name, as in de(f=0.7).")
    if "use" not in table:
        raise EvorefError(f'The optimiser {entry!r} needs a key such as use = "de".')
    label, group = table.get("label", label), table.get("group")
    return Named(
        table["use"],
        folder,
        None if label is None else _text("A label", label),
        "" if group in (None, "") else _text("A group", group),
    )


def _text(what: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip() or re.search("[\ud800-\udfff]", value):
        raise EvorefError(f"{what} must be text, not {value!r}.")
    if len(value) > limits.NAME_LENGTH:
        raise EvorefError(f"{what} may have {limits.NAME_LENGTH:,} characters.")
    return value


def _number(key: str, value: Any) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if key == "timeout" and not (is_number and 0 < value <= 1e8):
        raise EvorefError(f"timeout must be a number of seconds above 0, to 1e8, not {value!r}.")
    if not (is_number and 0 <= value < 1e308):
        raise EvorefError(f"stop_at must be an error f − f* of at least 0, not {value!r}.")
    return float(value)


def _shard(value: object) -> tuple[int, int]:
    text = "/".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise EvorefError(f"shard must be I/N with I from 1 to N, such as 1/8, not {value!r}.")
    return int(match[1]), int(match[2])
