"""Where a table has its results: in one column, or in one for each optimiser, problem or run."""

import re
from dataclasses import dataclass, field

import polars as pl

from evoref import catalogue
from evoref.errors import EvorefError
from evoref.formats.contract import CELL
from evoref.formats.messages import refuse_first
from evoref.formats.options import Options
from evoref.formats.tables import headings, wide
from evoref.formats.tables.grid import NoTable, Table
from evoref.formats.tables.headings import CONSTRAINT, FRAME_INDEX, INDEX, MEANS, STATISTICS, key
from evoref.formats.tables.origin import without_dimension
from evoref.words import listed

_RUN = re.compile(r"(?:run|r|rep|trial|seed)?([0-9]{1,9})")
_PROBLEM = re.compile(r"(?:cec[0-9]*|bbob)?(?:f|g|c|rc|p|function|problem)[0-9]+(?:d[0-9]+)?")
_CLASSIC = re.compile("sphere|rastrigin|ackley|rosenbrock|griewan|schwefel")


def _are_runs(keys: list[str]) -> bool:
    """Bare numbers must count: 10, 30 and 50 are more likely dimensions."""
    if not keys or not all(map(_RUN.fullmatch, keys)):
        return False
    bare = sorted(int(word) for word in keys if word.isdecimal())
    return not bare or (bare[0] <= 1 and bare[-1] < 2 * len(bare)) or bare[-1] - bare[0] < len(bare)


def _are_problems(keys: list[str]) -> bool:
    return all(map(_PROBLEM.fullmatch, keys)) or any(map(_CLASSIC.search, keys))


def _names_a_problem(title: str) -> bool:
    name = key(without_dimension(title))
    return _are_problems([name]) or catalogue.is_alias(name)


