"""Names of optimisers and problems: alike ones made one, and made safe for files."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

import polars as pl

from evoref.errors import EvorefError, unknown
from evoref.formats.contract import CELL
from evoref.words import listed

_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|evoref|algorithm_name)(\..*)?", re.I)


def fold(label: str) -> str:
    """What is left of a name without its letter case, spacing and final full stop."""
    words = re.split(r"[\s\x00-\x1f]+", unicodedata.normalize("NFKC", label).casefold())
    return " ".join(filter(None, words)).removesuffix(".")


def file_safe(label: str) -> str:
    """A name that every file system takes, and that no shell or reader gives a meaning."""
    text = re.sub(r"[^\w+.=-]+", "-", unicodedata.normalize("NFC", label))
    text = text.encode()[:80].decode(errors="ignore").strip("-._=+") or "unnamed"
    return f"x-{text}" if _RESERVED.fullmatch(text) else text


def stand_ins(
    labels: Iterable[str], spell: Callable[[str], str], key: Callable[[str], str] = fold
) -> list[str]:
    """Each label as `spell` has it, numbered where two would be taken for one."""
    taken: dict[str, str] = {}
    for number, label in enumerate(labels, 1):
        name = spell(label) or "unnamed"
        while key(name) in taken:
            name += f"~{number}"
        taken[key(name)] = name
    return list(taken.values())


def qualified(column: str) -> pl.Expr:
    """Each row's problem with this column as a parameter, as in F1(dim=10), unless it has it."""
    name = pl.col("problem")
    opened = pl.when(name.str.contains(r"\(.*=.*\)$")).then(name.str.strip_suffix(")") + ", ")
    longer = pl.format("{}{}={})", opened.otherwise(name + "("), pl.lit(column), column)
    return pl.when(~name.str.contains(f"[( ]{column}=")).then(longer).fill_null(name)


def unify(rows: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    """Spellings such as MealPy and MEALPY become the commonest, unless both have the same run."""
    for role, other in (CELL[::-1], CELL):
        counts = rows.group_by(role, maintain_order=True).agg(pl.len(), pl.col("exact").all())
        alike = defaultdict(list)
        counts = counts.sort("exact", "len", descending=True, maintain_order=True)
        for label, _, exact in counts.rows():
            alike[fold(label)].append((label, exact))
        spellings: dict[str, str] = {}
        for group in alike.values():
            labels = [label for label, _ in group]
            if len(labels) > 1 and not all(exact for _, exact in group):
                if _are_apart(rows.filter(pl.col(role).is_in(labels)), role, other):
                    notes.append(f"{listed(map(repr, labels))} are taken as different {role}s.")
                else:
                    spellings |= dict.fromkeys(labels[1:], labels[0])
        if spellings:
            pairs = (f"{label!r} as {kept!r}" for label, kept in spellings.items())
            notes.append(f"Names that differ only in case or spacing are one: {listed(pairs)}.")
            rows = rows.with_columns(pl.col(role).replace(spellings))
    return rows


def _are_apart(rows: pl.DataFrame, role: str, other: str) -> bool:
    shared = rows.filter(pl.col(role).n_unique().over(other, "dim", "run", "seed") > 1)
    unclear = shared.filter(pl.col("run").is_null() & pl.col("seed").is_null())
    if unclear.height:
        first, second = unclear.unique(role, maintain_order=True).head(2).iter_rows(named=True)
        raise EvorefError(
            f"{first[role]!r} ({first['file']}) and {second[role]!r} ({second['file']}) may be one "
            f"{role} or two. Spell them alike, or give them names that differ more."
        )
    return shared.height > 0


def groups(labels: list[str], choice: str | Mapping[str, str]) -> dict[str, str]:
    """Each optimiser's group: none, as the user says, or by the start of its name."""
    if isinstance(choice, Mapping):
        for label in choice:
            if label not in labels:
                raise unknown("optimizer", label, labels)
        return {label: str(choice.get(label, "")) for label in labels}
    if choice == "none":
        return dict.fromkeys(labels, "")
    families = defaultdict(list)
    for label in labels:
        parts = re.split(r"(?=[-_/ (])", label)
        families[fold(parts[0])].append(parts)
    found: dict[str, str] = {}
    for family in families.values():
        size = 1  # grows while all share the next part too, so that CMA-ES-DEAP is in CMA-ES
        while min(map(len, family)) > size + 1 and len({fold(p[size]) for p in family}) == 1:
            size += 1
        found |= {"".join(parts): "".join(family[0][:size]) for parts in family}
    return found
