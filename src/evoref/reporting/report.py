"""`report`: one offline page."""

from os import PathLike
from pathlib import Path

from evoref.analysis.rating import rate
from evoref.reporting import style
from evoref.reporting.files import write_files
from evoref.results.cells import csv_text
from evoref.results.tables import Results


def report(results: Results, out: str | PathLike[str]) -> Path:
    """Write `out/report.html` and the files beside it, and return the page's path."""
    files = {
        "report.html": style.render("base.html").encode(),
        "tables/ratings.csv": csv_text(rate(results)).encode(),
    }
    write_files(Path(out), files, "report")
    return Path(out) / "report.html"
