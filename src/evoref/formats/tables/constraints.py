"""Columns that tell whether a run is feasible, in a table with none for its violation.

Left unread, they would let infeasible runs count as feasible. So they are read where their meaning
is plain, and refused where it is not.
"""

import re
import string

import polars as pl

from evoref.errors import EvorefError
from evoref.formats import numbers
from evoref.formats.contract import CELL
from evoref.formats.messages import refuse_first
from evoref.formats.tables.columns import LIST_ITEM, TRUTH
from evoref.formats.tables.headings import key
from evoref.formats.tables.layout import Layout
from evoref.words import listed

TOLERANCE = 1e-4  # an equality holds within this, as in CEC 2006 and by default in `Problem`

_OF = "(max|sum|total|mean|avg|best|final|n|num)?"
_WORD = "(cons?|constr|constraints?)"
_TAIL = "[0-9]*x?(values?)?"
# The first pattern that fits a heading's `key` gives the column's kind.
_KINDS = {
    "amount": f"{_OF}{_WORD}?(cv|viol|violations?|violated|infeasibility){_OF}[0-9]*",
    "equality": f"(best|final)?{_WORD}?(h|c?eq|equality){_WORD}?{_TAIL}",
    "inequality": f"(best|final)?{_WORD}?g{_TAIL}",
    "unsigned": f"c[0-9]+x?|(best|final)?({_WORD}|(ineq|inequality){_WORD}?){_TAIL}",
    "hint": ".*(constraint|violat|feasib).*|penalty",
}
_POSITIVE = "^[0.,]*[1-9]"
_VERDICTS = [*TRUTH, "satisfied", "violated", "ok"]
_NONE = "If not, give --constraints none."


def find(layout: Layout) -> dict[int, str]:
    """The kind of each column that the violation is computed from."""
    table, stated = layout.table, layout.options.constraints
    if layout.across or stated == "none" or layout.roles.keys() & {"violation", "feasible"}:
        return {}
    kinds = {i: kind for i in layout.others() if (kind := _kind(layout, i))}
    kinds = _without_lookalikes(layout, kinds)
    values = {i: kind for i, kind in kinds.items() if kind != "hint"}
    if kinds and not values:
        heading = table.headings[next(iter(kinds))]
        raise EvorefError(
            f"{table.name}: if {heading!r} tells which runs are feasible, give its role with "
            f'--column "violation={heading}" (0 where feasible) or --column "feasible={heading}" '
            f"(true where feasible). {_NONE}"
        )
    unclear = [i for i, kind in values.items() if _is_unclear(layout, i, kind)]
    if unclear and not stated:
        raise _unclear(layout, unclear, "their headings do not say when they hold")
    return values


def _kind(layout: Layout, column: int) -> str | None:
    word, text = layout.key(column), layout.table.body[str(column)]
    kind = next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, word)), None)
    if kind is None:
        return None
    if not text.str.contains(rf"(?i){numbers.LOOKS_NUMERIC}|^\[|^[+-]?inf(inity)?$").any():
        return "hint" if text.str.to_lowercase().is_in(_VERDICTS).any() else None
    return kind


def _without_lookalikes(layout: Layout, kinds: dict[int, str]) -> dict[int, str]:
    """Columns that differ only in their number go or stay together, as c1 and c2 do."""
    stems = {i: layout.table.headings[i].rstrip(string.digits) for i in kinds}
    kept = {stems[i] for i, kind in kinds.items() if not _is_lookalike(layout, i, kind)}
    return {i: kind for i, kind in kinds.items() if stems[i] in kept}


def _is_lookalike(layout: Layout, column: int, kind: str) -> bool:
    """Whether this is an optimiser's setting or a problem's variable."""
    table, word = layout.table, layout.key(column)
    text, beside = table.body[str(column)], set(map(key, table.headings))
    given = text.filter(~text.str.contains(numbers.NO_VALUE))
    if re.fullmatch("h[0-9]*", word) and f"b{word[1:]}" in beside:  # a beam's height and breadth
        return bool(given.str.contains(_POSITIVE).all())
    if table.headings[column] in ("G", "G0", "H"):  # generations, GSA's gravity, SHADE's memory
        return bool(given.str.contains(r"^([2-9]|[1-9][0-9]+)(\.0)?$").all())
    if word in ("c1", "c2", "c3") and given.str.contains("^[0-9.,]+$").all():  # PSO's coefficients
        return bool(beside & {"w", "inertia"}) or _is_constant(layout, column)
    return kind == "hint" and text.str.contains(_POSITIVE).all() and _is_constant(layout, column)


