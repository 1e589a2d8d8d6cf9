"""From a table to runs: a row for each run, or a column for each optimiser, problem or run."""

import re
from dataclasses import dataclass, field

import polars as pl

from evoref.errors import EvorefError
from evoref.formats import numbers
from evoref.formats.contract import CELL, FACTS, Found
from evoref.formats.files import some
from evoref.formats.options import Options
from evoref.formats.tables import columns, headings, logs
from evoref.formats.tables.grid import NoTable, Table
from evoref.formats.tables.headings import INDEX, MEANS, STATISTICS, key

_RUN = re.compile(r"(?:run|r|rep|trial|seed)?([0-9]{1,9})")
_PROBLEM = re.compile(r"(?:f|g|c|rc|p|function|problem)[0-9]+(?:d[0-9]+)?")
_SPREAD = r"\s*(±|\+/-|\+-).*$"  # 1.5 ± 0.2


def read(table: Table, label: str, options: Options, merged_cells: bool = False) -> Found:
    """The table's runs. `label` names the optimiser or problem if the table does not."""
    layout = _Layout(
        table, options, headings.roles(table.headings, options.columns or {}, table.name)
    )
    layout.find_values()
    if merged_cells:
        layout.fill_labels()
    layout.drop_statistics()
    return layout.found(label)


