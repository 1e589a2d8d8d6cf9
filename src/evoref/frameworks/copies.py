"""Finding a framework in the user's own copy, by the landmarks that its adapter names."""

import re
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from evoref.errors import EvorefError
from evoref.frameworks.catalogue import Framework
from evoref.frameworks.fingerprint import fingerprint
from evoref.frameworks.installs import Install
from evoref.paths import expanded


def locate(framework: Framework, paths: Sequence[Path], version: str = "") -> Install:
    roots = [expanded(path).resolve() for path in paths]
    for root in roots:
        if not root.exists():
            raise EvorefError(f"{root} does not exist. --path takes {framework.copy}.")
    found = (_class_path if framework.language == "Java" else _sources)(framework, roots)
    version = version or stated(framework.version_in, found[0])
    return Install(version or f"copy-{fingerprint(found)[:8]}", [str(path) for path in found])


def holds(framework: Framework, paths: Sequence[Path]) -> bool:
    with suppress(EvorefError):
        return bool(locate(framework, paths))
    return False


def _sources(framework: Framework, roots: list[Path]) -> list[Path]:
    """One file for each landmark. A file name that many programs share is no evidence alone."""
    found = []
    for landmark in framework.landmarks:
        name, _, text = landmark.partition(": ")
        folders = (root if root.is_dir() else root.parent for root in roots)
        matches = sorted(
            {
                file
                for folder in folders
                for file in folder.rglob(Path(name).name)
                if file.match(name) and file.is_file()
                if re.search(text, file.read_text("utf-8", "replace"))
            }
        )
        if not matches:
            raise _absent(framework, name, roots)
        if len(matches) > 1:
            raise EvorefError(
                f"There are several copies of {framework.title}, such as {matches[0]} and "
                f"{matches[1]}. Give the folder of one."
            )
        found.append(matches[0])
    return found


def _class_path(framework: Framework, roots: list[Path]) -> list[Path]:
    """Each path, and the jars that lie directly in those that are folders."""
    entries = [entry for root in roots for entry in (root, *sorted(root.glob("*.jar")))]
    for landmark in framework.landmarks:
        if not any(_has_class(entry, landmark) for entry in entries):
            raise _absent(framework, landmark, roots)
    return entries


def _has_class(entry: Path, name: str) -> bool:
    if entry.is_dir():
        return (entry / name).is_file()
    try:
        with zipfile.ZipFile(entry) as jar:
            return name in jar.namelist()
    except zipfile.BadZipFile:
        raise EvorefError(f"{entry} is no jar. Give a jar or a folder of classes.") from None


def stated(where: str, landmark: Path) -> str:
    """What "file: pattern" finds, from the folder of the landmark. Empty if it finds nothing."""
    name, _, pattern = where.partition(": ")
    with suppress(OSError):
        if match := re.search(pattern, (landmark.parent / name).read_text("utf-8", "replace")):
            return match[1]
    return ""


def _absent(framework: Framework, name: str, roots: list[Path]) -> EvorefError:
    return EvorefError(
        f"{name} of {framework.title} is not in {' or '.join(map(str, roots))}. "
        f"--path takes {framework.copy}."
    )
