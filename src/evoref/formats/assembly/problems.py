"""What is known of each problem: from the user, from the sources, and from the catalogue."""

import re
from collections.abc import Iterable, Mapping

import polars as pl

from evoref import catalogue, names
from evoref.catalogue.facts import Facts
from evoref.errors import EvorefError, unknown
from evoref.formats import labels
from evoref.formats.contract import FACTS
from evoref.formats.options import Options
from evoref.results import schema
from evoref.words import listed

_KNOWN = {
    "problem": pl.String,
    "dim": pl.Int64,
    "name": pl.String,
    "known_dim": pl.Int64,
    "known_f_star": pl.Float64,
    "known_status": pl.String,
    "known_constraints": pl.Int64,
    "known_maximize": pl.Boolean,
}
_OPTION = {"maximize": "--maximize", "f_star": "--f-star", "budget": "--budget"}


def identify(text: str, dim: int | None, suite: str | None) -> Facts | None:
    """The built-in problem that a name certainly stands for. "Sphere" and "F1" are anybody's."""
    try:
        base, parameters = names.parse(text)
        if suite and "/" not in base:
            base = f"{suite}/{_member(base, suite)}"
        elif "/" not in base and not re.search(r"(?i)D[0-9]+$|^cec[0-9]{4}", base):
            return None
        facts = catalogue.find(names.spell(base, parameters if "dim" not in parameters else {}))
        takes = catalogue.suites()[facts.suite].parameters
        if "dim" in takes and dim:
            parameters = {"dim": dim} | parameters
        elif "dim" not in takes and parameters.get("dim") == facts.dim:
            del parameters["dim"]
        if "instance" not in takes and parameters.get("instance") == 1:
            del parameters["instance"]
        facts = catalogue.find(names.spell(base, parameters))
        if "/" not in text:  # evoref's defaults say nothing of what another tool ran
            if "dim" in takes and "dim" not in parameters:
                return None
            if "instance" in takes and "instance" not in parameters:
                other = catalogue.find(names.spell(base, parameters | {"instance": 2}))
                return facts if other.f_star == facts.f_star else None
    except EvorefError:
        return None
    return facts if dim in (None, facts.dim) else None


def _member(base: str, suite: str) -> str:
    """F6 and 6 are g06 in a suite whose members are g01, g02, ..."""
    number = re.fullmatch(r"(?i)[a-z]?0*([0-9]+)", base)
    same = (
        m for m in catalogue.suites()[suite].members if number and m[1:].lstrip("0") == number[1]
    )
    return next(same, base)