@dataclass
class _Layout:
    table: Table
    options: Options
    roles: dict[str, int]
    values: list[int] = field(default_factory=list)  # the columns that hold results
    across: str | None = None  # the role that their headings play, in a wide table
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        self.notes.append(f"{self.table.name}: {text}")

    def others(self) -> list[int]:
        taken = {*self.roles.values(), *self.values}
        return [i for i in range(len(self.table.headings)) if i not in taken]

    def find_values(self) -> None:
        table, roles = self.table, self.roles
        keys = [key(heading) for heading in table.headings]
        self.refuse_overflow()
        if "problem" not in roles and "instance" in roles:
            roles["problem"] = roles.pop("instance")
        named = [
            i
            for i in self.others()
            if (keys[i] or table.headings[i].strip("#"))
            and not (keys[i] and INDEX.fullmatch(keys[i]))
            and keys[i] not in STATISTICS
            and not headings.role_of(table.headings[i] if len(keys[i]) > 1 else "")
        ]
        numeric = [i for i in named if table.is_numeric(i)]
        both = {"optimizer", "problem"} <= roles.keys()
        as_runs = bool(numeric) and all(_RUN.fullmatch(keys[i]) for i in numeric)
        a_statistic = "f" in roles and keys[roles["f"]] in STATISTICS
        if self.options.across or (a_statistic and len(numeric) > 1 and (as_runs or not both)):
            roles.pop("f", None)
        if "f" not in roles and both and len(numeric) == 1 and not as_runs:
            roles["f"] = numeric[0]
            self.note(f"the column {table.headings[numeric[0]]!r} is taken as the result.")
        if "f" in roles:
            self.values = [roles["f"]]
            self.refuse_unknown_labels([i for i in named if i not in numeric])
            return
        if not numeric or (both and not as_runs and not self.options.across):
            raise (EvorefError if numeric or both else NoTable)(
                f"{table.name}: no column holds the results, as far as the headings tell "
                f"({some(map(repr, table.headings), 12)}). Name it with --column f=HEADING."
            )
        self.values = numeric
        if self.options.across:
            self.across = self.options.across.removesuffix("s")
        elif as_runs and "run" not in roles:
            self.across = "run"
        elif "optimizer" in roles or (
            "problem" not in roles and all(_PROBLEM.fullmatch(keys[i]) for i in numeric)
        ):
            self.across = "problem"
        else:
            self.across = "optimizer"
        self.find_row_labels()

    def refuse_overflow(self) -> None:
        """A number past the last heading: most often half of a number with a decimal comma."""
        last = len(self.table.headings) - 1
        if last and not self.table.headings[last] and self.table.is_numeric(last):
            row = self.table.cells(last).drop_nulls("text").row(0, named=True)
            raise EvorefError(
                f"{numbers.place(row)}: {row['text'][:80]!r} stands past the last heading. Give "
                "its column a heading, or put quotes around names and numbers that hold a comma."
            )

    def refuse_unknown_labels(self, texts: list[int]) -> None:
        """Without this, the optimisers in a column with a strange heading would become one."""
        lacking = [role for role in CELL if role not in self.roles]
        for i in (texts + self.others()[:1]) if lacking else []:
            is_label = i in texts or not (self.table.headings[i] or self.table.is_numeric(i))
            varies = is_label and self.table.body[str(i)].drop_nulls().n_unique() > 1
            if varies and lacking[0] not in (self.options.columns or {}):
                heading = self.table.headings[i] or f"#{i + 1}"
                raise EvorefError(
                    f"{self.table.name}: no heading names the {lacking[0]}. If {heading!r} "
                    f'does, give --column "{lacking[0]}={heading}"; if none does, '
                    f"--column {lacking[0]}=."
                )

    def find_row_labels(self) -> None:
        """In a wide table, the first column of names says what a row is about."""
        table, roles = self.table, self.roles
        if self.across in roles:
            raise EvorefError(
                f"{table.name} has the column {table.headings[roles[self.across]]!r}, so its "
                f"other columns cannot be {self.across}s. Leave out --across, or choose another."
            )
        lacking = [role for role in reversed(CELL) if role not in roles and role != self.across]
        for i in self.others():
            holds_names = table.body[str(i)].is_not_null().any() and not table.is_numeric(i)
            if i < self.values[0] and lacking and holds_names and not self.statistic_words(i):
                roles[lacking.pop(0)] = i

    def statistic_words(self, column: int) -> dict[str, str]:
        """The column's words, if it says which statistic a row holds."""
        words = self.table.body[str(column)].drop_nulls().unique(maintain_order=True).head(50)
        keys = {word: key(word) for word in words}
        return keys if keys and set(keys.values()) <= STATISTICS else {}

    def fill_labels(self) -> None:
        """A merged cell holds its text in its first row only."""
        labels = [str(self.roles[role]) for role in (*CELL, "dim") if role in self.roles]
        body = self.table.body
        is_total = pl.lit(False)
        for name in labels:
            totals = [word for word in body[name].unique() if key(word) in STATISTICS]
            is_total |= pl.col(name).is_in(totals).fill_null(False)
        self.table.body = body.with_columns(
            pl.when(is_total).then(name).otherwise(pl.col(name).forward_fill()).alias(name)
            for name in labels
        )
        if not self.table.body.equals(body):
            self.note("an empty name is taken to repeat the one above it, as in merged cells.")

    def drop_statistics(self) -> None:
        """Rows of totals, deviations and ranks are no runs."""
        table = self.table
        for i in self.others():
            if words := self.statistic_words(i):
                means = [word for word in words if words[word] in MEANS]
                if not means and len(words) > 1:
                    raise EvorefError(
                        f"{table.name} has rows of {some(words)}, but none of means or single runs."
                    )
                if means:
                    mean = min(means, key=lambda word: words[word] == "median")
                    labels = [str(self.roles[role]) for role in CELL if role in self.roles]
                    same = [word for word in words if words[word] == words[mean]]
                    table.body = table.body.with_columns(pl.col(labels).forward_fill())
                    table.body, table.means = table.body.filter(pl.col(str(i)).is_in(same)), True
                    self.note(f"only the rows marked {mean!r} are read.")
        labels = [str(self.roles[role]) for role in (*CELL, "run") if role in self.roles]
        incomplete = pl.any_horizontal(pl.lit(bool(self.across)), pl.col(labels).is_null())
        is_total = pl.lit(False)
        for name in {*labels, "0"}:
            texts = table.body[name].filter(~table.body[name].str.contains(r"\d")).unique()
            marked = pl.col(name).is_in([text for text in texts if key(text) in STATISTICS])
            is_total |= marked if name == str(self.roles.get("run")) else marked & incomplete
        is_total = is_total.fill_null(False)
        totals, table.body = table.body.filter(is_total), table.body.filter(~is_total)
        if totals.height:
            self.note(f"totals or statistics are left out: line {some(totals['line'])}.")

    def found(self, label: str) -> Found:
        table, roles = self.table, self.roles
        if table.body.is_empty():
            raise NoTable(f"{table.name} has no rows of results under its header.")
        for role in (*CELL, "run"):
            if role in roles and table.body[str(roles[role])].has_nulls():
                row = table.cells(roles[role]).filter(pl.col("text").is_null()).row(0, named=True)
                raise EvorefError(
                    f"{numbers.place(row)}: the {role} is missing. Fill it in, or delete the line."
                )
        ignored = [
            table.headings[i] for i in self.others() if not INDEX.fullmatch(key(table.headings[i]))
        ]
        if ignored:
            self.note(f"these columns are not read: {some(map(repr, ignored), 8)}.")
        rows = self.with_results(columns.read(table, roles, self.options.decimal, self.notes))
        lacking = [role for role in CELL if role not in rows.columns]
        for role in lacking:
            name = label if role == lacking[0] else "problem"
            rows = rows.with_columns(pl.lit(name).alias(role))
            self.note(f"it names no {role}, so all its runs belong to {name!r}.")
        if "instance" in roles:
            named = pl.format("{}(instance={})", "problem", "instance")
            if rows["instance"].n_unique() > 1:
                rows = rows.with_columns(problem=named.fill_null(pl.col("problem")))
        rows = self.without_gaps(rows)
        heading = key(table.headings[roles["f"]]) if "f" in roles else ""
        single = not roles.keys() & {"run", "seed"} and self.across != "run"
        same = [name for name in (*CELL, "dim") if name in rows.columns]
        summary = (
            single
            and (bool(self.across) or table.means or heading in MEANS)
            and not rows.select(same).is_duplicated().any()
        )
        if summary:
            rows = rows.filter(pl.col("f").is_not_null()).with_columns(run=1)
        if rows["f"].fill_nan(None).is_null().all() and "status" not in roles:
            raise EvorefError(f"{table.name} holds no results: its column of values is empty.")
        if heading in headings.ERRORS and not self.options.values:
            rows = rows.with_columns(is_error=True)
            self.note("its values are taken as errors, so the optimum is 0 (or: --values raw).")
        if "score" in heading and self.options.maximize is None and "maximize" not in roles:
            self.note("a smaller score is taken as better. If a larger one is, give --maximize.")
        rows = rows.with_columns(file=pl.lit(table.name), exact=set(FACTS) <= roles.keys())
        found = logs.read(rows, self.notes) or Found(rows)
        found.notes, found.summary = self.notes, summary
        return found

    def with_results(self, rows: pl.DataFrame) -> pl.DataFrame:
        """A row for each cell of the columns of results."""
        table = self.table
        names = [table.headings[i] for i in self.values]
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise EvorefError(f"{table.name} has two columns named {twice!r}. Rename one.")
        cells = (
            table.body.select("line", *map(str, self.values))
            .unpivot(index="line", variable_name="heading", value_name="text")
            .with_columns(
                pl.col("heading").replace(list(map(str, self.values)), names),
                file=pl.lit(table.name),
            )
        )
        if cells["text"].str.contains(_SPREAD).any():
            cells, table.means = cells.with_columns(pl.col("text").str.replace(_SPREAD, "")), True
        rows = rows[pl.int_range(cells.height, eager=True) % rows.height]
        rows = rows.with_columns(f=numbers.parse(cells, self.options.decimal))
        if self.across == "run":
            order = {name: run for run, name in enumerate(names, 1)}
            return rows.with_columns(run=cells["heading"].replace_strict(order))
        return rows.with_columns(cells["heading"].alias(self.across)) if self.across else rows

    def without_gaps(self, rows: pl.DataFrame) -> pl.DataFrame:
        """A wide table is padded where runs are fewer. A gap before a later run is a failure."""
        if not self.across or not rows["f"].has_nulls():
            return rows
        same = [name for name in (*CELL, "dim") if name in rows.columns]
        padding = pl.col("f").backward_fill().over(same).is_null()
        if lines := rows.filter(padding)["line"].unique().sort().to_list():
            self.note(f"empty cells with no later run are taken as not run: line {some(lines)}.")
        return rows.filter(~padding)
