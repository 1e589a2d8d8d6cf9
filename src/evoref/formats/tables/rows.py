"""From a table to runs."""

import re

import polars as pl

from evoref.errors import EvorefError
from evoref.formats import labels, numbers
from evoref.formats.contract import CELL, FACTS, Found
from evoref.formats.messages import refuse_first, some
from evoref.formats.options import Options
from evoref.formats.tables import columns, grid, headings, logs, pooling
from evoref.formats.tables.grid import NoTable
from evoref.formats.tables.headings import INDEX, MEANS, STATISTICS, key
from evoref.formats.tables.layout import Layout

_SIGN = r"(\(?[-+=≈~−–]\)?|[*†‡])"  # a paper's verdict
# 1.5 ± 0.2, 1.5 (0.2) + or 1.5 +
_SPREAD = rf"([0-9])\s*((±|\+/-|\+-).*|\([0-9.,eE+−-]+\)\s*{_SIGN}?|{_SIGN})$"
# Under the last problem these are totals. Above it, "Sum" or "Low rank" may be a problem's name.
_FOOTER = re.compile(
    r"(?i)^(sum|min|max|wins?|ties|draws|loss(es)?|[-+=≈~−–/ ]+)$|\b(rank(s|ing)?|friedman)$"
)


def read(
    cells: pl.DataFrame, name: str, label: str, options: Options, merged_cells: bool = False
) -> Found:
    """The runs in these cells. `label` names the optimiser or problem if the table does not."""
    chosen = options.columns or {}
    table = grid.table(name, cells, map(str, chosen.values()))
    roles = headings.roles(table.headings, {**chosen, "f": ""} if options.across else chosen, name)
    layout = Layout(table, options, roles)
    layout.find_values()
    if merged_cells:
        _fill_labels(layout)
    _drop_statistics(layout)
    pooling.refuse_mixtures(layout)
    return _found(layout, label)


def _fill_labels(layout: Layout) -> None:
    """A merged cell holds its text in its first row only."""
    names = [str(layout.roles[role]) for role in (*CELL, "dim") if role in layout.roles]
    body = layout.table.body
    is_total = pl.lit(False)
    for name in names:
        totals = [word for word in body[name].unique() if key(word) in STATISTICS]
        is_total |= pl.col(name).is_in(totals).fill_null(False)
    layout.table.body = body.with_columns(
        pl.when(is_total).then(name).otherwise(pl.col(name).forward_fill()).alias(name)
        for name in names
    )
    if not layout.table.body.equals(body):
        layout.note("an empty name is taken to repeat the one above it, as in merged cells.")


def _drop_statistics(layout: Layout) -> None:
    """Rows of totals, deviations and ranks are no runs."""
    table = layout.table
    for i in layout.others():
        if words := layout.statistic_words(i):
            means = [word for word in words if words[word] in MEANS]
            if not means and len(words) > 1:
                raise EvorefError(
                    f"{table.name} has rows of {some(words)}, but none of means or single runs."
                )
            if means:
                mean = min(means, key=lambda word: words[word] == "median")
                names = [str(layout.roles[role]) for role in CELL if role in layout.roles]
                same = [word for word in words if words[word] == words[mean]]
                table.body = table.body.with_columns(pl.col(names).forward_fill())
                table.body, table.means = table.body.filter(pl.col(str(i)).is_in(same)), True
                layout.note(f"only the rows marked {mean!r} are read.")
    names = [str(layout.roles[role]) for role in (*CELL, "run") if role in layout.roles]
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
        layout.note(f"totals or statistics are left out: line {some(totals['line'])}.")


