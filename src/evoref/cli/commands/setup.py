"""`evoref setup`."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def command(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME...", help="Frameworks, such as pymoo, pymoo@0.6.1.5, jmetal or author/de."
        ),
    ],
    path: Annotated[
        list[Path] | None,
        typer.Option(
            help="Your own copy of a framework that evoref cannot fetch: a source folder or, for "
            "Java, a jar or a folder of classes or jars. Repeat it for a class path."
        ),
    ] = None,
) -> None:
    """Prepare real frameworks in evoref's cache. Your own environment is not changed."""
    from evoref.errors import EvorefError
    from evoref.frameworks.setup import plan, set_up

    failures = []
    for framework, version in plan(names, path or ()):
        print(f"Setting up {framework.title} ...", file=sys.stderr)
        try:
            install = set_up(framework, version, path or ())
        except EvorefError as error:
            failures.append(str(error))
            continue
        family = framework.family + (f"@{version}" if version else "")
        ready = ", ".join(f"{family}/{algorithm}" for algorithm in framework.algorithms)
        print(f"{framework.title} {install.version} is ready: {ready}", flush=True)
    if failures:
        raise EvorefError("\n\n".join(failures))
