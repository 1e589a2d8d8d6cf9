import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from evoref.cli.output import Format, FormatOption, show


def command(
    a: Annotated[str, typer.Argument(help="A reference or preset, such as de.")],
    b: Annotated[str, typer.Argument(help="Another of its kind, such as de-like-pymoo.")],
    problems: Annotated[
        list[str] | None,
        typer.Option(
            "--problem", "-p", help="A suite or problem; repeatable. [default: ravber2025]"
        ),
    ] = None,
    runs: Annotated[int, typer.Option(help="Runs of each configuration on each problem.")] = 50,
    budget: Annotated[int, typer.Option(help="Evaluations in a run.")] = 15_000,
    seed: Annotated[int, typer.Option(help="The study's seed.")] = 1,
    outside: Annotated[
        str | None, typer.Option(help="accept lets a point outside the box be the result.")
    ] = None,
    jobs: Annotated[int | None, typer.Option("--jobs", "-j", help="[default: all cores]")] = None,
    out: Annotated[
        Path | None, typer.Option(help="The folder for the plot. [default: results/ablate-A-B]")
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """Show which options cause the gap between two configurations."""
    import io

    from evoref.auditing.ablation import CONFIDENCE, ablate
    from evoref.reporting.ablation import ablation
    from evoref.reporting.files import write_files
    from evoref.reporting.style import save_pdf
    from evoref.results.cells import csv_text

    study = {"seed": seed, "outside": outside, "jobs": jobs}
    result = ablate(a, b, problems or "ravber2025", runs=runs, budget=budget, **study)
    show(result.table, format)

    figure, png, pdf = ablation(result), io.BytesIO(), io.BytesIO()
    figure.savefig(png, format="png", dpi=160)
    save_pdf(figure, pdf)
    files = {"png": png.getvalue(), "pdf": pdf.getvalue(), "csv": csv_text(result.table).encode()}
    out = out or Path("results", "-".join(re.findall(r"[\w.]+", f"ablate {a} {b}"))[:120])
    write_files(out, {f"ablation.{kind}": content for kind, content in files.items()}, "ablation")
    print(
        f"\nOptions with an effect: {', '.join(result.causes) or 'none found'}. Effects are rating "
        f"points, and the intervals hold together at {CONFIDENCE:.0%}.\nThe plot is in {out}.",
        file=sys.stderr,
    )
