"""`exec:COMMAND`: the user's own program, in any language, that speaks the protocol."""

import os
import re
import shlex
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from evoref import limits
from evoref.core.optimizer import Description
from evoref.errors import EvorefError
from evoref.frameworks.bridge import Bridged
from evoref.frameworks.child import Launch
from evoref.frameworks.fingerprint import CODE, fingerprint

if TYPE_CHECKING:
    from evoref.core.problem import Problem

_CLASS_PATH = ("-cp", "-classpath", "--class-path")
_SHELL = ("|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1")
_BINARY = (".class", ".jar", ".so")


class Command(Bridged):
    """It runs in a scratch folder, so the paths among its words are made absolute."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.folder = name, folder
        self._files: list[Path] = []
        words = _words(name)
        self._argv = tuple(
            self._anchored(word, previous in _CLASS_PATH)
            for previous, word in zip(["", *words], words, strict=False)
        )
        try:
            self._code = fingerprint(_with_helpers(self._files), *words)
        except OSError as error:
            raise EvorefError(f"{name}: cannot read {error.filename}: {error.strerror}.") from None

    def launch(self) -> Launch:
        return Launch(self._argv, (("EVOREF_FOLDER", str(self.folder)),), self._code)

    def check(self, problem: "Problem") -> None:
        self.prepare()

    def prepare(self) -> None:
        program = self._argv[0]
        if shutil.which(program) and (os.path.isabs(program) or not os.path.dirname(program)):
            return
        if not os.path.isfile(self.folder / program):
            where = f"in {self.folder}" if os.path.dirname(program) else "on the PATH"
            raise EvorefError(f"{self.name}: there is no program {program!r} {where}.")
        if os.access(self.folder / program, os.X_OK):
            raise EvorefError(f"{self.name}: write ./{program} for the program in {self.folder}.")
        raise EvorefError(
            f"{self.name}: {program} is not executable. Put its interpreter before it, as in "
            "'exec:Rscript mine.R', or make it executable."
        )

    def describe(self) -> Description:
        return Description(
            name=self.name,
            kind="command",
            title="A program that speaks evoref's protocol",
            source=self.name.removeprefix("exec:").strip(),
            generator="its own, which it must seed from the task",
            code=self._code,
        )

    def _anchored(self, word: str, is_path: bool) -> str:
        """Also the paths in `--option=PATH`, and in a list such as `classes:lib/*`."""
        if anchored := self._existing(word, is_path):
            return anchored
        option, equals, value = word.partition("=") if word.startswith("-") else ("", "", word)
        parts = (self._existing(part, is_path) or part for part in value.split(os.pathsep))
        return option + equals + os.pathsep.join(parts)

    def _existing(self, word: str, is_path: bool) -> str | None:
        """A bare word such as `de` stays as it is, even if a file happens to have that name."""
        stem = word.removesuffix("*") if is_path else word
        path = self.folder / os.path.expanduser(stem)
        if not (word and (is_path or re.search(r"[./\\]", word)) and os.path.exists(path)):
            return None
        self._files.append(path)
        return str(path if stem == word else path / "*")


def _words(name: str) -> list[str]:
    if len(name) > limits.NAME_LENGTH or "\0" in name:
        raise EvorefError(f"A command is plain text of at most {limits.NAME_LENGTH:,} characters.")
    try:
        words = shlex.split(name.removeprefix("exec:"))
    except ValueError as error:
        raise EvorefError(f"Cannot read the command in {name!r}: {str(error).lower()}.") from None
    if not words or not words[0]:
        raise EvorefError("exec: needs a command, as in 'exec:Rscript mine.R'.")
    for word in words:
        if word in _SHELL and f" {word} " in f"{name} ":
            raise EvorefError(
                f"No shell runs {name!r}, so {word} has no meaning. Put the line into a script."
            )
    return words


def _with_helpers(paths: list[Path]) -> list[Path]:
    """These, and the source files beside a script whose names it mentions."""
    found = list(paths)
    for path in found:
        suffix = path.suffix.lower()
        if suffix in CODE and suffix not in _BINARY and path.is_file():
            mentioned = set(re.findall(r"[\w-]+", path.read_text("utf-8", "replace")))
            beside = sorted(path.parent.glob(f"*{path.suffix}"))
            found += [file for file in beside if file.stem in mentioned and file not in found]
    return found
