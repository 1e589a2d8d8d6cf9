"""From a rectangle of text to runs. `read` lists the steps."""

import polars as pl

from evoref.errors import EvorefError
from evoref.formats import labels, numbers
from evoref.formats.contract import CELL, FACTS, Found
from evoref.formats.messages import refuse_first
from evoref.formats.options import Options
from evoref.formats.tables import columns, constraints, grid, headings, logs, pooling, statistics
from evoref.formats.tables.grid import NoTable
from evoref.formats.tables.headings import INDEX, MEANS, STATISTICS, key
from evoref.formats.tables.layout import Layout
from evoref.formats.tables.origin import Origin, without_dimension
from evoref.words import listed

_SIGN = r"(\(?[-+=≈~−–]\)?|[*†‡])"  # a paper's verdict
# 1.5 ± 0.2, 1.5 (0.2) + or 1.5 +
_SPREAD = rf"([0-9])\s*((±|\+/-|\+-).*|\([0-9.,eE+−-]+\)\s*{_SIGN}?|{_SIGN})$"
_TRAILING_MINUS = r"^[0-9.,]+-$"  # with no other verdict in the table, 3.5- may be -3.5


def read(cells: pl.DataFrame, origin: Origin, options: Options) -> Found:
    """The runs in a rectangle of text, which has `line` and then a column for each of its own."""
    chosen = dict(options.columns or {})
    table = grid.table(origin.name, cells, map(str, chosen.values()))
    if options.across:
        chosen["f"] = ""
    layout = Layout(table, options, headings.roles(table.headings, chosen, table.name))
    layout.find_values()
    layout.refuse_unclear_numbering(origin.problem)
    if origin.merged_cells:
        _fill_labels(layout)
    statistics.keep_means(layout)
    statistics.drop_totals(layout)
    layout.constraints = constraints.find(layout)
    pooling.refuse_mixtures(layout)
    rows = _without_gaps(layout, _named(layout, _rows(layout), origin))
    return _found(layout, rows.with_columns(file=pl.lit(table.name), named_dim=origin.dim))


def _fill_labels(layout: Layout) -> None:
    """A merged cell holds its text in its first row only."""
    names = layout.columns_of(*CELL, "dim")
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


def _rows(layout: Layout) -> pl.DataFrame:
    """A row for each result, with a column for each role."""
    table, roles = layout.table, layout.roles
    if table.body.is_empty():
        raise NoTable(f"{table.name} has no rows of results under its header.")
    for role in (*CELL, "run"):
        if role in roles:
            empty = table.cells(roles[role]).filter(pl.col("text").is_null())
            refuse_first(empty, f"the {role} is missing. Fill it in, or delete the line.")
    if unread := [table.headings[i] for i in layout.others() if not INDEX.fullmatch(layout.key(i))]:
        layout.note(f"these columns are not read: {listed(map(repr, unread), 8)}.")
    rows = _with_results(layout, columns.read(table, roles, layout.options.decimal, layout.notes))
    return constraints.with_violation(layout, rows) if layout.constraints else rows


def _named(layout: Layout, rows: pl.DataFrame, origin: Origin) -> pl.DataFrame:
    """Every row with an optimiser and a problem, whose name holds the instance if that matters."""
    problem = origin.problem
    if "optimizer" not in rows.columns:
        problem = "problem"
        rows = rows.with_columns(titled=pl.lit(without_dimension(origin.optimizer)))
    for role, name in (("optimizer", origin.optimizer), ("problem", problem)):
        if role not in rows.columns:
            rows = rows.with_columns(pl.lit(name).alias(role))
            layout.note(f"it names no {role}, so all its runs belong to {name!r}.")
    if "instance" not in layout.roles:
        return rows
    always = rows["instance"].n_unique() > 1 or bool(layout.options.suite)
    matters = pl.col("problem").str.contains("/") | always
    qualified = pl.when(matters).then(labels.qualified("instance")).otherwise("problem")
    return rows.with_columns(problem=qualified)


def _found(layout: Layout, rows: pl.DataFrame) -> Found:
    """What the values are: runs, a log of progress or means, and raw values or errors."""
    table, roles = layout.table, layout.roles
    heading = layout.key(roles["f"]) if "f" in roles else ""
    single = not roles.keys() & {"run", "seed"} and layout.across != "run"
    summary = (
        single
        and (bool(layout.across) or table.means or heading in MEANS)
        and not rows.select(_cell(rows)).is_duplicated().any()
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
    rows = rows.with_columns(exact=set(FACTS) <= roles.keys())
    found = logs.read(rows, layout.notes) or Found(rows)
    found.notes, found.summary = layout.notes, summary
    return found


def _cell(rows: pl.DataFrame) -> list[str]:
    return [name for name in (*CELL, "dim") if name in rows.columns]


def _with_results(layout: Layout, rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each cell of the columns of results."""
    table = layout.table
    names = [table.headings[i] for i in layout.values]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise EvorefError(f"{table.name} has two columns named {twice!r}. Rename one.")
    cells = table.stacked(layout.values)
    marked = cells["text"].filter(cells["text"].str.contains(_SPREAD))
    if not marked.str.contains(_TRAILING_MINUS).all():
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
    padding = pl.col("f").backward_fill().over(_cell(rows)).is_null()
    if lines := rows.filter(padding)["line"].unique().sort().to_list():
        layout.note(f"empty cells with no later run are taken as not run: line {listed(lines)}.")
    return rows.filter(~padding)