@dataclass
class Layout:
    """What each column of a table is for. Columns are known by their position."""

    table: Table
    options: Options
    roles: dict[str, int]
    values: list[int] = field(default_factory=list)  # the columns that hold results
    across: str | None = None  # the role that their headings play, in a wide table
    constraints: dict[int, str] = field(default_factory=dict)  # the kind of each such column
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        self.notes.append(f"{self.table.name}: {text}")

    def key(self, column: int) -> str:
        return key(self.table.headings[column])

    def columns_of(self, *roles: str) -> list[str]:
        """The names in `table.body` of the columns with these roles, as far as there are any."""
        return [str(self.roles[role]) for role in roles if role in self.roles]

    def names(self, *roles: str) -> pl.Expr:
        """A row's cells in these roles as one value, which all rows share if there are none."""
        return pl.struct(pl.lit(0).alias("all"), *self.columns_of(*roles))

    def others(self) -> list[int]:
        taken = {*self.roles.values(), *self.values, *self.constraints}
        return [i for i in range(len(self.table.headings)) if i not in taken]

    def find_values(self) -> None:
        """Settle `values` and `across`, and the roles that follow from them."""
        self.refuse_overflow()
        if "problem" not in self.roles and "instance" in self.roles:
            self.roles["problem"] = self.roles.pop("instance")
        named = [i for i in self.others() if self.may_be_name(i)]
        numeric = [i for i in named if self.table.is_numeric(i)]
        if len(numeric) > 2 and numeric[0] == 0 and self.counts_rows(0):
            numeric.remove(0)
        self.settle_f(numeric)
        if "f" in self.roles:
            self.values = [self.roles["f"]]
            self.refuse_rival_results(numeric)
            self.refuse_unknown_labels([i for i in named if i not in numeric])
        else:
            self.find_wide_values(numeric)
            self.find_row_labels()

    def may_be_name(self, column: int) -> bool:
        """Whether a heading could name an optimiser, a problem or a run."""
        heading, word = self.table.headings[column], self.key(column)
        if not word:
            return bool(heading.strip("#"))
        has_role = len(word) > 1 and headings.role_of(heading) and not self.options.across
        is_index = INDEX.fullmatch(word) and not (column and self.has_fractions(column))  # SNO
        return not (has_role or is_index or word in STATISTICS)

    def has_fractions(self, column: int) -> bool:
        return self.table.body[str(column)].str.contains("^[+-]?[0-9]*[.,]0*[1-9]").any()

    def settle_f(self, numeric: list[int]) -> None:
        """Take the role f from a column that only seemed to have it, or give it to the only one."""
        table, roles, several = self.table, self.roles, len(numeric) > 1
        if "f" in roles and several and self.f_heads_rows():
            roles.setdefault("problem", roles.pop("f"))
        names_both = set(CELL) <= roles.keys()
        as_runs = _are_runs(list(map(self.key, numeric)))
        a_statistic = "f" in roles and self.key(roles["f"]) in STATISTICS
        if self.options.across or (a_statistic and several and (as_runs or not names_both)):
            roles.pop("f", None)
        if "f" not in roles and names_both and len(numeric) == 1 and not as_runs:
            roles["f"] = numeric[0]
            self.note(f"the column {table.headings[numeric[0]]!r} is taken as the result.")

    def f_heads_rows(self) -> bool:
        """Whether "F" or "Fun" stands above F1, F2, ... or above 1, 2, 3."""
        is_number = self.roles == {"f": 0} and self.counts_rows(0)
        return is_number or not self.table.is_numeric(self.roles["f"])

    def refuse_rival_results(self, numeric: list[int]) -> None:
        """In Function,fmin,DE,PSO the results may be under fmin, or under DE and PSO."""
        table = self.table
        rivals = [table.headings[i] for i in numeric if not CONSTRAINT.fullmatch(table.headings[i])]
        is_chosen = any(headings.role_of(r) == ("f", 0) for r in self.options.columns or {})
        if "optimizer" not in self.roles and len(rivals) > 1 and not is_chosen:
            heading = table.headings[self.roles["f"]]
            raise EvorefError(
                f'{table.name}: if {heading!r} holds the results, give --column "f={heading}". '
                f"If {listed(map(repr, rivals))} do, give --across optimizers."
            )

    def find_wide_values(self, numeric: list[int]) -> None:
        table, roles, stated = self.table, self.roles, self.options.across
        names_both = set(CELL) <= roles.keys()
        as_runs = _are_runs(list(map(self.key, numeric)))
        if not numeric or (names_both and not as_runs and not stated):
            runs = " If each holds a run, give --across runs." if len(numeric) > 1 else ""
            raise (EvorefError if numeric or names_both else NoTable)(
                f"{table.name}: no column holds the results, as far as the headings tell "
                f"({listed(map(repr, table.headings), 12)}). Name it with --column f=HEADING.{runs}"
            )
        if not stated and self.options.constraints != "none":
            wide.refuse_constraints(table, numeric)
        self.values = wide.results(table, numeric)
        if stated:
            self.across = stated.removesuffix("s")
        elif as_runs and "run" not in roles:
            self.across = "run"
        elif "optimizer" in roles or (
            "problem" not in roles and _are_problems(list(map(self.key, self.values)))
        ):
            self.across = "problem"
        else:
            self.across = "optimizer"
            if "problem" not in roles:
                self.note("its columns are taken as optimisers (or: --across problems).")

    def refuse_unclear_numbering(self, title: str) -> None:
        """Under "No." papers number their problems, and spreadsheets their runs."""
        stated = {*self.roles, *(self.options.columns or {})}
        settled = stated & {"problem", "run", "seed"}
        if settled or self.across == "problem" or _names_a_problem(title):
            return
        for i in self.others():
            heading, word, cells = self.table.headings[i], self.key(i), self.table.body[str(i)]
            if not heading or FRAME_INDEX.fullmatch(word) or not self.table.is_numeric(i):
                continue
            numbers_rows = INDEX.fullmatch(word) or (self.across and i == 0 and self.counts_rows(0))
            serves_all = self.across and "optimizer" not in self.roles
            if numbers_rows and (serves_all or cells.is_duplicated().any()):
                raise EvorefError(
                    f"{self.table.name}: the column {heading!r} may number problems or runs. If it "
                    f'numbers problems, give --column "problem={heading}". If the table is about '
                    "one problem, give --column problem=."
                )

    def counts_rows(self, column: int) -> bool:
        """Whether a column starts 1, 2, 3 or 0, 1, 2."""
        start = self.table.body[str(column)].head(3).to_list()
        return start in (["0", "1", "2"], ["1", "2", "3"])

    def refuse_overflow(self) -> None:
        """A number past the last heading: most often half of a number with a decimal comma."""
        last = len(self.table.headings) - 1
        if last and not self.table.headings[last] and self.table.is_numeric(last):
            refuse_first(
                self.table.cells(last).drop_nulls("text"),
                "{} stands past the last heading. Give its column a heading, or put quotes around "
                "names and numbers that hold a comma.",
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
        if columns := [roles[r] for r in ("violation", "feasible", "violated") if r in roles]:
            raise EvorefError(
                f"{table.name}: {table.headings[columns[0]]!r} cannot hold for several results "
                "in one row. Give each run a row of its own, or rename the column."
            )
        for role in ("seconds", "status", "message", "x"):  # each is about a single run
            roles.pop(role, None)
        lacking = [role for role in reversed(CELL) if role not in roles and role != self.across]
        for i in self.others():
            holds_names = table.body[str(i)].is_not_null().any() and not table.is_numeric(i)
            heads_rows = i < self.values[0] or not table.headings[i]
            if heads_rows and lacking and holds_names and not self.statistic_words(i):
                roles[lacking.pop(0)] = i

    def statistic_words(self, column: int) -> dict[str, str]:
        """The column's words with their keys, if it says which statistic a row holds."""
        cells = self.table.body[str(column)].drop_nulls()
        keys = {word: key(word) for word in cells.unique(maintain_order=True).head(50)}
        known = STATISTICS & set(keys.values())
        # Mean and Std on every problem, perhaps with a word such as Time. Not totals at the end.
        means = cells.is_in([word for word in keys if keys[word] in MEANS]).sum()
        recur = (
            len(known) > 1 and means > len(known & MEANS) and not cells.str.contains(r"\d").any()
        )
        return keys if recur or known == set(keys.values()) else {}
