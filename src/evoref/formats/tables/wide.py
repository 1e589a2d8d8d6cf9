"""Which numeric columns of a wide table hold results, and which describe them."""

import re
from collections import defaultdict

from evoref.errors import EvorefError
from evoref.formats.tables.grid import Table
from evoref.formats.tables.headings import CONSTRAINT, MEANS, SETTINGS, STATISTICS, key, role_of
from evoref.words import listed

_WORD_LAST = re.compile(r"(?P<name>.+?)[\s_.(\[-]+(?P<word>[^\W\d_]+)[.)\]]*")
_WORD_FIRST = re.compile(r"(?P<word>[^\W\d_]+)[\s_.-]+(?P<name>.+)")
_VARIANTS = {"best", "min", "step", "gen", "instance", "x", "d"}  # as in DE-best
# As in GA-rank, if no other name has such a word.
_MAY_BE_VARIANTS = {*_VARIANTS, *MEANS, "worst", "max", "rank", "sum", "var"}
_CONSTRAINT = re.compile(rf"(.+[ _])?({CONSTRAINT.pattern})")  # also with a name, as in DE_g1


def refuse_constraints(table: Table, numeric: list[int]) -> None:
    """In Weight,g1,g2 or DE_f,DE_g1, the constraints must not become problems or optimisers."""
    names = [table.headings[i] for i in numeric]
    found = list(filter(_CONSTRAINT.fullmatch, names))
    if all(re.fullmatch("g[0-9]{2}", name) for name in found):  # with no g1 to g9: CEC 2006's
        return
    has_best = any(key(heading) in ("best", "min", "minimum") for heading in table.headings)
    if len(found) < len(names) or has_best:
        raise EvorefError(
            f"{table.name}: if {listed(map(repr, found))} hold constraints, give each run a row of "
            "its own and name the result's column with --column f=HEADING. If they hold results, "
            "give --constraints none."
        )


def results(table: Table, numeric: list[int]) -> list[int]:
    """Of DE_mean, DE_std and DE_time only the first holds results, and it is renamed DE."""
    if sum(len(key(table.headings[i])) > 1 for i in numeric) > 1:
        numeric = [i for i in numeric if key(table.headings[i]) not in SETTINGS] or numeric
    families: dict[str, dict[int, str]] = defaultdict(dict)
    for i in numeric:
        name, word = _split(table.headings[i])
        families[name][i] = word
    several = sum(len(words) > 1 for words in families.values()) > 1
    variants = {"", *(_VARIANTS if several else _MAY_BE_VARIANTS)}
    kept: list[int] = []
    for name, words in families.items():
        roles = {i: role[0] if (role := role_of(word)) else None for i, word in words.items()}
        holders = [i for i, word in words.items() if not word or roles[i] == "f"]
        if len(words) == 1 or not holders or set(words.values()) <= variants:
            kept += words
            continue
        if {"violation", "feasible"} & set(roles.values()):
            raise EvorefError(
                f"{table.name} has a column of violations beside the results of {name!r}. Give "
                "each run a row of its own: optimizer,problem,run,f,violation."
            )
        if len(set(words.values())) < len(words):  # the same heading twice, which is refused later
            kept += words
            continue
        column = min(holders, key=lambda i: _preference(words[i]))
        table.headings[column] = name
        table.means |= words[column] in MEANS
        kept.append(column)
    return sorted(kept)


def _split(heading: str) -> tuple[str, str]:
    """A name, and the word beside it that says what is measured, if there is one."""
    for pattern in (_WORD_LAST, _WORD_FIRST):
        if (m := pattern.fullmatch(heading)) and (
            key(m["word"]) in STATISTICS or role_of(m["word"])
        ):
            return m["name"], key(m["word"])
    return heading, ""


def _preference(word: str) -> tuple[bool, bool, bool, bool]:
    """The bare name, then a run's value, the mean, the median and the best."""
    return bool(word), word in STATISTICS, word not in MEANS, word == "median"