def _found(layout: Layout, label: str) -> Found:
    table, roles = layout.table, layout.roles
    if table.body.is_empty():
        raise NoTable(f"{table.name} has no rows of results under its header.")
    for role in (*CELL, "run"):
        if role in roles:
            empty = table.cells(roles[role]).filter(pl.col("text").is_null())
            refuse_first(empty, f"the {role} is missing. Fill it in, or delete the line.")
    ignored = [
        table.headings[i] for i in layout.others() if not INDEX.fullmatch(key(table.headings[i]))
    ]
    if ignored:
        layout.note(f"these columns are not read: {some(map(repr, ignored), 8)}.")
    rows = _with_results(layout, columns.read(table, roles, layout.options.decimal, layout.notes))
    lacking = [role for role in CELL if role not in rows.columns]
    for role in lacking:
        name = label if role == lacking[0] else "problem"
        rows = rows.with_columns(pl.lit(name).alias(role))
        layout.note(f"it names no {role}, so all its runs belong to {name!r}.")
    if "instance" in roles:
        matters = rows["instance"].n_unique() > 1 or bool(layout.options.suite)
        named = pl.when(pl.col("problem").str.contains("/") | matters).then(
            labels.qualified("instance")
        )
        rows = rows.with_columns(problem=named.otherwise("problem"))
    rows = _without_gaps(layout, rows)
    heading = key(table.headings[roles["f"]]) if "f" in roles else ""
    single = not roles.keys() & {"run", "seed"} and layout.across != "run"
    same = [name for name in (*CELL, "dim") if name in rows.columns]
    summary = (
        single
        and (bool(layout.across) or table.means or heading in MEANS)
        and not rows.select(same).is_duplicated().any()
    )
    if summary:
        rows = rows.filter(pl.col("f").is_not_null()).with_columns(run=1)
        layout.note("it has one value for each optimiser and problem, which is taken as a mean.")
    if rows["f"].fill_nan(None).is_null().all() and "status" not in roles:
        raise EvorefError(f"{table.name} holds no results: its column of values is empty.")
    if heading in headings.ERRORS and not layout.options.values:
        rows = rows.with_columns(is_error=True)
        layout.note("its values are taken as errors, so the optimum is 0 (or: --values raw).")
    unsure = "score" in heading or (heading and not headings.role_of(table.headings[roles["f"]]))
    if unsure and layout.options.maximize is None and "maximize" not in roles:
        layout.note("a smaller value is taken as better. If a larger one is, give --maximize.")
    rows = rows.with_columns(file=pl.lit(table.name), exact=set(FACTS) <= roles.keys())
    found = logs.read(rows, layout.notes) or Found(rows)
    found.notes, found.summary = layout.notes, summary
    return found


def _with_results(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each cell of the columns of results."""
    table = layout.table
    names = [table.headings[i] for i in layout.values]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise EvorefError(f"{table.name} has two columns named {twice!r}. Rename one.")
    cells = (
        table.body.select("line", *map(str, layout.values))
        .unpivot(index="line", variable_name="heading", value_name="text")
        .with_columns(
            pl.col("heading").replace(list(map(str, layout.values)), names),
            file=pl.lit(table.name),
        )
    )
    if cells["text"].str.contains(_SPREAD).any():
        cells, table.means = cells.with_columns(pl.col("text").str.replace(_SPREAD, "$1")), True
    rows = rows[pl.int_range(cells.height, eager=True) % rows.height]
    rows = rows.with_columns(f=numbers.parse(cells, layout.options.decimal))
    if layout.across == "run":
        order = {name: run for run, name in enumerate(names, 1)}
        return rows.with_columns(run=cells["heading"].replace_strict(order))
    return rows.with_columns(cells["heading"].alias(layout.across)) if layout.across else rows


def _without_gaps(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """A wide table is padded where runs are fewer. A gap before a later run is a failure."""
    if not layout.across or not rows["f"].has_nulls():
        return rows
    same = [name for name in (*CELL, "dim") if name in rows.columns]
    padding = pl.col("f").backward_fill().over(same).is_null()
    if lines := rows.filter(padding)["line"].unique().sort().to_list():
        layout.note(f"empty cells with no later run are taken as not run: line {some(lines)}.")
    return rows.filter(~padding)
