"""TOML in a source file's comments, read without running the file. It is fenced as in PEP 723."""

import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from evoref.errors import EvorefError


class Commented(NamedTuple):
    data: dict[str, Any]
    rest: str  # the file without those blocks


def read(file: Path, kind: str) -> Commented:
    """The blocks from `# /// KIND` to `# ///`, as one document. Any comment sign will do for #."""
    text = file.read_text("utf-8")
    blocks = rf"^(\S+) /// {kind}\n((?:\1.*\n)*?)\1 ///$\n?"
    toml, rest, position = "", "", 0
    for block in re.finditer(blocks, text, re.MULTILINE):
        before = text[position : block.start()]
        body = "\n".join(line.removeprefix(block[1]) for line in block[2].split("\n"))
        toml += "\n" * before.count("\n") + f"\n{body}\n"  # so that errors name the file's lines
        rest, position = rest + before, block.end()
    rest += text[position:]
    if f" /// {kind}\n" in rest:
        raise EvorefError(f"{file}: a `/// {kind}` block must be all comment, and end with `///`.")
    try:
        return Commented(tomllib.loads(toml), rest)
    except tomllib.TOMLDecodeError as error:
        raise EvorefError(f"{file}: {error}") from None