def _is_constant(layout: Layout, column: int) -> bool:
    """Whether an optimiser's runs on a problem share their value, or else all its rows do."""
    body = layout.table.body
    for roles in ((*CELL, "dim", "instance"), ("optimizer",)):
        names = layout.names(*roles)
        if body.n_unique(names) == body.n_unique(pl.struct(names, str(column))) < body.height:
            return True
    return False


def _is_unclear(layout: Layout, column: int, kind: str) -> bool:
    heading = layout.table.headings[column]
    may_be_problem = "problem" not in layout.roles and re.fullmatch("g0[0-9]", key(heading))
    is_turned = kind == "inequality" and re.search("[>≥]", heading)
    return bool(kind == "unsigned" or key(heading) == "h" or may_be_problem or is_turned)


def _unclear(layout: Layout, columns: list[int], reason: str) -> EvorefError:
    names = listed(repr(layout.table.headings[i]) for i in columns)
    wide = "" if "problem" in layout.roles else " If they are problems, give --across problems."
    return EvorefError(
        f"{layout.table.name} has columns that look like constraints ({names}), but {reason}. If "
        "they are, give --constraints le for inequalities that hold at 0 and below, or "
        f"--constraints ge for 0 and above; name equalities h1, h2 and so on. {_NONE}{wide}"
    )


def with_violation(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """`rows`, one for each line of the table, with a `violation`."""
    stated, kinds = layout.options.constraints, layout.constraints
    cells = _values(layout, rows)
    below, above = (_violation(cells, rows, sign) for sign in (1, -1))
    has_result = rows["f"].is_finite()
    if not stated and (has_result & (above == 0)).any() and not (has_result & (below == 0)).any():
        raise _unclear(layout, list(kinds), "no run is feasible if they must be at most 0")
    rules = {
        "equality": f"an equality holds within {TOLERANCE:g}",
        "amount": "a violation holds at 0",
    }
    sign = "≥ 0" if stated == "ge" else "≤ 0 (or: --constraints ge)"
    used = dict.fromkeys(rules.get(k, f"an inequality holds at {sign}") for k in kinds.values())
    names = listed((repr(layout.table.headings[i]) for i in kinds), 8)
    layout.note(f"the violation is computed from {names}, where {' and '.join(used)}.")
    return rows.with_columns(above if stated == "ge" else below)


def _violation(cells: pl.DataFrame, rows: pl.DataFrame, sign: int) -> pl.Series:
    """ΣG + ΣH: G = max(0, sign · g), and H = |h| past the tolerance. A NaN is kept."""
    value, kind = pl.col("value"), pl.col("kind")
    size = (
        pl.when(kind == "equality")
        .then(pl.when(value.abs() > TOLERANCE).then(value.abs()))
        .when(kind == "amount")
        .then(value)
        .otherwise(sign * value)
    )
    sums = cells.group_by("line").agg(violation=size.filter(size > 0).sum())  # to Polars, NaN > 0
    joined = rows.select("line").join(sums, on="line", how="left", maintain_order="left")
    return joined["violation"].fill_null(0.0)


def _values(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """`line`, `kind` and `value` for each constraint that a row's problem has."""
    table, text = layout.table, pl.col("text")
    kinds = {table.headings[i]: kind for i, kind in layout.constraints.items()}
    items = pl.when(text.str.starts_with("[")).then(text.str.extract_all(LIST_ITEM))
    cells = table.stacked(list(layout.constraints))
    if cells["text"].str.starts_with("[").any():  # a vector in one cell
        cells = cells.with_columns(text=items.otherwise(pl.concat_list(text))).explode("text")
    problem = [name for name in ("problem", "dim") if name in rows.columns]
    cells = cells.with_columns(
        value=numbers.parse(cells, layout.options.decimal),
        kind=pl.col("heading").replace_strict(kinds),
    ).join(rows.select("line", "f", *problem), on="line", maintain_order="left")
    # A problem with fewer constraints than the table has columns leaves the rest without numbers.
    cells = cells.filter(pl.col("value").is_not_nan().any().over("heading", *problem))
    refuse_first(
        cells.filter(pl.col("value").is_null(), pl.col("f").is_finite()),
        "the constraint's value is missing, so the run may be infeasible. Fill it in, or write NaN "
        "for a run with no result.",
    )
    return cells
