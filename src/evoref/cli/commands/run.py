"""`evoref run`."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evoref.errors import EvorefError
from evoref.studies.streams import say

if TYPE_CHECKING:
    from evoref.studies.session import Session

_RATED_RUNS = 100_000  # rating holds every run in memory, so --no-report skips it for more


def _option(metavar: str | None, text: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=text, show_default=False)


def command(
    study: Annotated[
        str | None,
        typer.Argument(
            metavar="[STUDY]",
            help="A study file, or a built-in study such as `references`. Flags override it.",
        ),
    ] = None,
    optimizer: Annotated[
        list[str] | None,
        _option(
            "[LABEL=]NAME",
            "Add an optimiser: de, 'de(f=0.7)', pymoo/de, mine.py:my_de. Repeatable.",
            "--optimizer",
            "--optimizers",
            "-o",
        ),
    ] = None,
    problem: Annotated[
        list[str] | None,
        _option(
            "NAME",
            "A suite, a problem or mine.py:beam, in place of the study's. Repeatable.",
            "--problem",
            "--problems",
            "-p",
        ),
    ] = None,
    group: Annotated[str | None, _option("NAME", "The tournament that each -o joins.")] = None,
    only: Annotated[
        list[str] | None, _option("LABEL", "Play only this label or group. Repeatable.")
    ] = None,
    runs: Annotated[int | None, _option("N", "Of each optimiser on each problem (25).")] = None,
    budget: Annotated[float | None, _option("N", "The evaluations of a run.")] = None,
    budget_per_dim: Annotated[float | None, _option("N", "Or N for each variable.")] = None,
    seed: Annotated[int | None, _option("N", "Every run's seed follows from it (1).")] = None,
    outside: Annotated[
        str | None, _option("reject|accept", "Whether a point outside the box can be a result.")
    ] = None,
    stop_at: Annotated[float | None, _option("ERROR", "End a run this close to f*.")] = None,
    out: Annotated[Path | None, _option("DIR", "The results folder (results/NAME).")] = None,
    jobs: Annotated[
        int | None, _option("N", "Worker processes (one a core).", "--jobs", "-j")
    ] = None,
    timeout: Annotated[float | None, _option("SECONDS", "Stop a run after this long.")] = None,
    scheduler: Annotated[str | None, _option("ADDRESS", "Play on this Dask cluster.")] = None,
    shard: Annotated[str | None, _option("I/N", "Play the I-th of N shares, from 1.")] = None,
    replace: Annotated[
        list[str] | None,
        _option("LABEL", "Discard the stored runs of a label, a problem or `all`. Repeatable."),
    ] = None,
    retry_failed: Annotated[
        bool, _option(None, "Play the stored runs that failed again.", "--retry-failed")
    ] = False,
    progress: Annotated[bool | None, _option(None, "Show progress on stderr (on).")] = None,
    report: Annotated[bool, _option(None, "Write report.html at the end (on).")] = True,
) -> None:
    """Run a study, or resume it. Exits 1 if a run failed."""
    given = dict(locals())  # the flags that are settings of a study, under the same names
    for key in ("study", "optimizer", "problem", "group", "report"):
        del given[key]
    given["optimizers"] = [_entry(text, group) for text in optimizer or ()] or None
    given |= {"problems": problem, "retry_failed": retry_failed or None}
    if group and not optimizer:
        raise EvorefError("--group is for optimisers added with -o. To play one group, use --only.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # how a batch system pre-empts
    session = None
    try:
        session = _session(study, given)
        failed = _run(session, report)
    except KeyboardInterrupt:
        again = "again without --replace" if session and session.has_replaced else "again"
        say(f"\nInterrupted. Finished runs are stored: to resume, run the same {again}.")
        raise typer.Exit(130) from None
    raise typer.Exit(int(failed))


def _entry(text: str, group: str | None) -> dict[str, str | None]:
    labelled = re.fullmatch(r"([^=(:]+)=(.+)", text, re.S)
    label, use = (labelled[1].strip(), labelled[2]) if labelled else (None, text)
    return {"use": use, "label": label, "group": group}


def _session(source: str | None, given: dict[str, Any]) -> "Session":
    from evoref.studies import settings
    from evoref.studies.plan import Plan
    from evoref.studies.session import Session

    study = settings.study(source, given)
    if study.out is None:
        name = re.sub(r"[^\w.-]+", "-", study.name or "").strip(".")[:100] or "study"
        suffix = "-shard-{}-of-{}".format(*study.shard) if study.shard else ""
        study.out = Path("results", name + suffix)
    return Session(Plan(study), isolate=True)


def _run(session: "Session", report: bool) -> bool:
    """Whether a run failed."""
    from evoref.studies import failures

    study, results = session.study, session.run()
    assert study.out
    played = f"Runs played: {session.played:,}" if session.played else "Nothing was left to play"
    say(f"{played}. The results are in {study.out}.")
    if study.shard:
        say("When all the shards are done, join their folders with `evoref merge`.")
    elif report or session.total <= _RATED_RUNS:
        _conclude(study.out, report)
    else:
        say(f"For the ratings, run: evoref rate {study.out}")
    if summary := failures.summary(results):
        say(summary)
    return bool(summary)


def _conclude(folder: Path, with_report: bool) -> None:
    """Rate and report all that the folder holds. The runs are safe whatever goes wrong here."""
    from evoref.analysis.rating import rate
    from evoref.cli.output import show
    from evoref.results import store
    from evoref.results.tables import Results

    try:
        results = store.read(folder)
        slim = Results(results.scan_runs().drop("x", "message"), None, results.problems)
        ratings = rate(slim).select("optimizer", "group", "rating", "lower", "upper")
    except EvorefError as error:
        say(f"No ratings: {error}")
        return
    show(ratings)
    if with_report:
        say(_report_apart(folder))


def _report_apart(folder: Path) -> str:
    """In a process of its own, so that its memory is not added to the compiler's."""
    with subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import _report; _report()", folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # Ctrl-C is for this process to handle
    ) as child:
        while child.poll() is None:  # Polars makes a blocking call deaf to Ctrl-C
            time.sleep(0.02)
        assert child.stdout
        said = os.fsdecode(child.stdout.read())
    if code := child.returncode:
        return f"The runs are stored, but the report failed: {said or f'exit code {code}.'}"
    return f"Wrote {said}."


def _report() -> None:
    """The child of `_report_apart`. It ends when its parent does, which closes its stdin."""
    threading.Thread(target=lambda: (os.read(0, 1), os._exit(1)), daemon=True).start()
    from evoref.reporting.report import report
    from evoref.results import store

    folder = Path(sys.argv[1])
    try:
        results = store.read(folder)
        try:
            page = report(results, folder)
        except EvorefError:  # such as a report.html of the user's own
            page = report(results, folder / "evoref-report")
    except Exception as error:
        os.write(1, str(error)[:1000].encode(errors="replace"))
        sys.exit(1)
    os.write(1, bytes(page))
