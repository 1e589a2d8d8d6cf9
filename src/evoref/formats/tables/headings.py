"""What a column holds, told from its heading."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from evoref.errors import EvorefError, unknown
from evoref.words import listed

# The headings of each role, as `key` spells them. Those on an earlier line win over later ones.
_FINAL = "f fx fun fval fvalue fitness objective obj objval value cost y result score loss"
_RAW = " ".join(
    f"{before}{word}{after}"
    for word in f"{_FINAL} objectivefunction function".split()
    for before in ("", "best", "final", "finalbest", "min")
    for after in ("", "value", "best", "final")
    if before or after or word != "function"
)
_ERRORS = "error err besterror finalerror errorvalue precision regret gap optimalitygap"
_MEANS = "mean avg ave average meanfitness avgfitness averagefitness meanf meanvalue meanerror"
_OURS = (
    "group status message x first_feasible out_of_bounds non_finite violated saw_constraints"
    " n_constraints draw typical f_star_status"
)
_SETTINGS = "n m p np fmin bias range lb ub popsize population populationsize"
_STATISTICS = (
    "best worst min max minimum maximum std stddev stdev sd standarddeviation var variance"
    " total totals grandtotal sum rank ranks meanrank averagerank avgrank pvalue wtl"
    " stdv stderr sem iqr"
)
ROLES = {
    "optimizer": [
        "optimizer optimiser optimizername optimisername implementation",
        "algorithm algorithms algorithmname alg algo algname algid",
        "method solver metaheuristic heuristic technique approach",
    ],
    "problem": [
        "problem problems problemname",
        "function functions functionname func fn fname testfunction testproblem benchmarkfunction"
        " objfname",
        "problemid problemno problemnumber functionid funcid fid functionno functionnumber funcno",
        "benchmark dataset task",
    ],
    "run": ["run runs runid runno runnumber runindex rep repeat repetition replicate replication"
            " trial", "try attempt"],
    "f": [f"{_RAW} rawy fmin", _ERRORS, "best bestsofar min minimum", _MEANS, "median"],
    "seed": ["seed randomseed rngseed"],
    "dim": ["dim dims dimension dimensions d ndim nvar nvars"],
    "instance": ["instance instanceid iid"],
    "violation": ["violation violations cv constraintviolation totalviolation meanviolation"],
    "feasible": ["feasible isfeasible feasibility"],
    "evaluations": ["evaluations evaluation evals eval fes fe nfe nfes nfev fevals nevals"
                    " functionevaluations"],
    "iteration": ["iteration iter generation gen step epoch"],
    "seconds": ["seconds time times timesec timeseconds runtime runtimes elapsed cputime duration"
                " executiontime exectime elapsedtime walltime"],
    "maximize": ["maximize maximise maximization maximisation"],
    "f_star": ["fstar fopt optimum knownoptimum optimalvalue bestknown optimal optimumvalue"
               " globaloptimum globalminimum bestknownvalue"],
    "budget": ["budget maxfes maxevals maxevaluations"],
    **{role: [role.replace("_", "")] for role in _OURS.split()},
}  # fmt: skip
ERRORS, MEANS = {*_ERRORS.split(), "meanerror"}, {*_MEANS.split(), "median"}
STATISTICS = MEANS | set(_STATISTICS.split())
# Numbers about a problem or an experiment, which papers print beside the optimisers' columns.
SETTINGS = set(_SETTINGS.split())
FRAME_INDEX = re.compile(r"index|idx|row|unnamed\d+|level\d+")
INDEX = re.compile(rf"|{FRAME_INDEX.pattern}|id|(s|sl|sr|serial)?(no|nr|num|number)")
# A whole heading. Not g01, which is a problem, nor G3 or H1, which may be optimisers.
CONSTRAINT = re.compile(r"[gh][ _]?([1-9][0-9]*|0)(\(x\))?|(?i:constraint[ _]?[0-9]+)")
_RANKED = {
    word: (role, rank)
    for role, lines in ROLES.items()
    for rank, line in enumerate(lines)
    for word in line.split()
}


def key(heading: str | None) -> str:
    """A heading in lower case, with only its letters and digits: f* is fstar, f(x) is fx."""
    text = unicodedata.normalize("NFKC", heading or "").casefold().replace("*", "star")
    return re.sub(r"[\W_]+", "", text)


def role_of(heading: str | None) -> tuple[str, int] | None:
    """The role that a heading stands for, and its rank among that role's headings."""
    without_remark = re.sub(r"\s[(\[][^(\[]*$", "", heading or "")  # Cost (lower is better)
    plain = _RANKED.get(key(without_remark))
    return _RANKED.get(key(heading)) or (plain if plain and plain[0] == "f" else None)


def roles(headings: Sequence[str], chosen: Mapping[str, str], name: str) -> dict[str, int]:
    """The column of each role. `chosen` is the user's word; "" there says that none has it."""
    given = {_role(role): _position(str(text), headings, name) for role, text in chosen.items()}
    offers: dict[str, list[tuple[int, int]]] = {}
    for column, heading in enumerate(headings):
        offer = role_of(heading)
        if offer and offer[0] not in given and column not in given.values():
            offers.setdefault(offer[0], []).append((offer[1], column))
    present = {*offers, *given}
    # Optimisers or problems called A, B, C, D: then D is no dimension and F no result.
    letters = {key(h) for h in headings if len(key(h)) == 1 and key(h).isalpha()}
    if sum(len(key(h)) > 1 and not role_of(h) for h in headings) > 1:
        letters -= SETTINGS
    lettered = not {"optimizer", "problem"} <= present and not (
        letters <= {"d", "f", "g", "h", "x"} or letters <= {"d", "y"}
    )
    found = {role: column for role, column in given.items() if column is not None}
    for role, ranked in offers.items():
        ranked = [(r, c) for r, c in ranked if not (lettered and key(headings[c]) in letters)]
        if role == "f" and not present & {"run", "seed"}:  # "best" beside "mean" is a summary
            means = [(r, c) for r, c in ranked if key(headings[c]) in MEANS - {"median"}]
            ranked = means if means and key(headings[min(ranked)[1]]) in STATISTICS else ranked
        best = [column for rank, column in ranked if rank == min(ranked)[0]]
        if len(best) > 1 and role != "seconds":
            raise EvorefError(
                f"{name}: the columns {listed(repr(headings[c]) for c in best)} could each hold "
                f"the {'result' if role == 'f' else role}. Choose one, as in "
                f'--column "{role}={headings[best[-1]]}".'
            )
        if best:
            found[role] = best[0]
    return found


def _role(text: str) -> str:
    if text in ROLES:
        return text
    if offer := role_of(str(text)):
        return offer[0]
    raise unknown("column role", text, ROLES)


def _position(text: str, headings: Sequence[str], name: str) -> int | None:
    if not text:
        return None
    if text in headings:
        return headings.index(text)
    if re.fullmatch("#[1-9][0-9]{0,5}", text) and int(text[1:]) <= len(headings):
        return int(text[1:]) - 1
    if key(text) and key(text) in (keys := [key(heading) for heading in headings]):
        return keys.index(key(text))
    raise EvorefError(f"{name} has no column {text!r}. Its headings are: {listed(headings, 30)}.")
