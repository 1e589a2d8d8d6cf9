"""Tell the user which runs failed, and why."""

import polars as pl

from evoref.results.tables import Results

_SHOWN, _LINES = 10, 6


def summary(results: Results) -> str | None:
    """For each optimiser and status: how many runs failed, and the end of the first's message."""
    failed = (
        results.scan_runs()
        .filter(pl.col("status") != "ok")
        .group_by("optimizer", "status", maintain_order=True)
        .agg(pl.len(), pl.col("problem", "run", "message").first())
        .collect(engine="streaming")
    )
    if failed.is_empty():
        return None
    total = failed["len"].sum()
    lines = [f"{total:,} {'run' if total == 1 else 'runs'} failed:"]
    for label, status, count, problem, run, message in failed.head(_SHOWN).iter_rows():
        lines.append(f"  {label}: {count:,} with status {status}, first run {run} on {problem}:")
        told = (message or "").splitlines()
        chosen = told[:_LINES] if status == "crashed" else told[-_LINES:]
        lines += [f"      {line[:200]}" for line in chosen if line.strip()]
    if len(failed) > _SHOWN:
        lines.append(f"  and {len(failed) - _SHOWN} more kinds.")
    lines.append(
        "They stay in the results, with the whole text in the column `message`. "
        "--retry-failed (retry_failed=True) plays them again."
    )
    return "\n".join(lines)
