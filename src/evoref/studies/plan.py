"""`Plan`: a study with its names resolved and every mistake found, before the first run."""

from dataclasses import dataclass, replace

from evoref import limits
from evoref.catalogue.facts import Facts
from evoref.core.optimizer import Description, Optimizer
from evoref.core.problem import Problem
from evoref.errors import EvorefError, unknown
from evoref.frameworks import NotReady
from evoref.problems.builtin import BuiltIn
from evoref.studies import optimizers, problems
from evoref.studies.optimizers import UserFunction
from evoref.studies.settings import Named, Study
from evoref.studies.usercode import loading
from evoref.studies.usercode.fingerprint import Fingerprint


@dataclass(slots=True)
class Entry:
    """An optimiser of the study."""

    label: str
    group: str
    optimizer: Optimizer
    position: int  # in the study as written, whatever is skipped
    fingerprint: Fingerprint | None  # of the user's own code

    def describe(self) -> Description:
        if self.fingerprint and isinstance(self.optimizer, UserFunction):
            return self.optimizer.description(self.fingerprint)
        description = self.optimizer.describe()
        if self.fingerprint:
            return replace(description, code=f"{description.code} {self.fingerprint.digest}")
        return description


@dataclass(slots=True)
class Case:
    """A problem of the study."""

    problem: Problem
    budget: int
    fingerprint: Fingerprint | None

    @property
    def facts(self) -> Facts | None:
        """None for the user's own problem."""
        return self.problem.facts if isinstance(self.problem, BuiltIn) else None


class Plan:
    def __init__(self, study: Study) -> None:
        if loading.importing:
            raise EvorefError(
                f"{loading.importing[-1]} starts a study when it is imported. Put that call under "
                '`if __name__ == "__main__":`.'
            )
        self.study = study
        self.skipped: dict[str, str] = {}  # by label: why it is not ready
        self.cases = self._cases()
        self.entries = self._entries()
        marks = [e.fingerprint for e in self.entries] + [c.fingerprint for c in self.cases]
        self.fingerprints = [mark for mark in marks if mark]
        self._refuse_namesakes()

    def runs(self, o: int, p: int) -> range:
        """The runs of one optimiser on one problem that fall to this shard."""
        index, count = self.study.shard or (1, 1)
        before = (self.entries[o].position * len(self.cases) + p) * self.study.runs
        return range(1 + (index - 1 - before) % count, self.study.runs + 1, count)

    def _cases(self) -> list[Case]:
        study = self.study
        given = (p for named in study.problems for p in problems.resolve(named.use, named.folder))
        cases = [self._case(problem) for problem in problems.distinct(given)]
        size = len(study.optimizers) * len(cases) * study.runs
        if size > limits.STUDY_RUNS:
            raise EvorefError(
                f"A study may have {limits.STUDY_RUNS:,} runs, not {size:,}. Split it up."
            )
        return cases

    def _case(self, problem: Problem) -> Case:
        study = self.study
        if study.stop_at is not None and problem.f_star is None:
            raise EvorefError(
                f"stop_at needs the optimum, but {problem.name} has no f_star. Give it one, or "
                "leave stop_at out."
            )
        budget = study.budget or limits.whole_number(
            "budget_per_dim × dim", (study.budget_per_dim or 0) * problem.dim, 1, limits.BUDGET
        )
        if isinstance(problem, BuiltIn):
            return Case(problem, budget, None)
        fingerprint = Fingerprint(problem.objective, problem.inequalities, problem.equalities)
        try:
            problem.functions  # noqa: B018  (it calls the constraints once, to count them)
        except EvorefError:
            raise
        except (Exception, SystemExit) as error:
            raise EvorefError(
                f"The constraints of {problem.name} fail in its box:\n{loading.explain(error)}"
            ) from error
        return Case(problem, budget, fingerprint)

    def _entries(self) -> list[Entry]:
        study, entries, known = self.study, dict[str, Entry](), list[str]()
        for position, named in enumerate(study.optimizers):
            label = named.label
            try:
                if label is None or self._is_wanted(label, named):  # else it need not be ready
                    entry = _entry(named, position)
                    label = entry.label
                    if self._is_wanted(label, named) and _is_new(entry, named, entries):
                        for case in self.cases:
                            entry.optimizer.check(case.problem)
                        entries[label] = entry
            except NotReady as missing:
                label = label or str(named.use)
                self._skip(label, named, missing)
            known += label, named.group
        for name in study.only:
            if name not in known:
                raise unknown("label", name, dict.fromkeys(filter(None, known)))
        if not entries:
            reasons = "\n".join(dict.fromkeys(self.skipped.values()))
            raise EvorefError(f"None of the study's optimisers is ready.\n{reasons}")
        return list(entries.values())

    def _skip(self, label: str, named: Named, missing: NotReady) -> None:
        if self._is_wanted(label, named):
            if not self.study.skip_unready or named.added:
                raise missing
            self.skipped[label] = str(missing)

    def _is_wanted(self, label: str, named: Named) -> bool:
        only = self.study.only
        return not only or label in only or named.group in only

    def _refuse_namesakes(self) -> None:
        """A module that is imported during a run can be told from another only by its name."""
        for late in self.fingerprints:
            for name in late.imported & late.files.keys():
                for other in self.fingerprints:
                    if other.files.get(name, late.files[name]) != late.files[name]:
                        raise EvorefError(
                            f"{late.files[name]} and {other.files[name]} are both the module "
                            f"{name}. Rename one, or import it at the top of the file."
                        )


def _entry(named: Named, position: int) -> Entry:
    optimizer = optimizers.resolve(named.use, named.folder)
    label, fingerprint = optimizer.name, None
    if isinstance(optimizer, UserFunction):
        label, fingerprint = optimizer.label, Fingerprint(optimizer.function)
    elif not type(optimizer).__module__.startswith("evoref."):
        fingerprint = Fingerprint(optimizer)
    return Entry(named.label or label, named.group, optimizer, position, fingerprint)


def _is_new(entry: Entry, named: Named, entries: dict[str, Entry]) -> bool:
    """Adding an optimiser that the study file has already is no mistake."""
    earlier = entries.get(entry.label)
    if earlier and not (named.added and earlier.describe() == entry.describe()):
        raise EvorefError(
            f"Two optimisers have the label {entry.label!r}. Give each its own: a dict by label in "
            'Python, { use = "...", label = "..." } in a study file, or -o LABEL=NAME.'
        )
    return not earlier
