"""The command line: parse, call the library, print.

Each module in `commands/` is a subcommand, and its `command` function is what runs. It imports the
library inside that function, so that `--help` starts at once.
"""

import pkgutil
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

from evoref._version import __version__
from evoref.cli import commands
from evoref.errors import EvorefError
from evoref.studies import streams

app = typer.Typer(
    name="evoref",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _module in pkgutil.iter_modules(commands.__path__):
    app.command(_module.name)(import_module(f"{commands.__name__}.{_module.name}").command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"evoref {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A referee for single-objective optimisers. Start with: evoref run references"""


def main() -> None:
    streams.outlive_readers()
    if isinstance(sys.stdout, TextIOWrapper):  # a terminal keeps its own encoding
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        app(prog_name="evoref")
    except (EvorefError, OSError) as error:  # such as a full disk under stdout
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
