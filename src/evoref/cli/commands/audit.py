"""`evoref audit`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

_EXIT_CODES = {"conforms": 0, "deviates": 1, "inconclusive": 3}


class Format(StrEnum):
    text = "text"
    json = "json"
    html = "html"


def command(
    optimizer: Annotated[
        str, typer.Argument(help="Such as mine.py:my_de, pymoo/de or exec:COMMAND.")
    ],
    claims: Annotated[
        str | None,
        typer.Option(
            "--as",
            metavar="CLAIM",
            help="What it should be, such as 'de(f=0.7)'. Without it, conduct alone is judged.",
        ),
    ] = None,
    format: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="What goes to stdout.")
    ] = Format.text,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write audit.html and audit.json here.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same audit.")] = 1,
    timeout: Annotated[
        float, typer.Option(help="The seconds after which one probe counts as a hang.")
    ] = 30.0,
) -> None:
    """Find out what an optimiser really does. Exits 0 conforms, 1 deviates, 3 inconclusive."""
    import json
    import sys

    from evoref.auditing.audit import audit
    from evoref.reporting.audit_text import as_text

    result = audit(optimizer, claims, seed, timeout=timeout)
    forms = {Format.text: as_text(result), Format.json: json.dumps(result.to_dict(), indent=1)}
    if out or format == Format.html:
        from evoref.reporting.audit_page import as_html

        forms[Format.html] = as_html(result)
    print(forms[format])
    if out:
        from evoref.reporting.files import write_files

        files = {f"audit.{kind}": forms[kind].encode() for kind in (Format.html, Format.json)}
        write_files(out, files, "audit")
        print(f"Wrote {out / 'audit.html'}", file=sys.stderr)
    raise typer.Exit(_EXIT_CODES[result.verdict])
