"""Carry out a plan: prepare, sample the problems, play the runs and keep them."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from functools import cached_property
from typing import Any

from evoref.core.functions import Formula
from evoref.core.optimizer import Optimizer
from evoref.core.problem import Problem
from evoref.errors import EvorefError
from evoref.results import store
from evoref.results.record import Record
from evoref.results.tables import Results
from evoref.results.writing import Folder, Recorder
from evoref.studies import failures, typical
from evoref.studies.batches import SAMPLER, Batch, Lost, with_pilots
from evoref.studies.executors import Check, Take, cluster, inline, local
from evoref.studies.plan import Plan
from evoref.studies.playing import Player, load_referee
from evoref.studies.progress import Progress
from evoref.studies.storing import in_memory, manifests
from evoref.studies.storing.resuming import Resumption, asked_for
from evoref.studies.streams import say
from evoref.studies.workers.messages import Parcel

_BRIEF_WORK = 2e8  # evaluations × (dim + 10): about the time that it takes to start a worker
_compiled: set[str] = set()  # evoref's own optimisers and problems that this process has loaded


class Session:
    """With `isolate`, no run is played in the calling process."""

    def __init__(self, plan: Plan, isolate: bool) -> None:
        self._plan, self.study, self._isolate = plan, plan.study, isolate
        study, entries, cases = plan.study, plan.entries, plan.cases
        self._player = Player(
            labels=[entry.label for entry in entries],
            optimizers=[entry.optimizer for entry in entries],
            problems=[case.problem for case in cases],
            budgets=[case.budget for case in cases],
            seed=study.seed,
            accept_outside=study.outside == "accept",
            stop_at=study.stop_at,
            timeout=study.timeout,
        )
        self._progress = Progress(study.progress)
        self._samples: dict[str, typical.Sample] = {}
        # None of the user's code and no framework: runs are compiled from end to end.
        self._all_ours = all(e.optimizer.compiled and not e.fingerprint for e in entries) and all(
            case.facts and isinstance(case.problem.objective, Formula) for case in cases
        )
        self._work = [case.budget * (case.problem.dim + 10) for case in cases]  # of a run
        self._client: Any = None
        self._stack = ExitStack()
        self._is_brief = self._is_here = False  # settled once the work is known
        self.played = self.failed = 0
        self.has_replaced = False  # once it has, `replace` would discard the new runs too
        self.total = len(entries) * len(cases) * study.runs

    def run(self) -> Results:
        with self._stack:
            self._stack.enter_context(self._progress)
            for reason in dict.fromkeys(self._plan.skipped.values()):
                labels = [label for label, why in self._plan.skipped.items() if why == reason]
                self._progress.note(f"Left out {', '.join(labels)}: {reason}")
            results = self._on_disk() if self.study.out else self._in_memory()
        may_have_failed = (self.failed or self.study.out) and not self._isolate
        if may_have_failed and self.study.progress and (text := failures.summary(results)):
            say(text)
        return results

    def _in_memory(self) -> Results:
        plan, records = self._plan, list[Record]()
        if plan.study.replace:
            raise EvorefError("replace discards stored runs, so it needs out.")
        pairs = [(o, p) for o in range(len(plan.entries)) for p in range(len(plan.cases))]
        cells = [Batch(o, p, runs) for o, p in pairs if (runs := plan.runs(o, p))]
        self._prepare(cells)
        manifest = None if self._all_ours else manifests.of(plan)  # before anything can change
        self._sample(range(len(plan.cases)))
        self._play(cells, 0, records.append, lambda: None)
        return in_memory.results(manifest or plan, records, self._samples)

    def _on_disk(self) -> Results:
        plan = self._plan
        assert plan.study.out
        self._progress.show()
        self._progress.stage("Checking the stored runs")
        folder = self._stack.enter_context(Folder(plan.study.out))
        own = manifests.of(plan)
        resumption = Resumption(plan, folder, own)
        for note in (folder.manifest or {}).get("notes", []):
            say(note)
        if folder.damaged:
            say(f"{store.describe_damage(folder.path, folder.damaged)} Redoing their runs.")
        if resumption.stored and resumption.cells:
            self._progress.note(f"Resuming: {resumption.stored:,} runs are already stored.")
        self._prepare(resumption.cells)
        self._set_samples(own["problems"], resumption.samples)  # its manifest shares these rows
        folder.commit(resumption.manifest, resumption.discard)
        self.has_replaced = bool(plan.study.replace)
        with Recorder(folder) as recorder:
            self._play(resumption.cells, resumption.stored, recorder.add, recorder.check)
        assert folder.manifest
        mine = {key: own[key] for key in ("study", "optimizers", "groups", "problems")}
        return store.results(folder.path, folder.manifest | mine, asked_for(plan))

    def _prepare(self, cells: Sequence[Batch]) -> None:
        """Choose where to play, and get ready for these runs."""
        study, player = self.study, self._player
        work = sum(len(runs) * self._work[p] for _, p, runs in cells)
        self._is_brief = self._all_ours and work < _BRIEF_WORK
        alone = study.jobs == 1 or (study.jobs is None and self._is_brief)
        self._is_here = alone and not (self._isolate or study.timeout or study.scheduler)
        optimizers = [player.optimizers[o] for o in dict.fromkeys(cell.o for cell in cells)]
        problems = [player.problems[p] for p in dict.fromkeys(cell.p for cell in cells)]
        names = [optimizer.name for optimizer in optimizers] + [p.name for p in problems]
        if self._is_brief and self._is_here and _compiled.issuperset(names):
            return
        self._progress.show()
        if self._is_here:
            for fingerprint in self._plan.fingerprints:
                self._stack.callback(fingerprint.allow_drift)
        elif cells:
            self._parcel  # noqa: B018  (what cannot be sent is refused now)
        if study.scheduler and cells:
            self._progress.stage("Connecting to the scheduler")
            self._client = self._stack.enter_context(cluster.connected(study.scheduler))
        self._compile(optimizers, problems)
        if self._all_ours:
            _compiled.update(names)

    def _compile(self, optimizers: Sequence[Optimizer], problems: Sequence[Problem]) -> None:
        """Here and once, so that workers find it all in the cache."""
        for optimizer in optimizers:
            verb = "Compiling (first time only) or loading" if optimizer.compiled else "Starting"
            self._progress.stage(f"{verb} {optimizer.name}")
            with closing(optimizer):
                optimizer.prepare()
        self._progress.stage("Compiling (first time only) or loading the problems")
        for problem in problems:
            problem.prepare()
        if not self._all_ours:
            load_referee()

    def _sample(self, wanted: Sequence[int]) -> None:
        """Sample the user's problems among these. Built-in ones are safe to sample at any time."""

        def take(o: int, p: int, run: int, sample: Any) -> None:
            name = self._player.problems[p].name
            if sample.fault:
                raise EvorefError(f"{name}: {sample.fault}")
            self._samples[name] = sample

        if cells := [Batch(SAMPLER, p, [0]) for p in wanted if not self._plan.cases[p].facts]:
            self._progress.stage("Sampling the problems")
            self._execute(cells, take, lambda: None)

    def _set_samples(self, rows: list[dict[str, Any]], stored: dict[str, Any]) -> None:
        """Complete the manifest's rows. A problem is sampled once for a results folder."""
        self._sample([p for p, row in enumerate(rows) if row["problem"] not in stored])
        self._progress.stage("Sampling the problems")
        for row in rows:
            if row["problem"] in stored:
                row |= stored[row["problem"]]
            else:
                manifests.set_sample(row, self._samples)

    def _play(
        self, cells: Sequence[Batch], stored: int, keep: Callable[[Record], None], check: Check
    ) -> None:
        advance = self._progress.advance

        def take(o: int, p: int, run: int, record: Record) -> None:
            keep(record)
            failed = record.status != "ok"
            self.played += 1
            self.failed += failed
            advance(o, p, record.seconds or 0.0, failed)

        if cells:
            self._progress.begin(cells, stored, self._work)
            self._execute(cells if self._is_brief else with_pilots(cells), take, check)

    def _execute(self, cells: Sequence[Batch], take: Take, check: Check) -> None:
        if self._is_here:
            inline.play(self._player, cells, take, users_code=not self._all_ours)
            return

        def received(o: int, p: int, run: int, result: Any) -> None:
            lost = isinstance(result, Lost)
            take(o, p, run, self._player.lost(o, p, run, *result) if lost else result)

        if self._client:
            cluster.play(self._client, self._parcel, cells, received, check, self._progress.note)
        else:
            local.play(self._parcel, cells, received, check, self.study.jobs)

    @cached_property
    def _parcel(self) -> Parcel:
        from evoref.studies.workers import shipping  # a study in this process needs none of it

        return shipping.pack(self._player, self._plan.fingerprints)