def with_named_dimensions(rows: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """Sheets or files named 10D and 30D hold different problems under the same names.

    DE_10D and DE_30D are both DE. But PSO-2D and PSO-3D are optimisers, where plain DE has their
    problems too.
    """
    if rows["named_dim"].drop_nulls().n_unique() < 2:
        return rows
    holds_dim = pl.col("titled") != pl.col("optimizer")
    has_plain_rival = pl.coalesce("dim", "named_dim").is_null().any().over("problem")
    if rows.select((holds_dim & has_plain_rival).any()).item():
        rows = rows.with_columns(named_dim=pl.when(holds_dim).then(None).otherwise("named_dim"))
    else:
        rows = rows.with_columns(optimizer=pl.coalesce("titled", "optimizer"))
    lacking = rows["named_dim"].filter(rows["dim"].is_null()).drop_nulls().unique().sort()
    if len(lacking) < 2:
        return rows
    notes.append(f"The names of sheets, files or folders give dimensions: {listed(lacking, 8)}.")
    return rows.with_columns(dim=pl.coalesce("dim", "named_dim"))


def name(rows: pl.DataFrame, options: Options, notes: list[str]) -> pl.DataFrame:
    """Built-in problems get their own name and facts. One name at two dimensions becomes two."""
    known, strangers = [], []
    for text, dim in (
        rows.filter(~pl.col("exact")).select("problem", "dim").unique(maintain_order=True).rows()
    ):
        if f := identify(text, dim, options.suite):
            facts = (f.f_star, f.f_star_status, f.n_ineq + f.n_eq, f.maximize)
            known.append((text, dim, f.name, f.dim, *facts))
        else:
            strangers.append(text)
    if options.suite and strangers:
        notes.append(
            f"Not found in {options.suite}, or lacking a dimension or an instance: "
            f"{listed(map(repr, strangers))}."
        )
    if known:
        table = pl.DataFrame(known, _KNOWN, orient="row").with_columns(exact=False)
        rows = rows.join(
            table,
            on=["problem", "dim", "exact"],
            how="left",
            nulls_equal=True,
            maintain_order="left",
        ).with_columns(
            problem=pl.coalesce("name", "problem"),
            dim=pl.coalesce("dim", "known_dim"),
            f_star=pl.coalesce("f_star", "known_f_star"),
            f_star_status=pl.when(pl.col("f_star").is_null())
            .then("known_status")
            .otherwise("f_star_status"),
            n_constraints=pl.coalesce("n_constraints", "known_constraints"),
            maximize=pl.coalesce("maximize", "known_maximize"),
        )
        rows = rows.drop(list(_KNOWN)[2:])
    several = pl.col("dim").drop_nulls().n_unique().over("problem") > 1
    sized = labels.qualified("dim")
    return rows.with_columns(problem=pl.when(several).then(sized).otherwise("problem"))


def settle(rows: pl.DataFrame, options: Options, notes: list[str]) -> pl.DataFrame:
    """Every row gets its problem's facts. The user's word wins, and sources must agree."""
    problems = rows["problem"].unique(maintain_order=True).to_list()
    numbers = pl.col("f_star", "typical")
    rows = rows.with_columns(
        pl.when(numbers.is_finite()).then(numbers).name.keep(),
        draw=pl.when(pl.col("draw").is_between(0, 1e308)).then("draw"),
        budget=pl.when(pl.col("budget") > 0).then("budget"),
    )
    rows = _with_direction(rows, options, problems, notes)
    if options.f_star is not None:
        given = options.f_star
        given = given if isinstance(given, Mapping) else dict.fromkeys(problems, given)
        optima = dict(zip(_named(given, problems, options), given.values(), strict=True))
        stated = pl.col("problem").replace_strict(optima, default=None, return_dtype=pl.Float64)
        rows = rows.with_columns(
            f_star=stated.fill_null(pl.col("f_star")),
            f_star_status=pl.when(stated.is_null())
            .then("f_star_status")
            .otherwise(pl.lit("declared")),
        )
    if options.budget:
        rows = rows.with_columns(budget=pl.lit(options.budget, pl.Int64))
    if options.draw is not None:
        rows = rows.with_columns(draw=pl.lit(options.draw, pl.Float64))
    for fact in _OPTION:
        _refuse_disagreement(rows, fact)
    facts = rows.group_by("problem").agg(pl.col(FACTS).drop_nulls().first())
    facts = facts.with_columns(
        pl.col("maximize").fill_null(False), pl.col("draw").fill_null(schema.DRAW)
    )
    rows = rows.drop(FACTS).join(facts, on="problem", maintain_order="left")
    return _on_one_scale(rows, options)


def _with_direction(
    rows: pl.DataFrame, options: Options, problems: list[str], notes: list[str]
) -> pl.DataFrame:
    if options.maximize in (None, False):
        return rows
    chosen = problems if options.maximize is True else _named(options.maximize, problems, options)  # type: ignore[arg-type]
    larger = pl.col("problem").is_in(chosen)
    flipped = larger & pl.col("maximize").eq_missing(False) & ~pl.col("is_error")
    if len(turned := rows.filter(flipped)["problem"].unique(maintain_order=True)):
        notes.append(
            f"Maximised as asked, though known as minimised: {listed(turned)}. What held for the "
            "minimum (its value and the traces) is left out."
        )
    return rows.with_columns(
        pl.when(~flipped).then(pl.col("f_star", "f_star_status", "typical")).name.keep(),
        traced=pl.col("traced") & ~(flipped & pl.col("exact")),
        maximize=pl.when(larger).then(True).otherwise("maximize"),
    )


def _named(given: Iterable[str], problems: list[str], options: Options) -> list[str]:
    found = []
    for text in given:
        facts = None if text in problems else identify(text, None, options.suite)
        found.append(facts.name if facts else text)
        if found[-1] not in problems:
            raise unknown("problem", text, problems)
    return found


def _refuse_disagreement(rows: pl.DataFrame, fact: str) -> None:
    stated = (
        rows.select("problem", fact, "file")
        .drop_nulls()
        .unique(["problem", fact], keep="first", maintain_order=True)
    )
    value = pl.col(fact).cast(pl.Float64)
    first = value.first().over("problem")
    other = stated.filter((value - first).abs() > 1e-12 * first.abs())
    if other.height:
        problem, second, file = other.row(0)
        _, one, where = stated.filter(pl.col("problem") == problem).row(0)
        raise EvorefError(
            f"On {problem!r}, {fact} is {one} in {where} but {second} in {file}. Such runs cannot "
            f"be compared: load them apart, or say what holds with {_OPTION[fact]}."
        )


def _on_one_scale(rows: pl.DataFrame, options: Options) -> pl.DataFrame:
    """Errors stay errors, with an optimum of 0, unless they meet raw values or the user's f*.

    `offset` and `sign` turn a row's values into those of its problem.
    """
    is_error = pl.col("is_error")
    declared = pl.col("f_star_status").eq_missing("declared") & (options.f_star is not None)
    stays = is_error.all().over("problem") & ~declared
    converts = is_error & ~stays
    if (stuck := rows.filter(converts & pl.col("f_star").is_null())).height:
        raise EvorefError(
            f"{stuck['file'][0]} holds errors on {stuck['problem'][0]!r}, and another source raw "
            "values. Give the optimum with --f-star PROBLEM=NUMBER."
        )
    return rows.with_columns(
        offset=pl.when(converts).then("f_star"),
        sign=pl.when(converts & pl.col("maximize")).then(-1.0).otherwise(1.0),
        f_star=pl.when(stays).then(0.0).otherwise("f_star"),
        f_star_status=pl.when(stays)
        .then(pl.col("f_star_status").fill_null("declared"))
        .otherwise("f_star_status"),
        maximize=pl.col("maximize") & ~stays,
        pool=pl.when(stays).then("pool"),
    )
