"""Text and booktabs tables that plain pdflatex compiles, whatever the labels."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from evoref.reporting import formatting

if TYPE_CHECKING:
    import polars as pl

PAGE_ROWS = 45  # a longer table is a longtable, which breaks across pages

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
    "varsigma sigma tau upsilon varphi chi psi omega"
)


def _named(characters: str, names: str, form: str) -> dict[str, str]:
    return dict(zip(characters, map(form.format, names.split()), strict=True))


_CHARACTERS = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    **{c: f"{{{c}}}" for c in "[]*`"},  # after \\ or !, these would be syntax
    **_named("\\~^<>|", "backslash asciitilde asciicircum less greater bar", r"\text{}{{}}"),
    **_named("αβγδεζηθικλμνξπρςστυφχψω", _GREEK, r"$\{}$"),
    **_named("ΓΔΘΛΞΠΣΥΦΨΩ", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega", r"$\{}$"),
    **_named("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "A B E Z H I K M N O P T X o", "{}"),  # TeX has no others
    **_named("±×·≤≥≈≠∞→√", "pm times cdot leq geq approx neq infty to surd", r"$\{}$"),
    **_named("ßæÆøØłŁœŒı", "ss ae AE o O l L oe OE i", r"{{\{}}}"),
    **_named("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0 1 2 3 4 5 6 7 8 9 -", "$^{}$"),
    **_named('−–—‘’“”⁄"', r"$-$ -- --- ` ' `` '' / \texttt{\char34}", "{}"),
}
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_ACCENTS = dict(zip(_MARKS, "`'^~=u.\"rHvc", strict=True))
_NUMBER = re.compile(r"(-?[0-9.]+)(?:e([+-][0-9]+))?")


def escape(words: str) -> str:
    """ASCII LaTeX that prints `words`. A character that TeX's own fonts lack prints as [U+4E2D]."""
    return "".join(map(_character, unicodedata.normalize("NFC", re.sub(r"\s+", " ", words))))


def _character(character: str) -> str:
    if character in _CHARACTERS:
        return _CHARACTERS[character]
    if character == "-":
        return "-{}"  # two would join into a dash
    if " " <= character <= "~":
        return character
    parts = unicodedata.normalize("NFKD", character)
    base, rest = parts[0], parts[1:]
    if rest and all(mark in _ACCENTS for mark in rest):
        result = _character(base)
        for mark in rest:
            result = f"\\{_ACCENTS[mark]}{{{result}}}"
        return result
    return f"{{[}}U+{ord(character):04X}]" if parts == character else escape(parts)


def _cell(words: str, numeric: bool) -> str:
    """A cell; in a numeric column, 1.5e-08 is set as 1.5 × 10⁻⁸."""
    if not numeric:
        return escape(words)
    return " ".join(_number(word) for word in words.split())


def _number(word: str) -> str:
    match = _NUMBER.fullmatch(word.strip("()"))
    if not match:
        return escape(word)
    power = f"{{\\times}}10^{{{int(match[2])}}}" if match[2] else ""
    return word.replace(match[0], f"${match[1]}{power}$")


def tabular(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    numeric: Sequence[bool],
    bold: Collection[tuple[int, int]] = (),
) -> str:
    """A booktabs table of plain text. `bold` holds the (row, column) of cells to stress."""
    kind = "longtable" if len(rows) > PAGE_ROWS else "tabular"
    lines = [
        f"\\begin{{{kind}}}{{{''.join('r' if n else 'l' for n in numeric)}}}",
        r"\toprule",
        " & ".join(map(escape, header)) + r" \\",
        r"\midrule" + (r" \endhead" if kind == "longtable" else ""),
    ]
    for i, row in enumerate(rows):
        cells = [
            f"{{\\bfseries\\boldmath {words}}}" if (i, j) in bold else words
            for j, words in enumerate(map(_cell, row, numeric))
        ]
        opening = "{}" if cells[0].startswith("(") else ""
        lines.append(opening + " & ".join(cells) + r" \\")
    return "\n".join([*lines, r"\bottomrule", f"\\end{{{kind}}}", ""])


def table(frame: "pl.DataFrame") -> str:
    return tabular(frame.columns, formatting.rows(frame), formatting.numeric(frame))
