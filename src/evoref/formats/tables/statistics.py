"""Rows of totals, deviations and ranks, which are no runs."""

import re

import polars as pl

from evoref.errors import EvorefError
from evoref.formats.contract import CELL
from evoref.formats.tables.headings import MEANS, STATISTICS, key
from evoref.formats.tables.layout import Layout
from evoref.words import listed

# Under the last problem these are totals. Above it, "Sum" or "Low rank" may be a problem's name.
_FOOTER = re.compile(
    r"(?i)^(sum|min|max|wins?|ties|draws|loss(es)?|[-+=≈~−–/ ]+)$|\b(rank(s|ing)?|friedman)$"
)


def keep_means(layout: Layout) -> None:
    """Where a column marks rows as Mean, Std, Best and so on, keep those of the means."""
    table = layout.table
    for i in layout.others():
        if words := layout.statistic_words(i):
            means = [word for word in words if words[word] in MEANS]
            if not means and len(words) > 1:
                raise EvorefError(
                    f"{table.name} has rows of {listed(words)}, but none of means or single runs."
                )
            if means:
                mean = min(means, key=lambda word: words[word] == "median")
                names = layout.columns_of(*CELL)
                same = [word for word in words if words[word] == words[mean]]
                table.body = table.body.with_columns(pl.col(names).forward_fill())
                table.body, table.means = table.body.filter(pl.col(str(i)).is_in(same)), True
                layout.note(f"only the rows marked {mean!r} are read.")


def drop_totals(layout: Layout) -> None:
    """Leave out rows that are named Total, Mean or Rank instead of after a run."""
    table = layout.table
    names = layout.columns_of(*CELL, "run")
    incomplete = pl.any_horizontal(pl.lit(bool(layout.across)), pl.col(names).is_null())
    is_total = pl.lit(False)
    for name in {*names, "0"}:
        texts = table.body[name].filter(~table.body[name].str.contains(r"\d")).unique()
        marked = pl.col(name).is_in([text for text in texts if key(text) in STATISTICS])
        if name != str(layout.roles.get("run")):
            footers = [text for text in texts if _FOOTER.search(text)]
            may_be_name = pl.col(name).is_in(footers)
            if layout.across:
                marked |= may_be_name
            is_last = (~marked).fill_null(False).cum_sum(reverse=True) == 0
            marked &= incomplete & (is_last | ~may_be_name)
        is_total |= marked
    is_total = is_total.fill_null(False)
    totals, table.body = table.body.filter(is_total), table.body.filter(~is_total)
    if totals.height:
        layout.note(f"totals or statistics are left out: line {listed(totals['line'])}.")
