"""The built-in studies: a study file each, in this folder."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}


def titles() -> dict[str, str]:
    """The title of each built-in study, by name."""
    return {
        name: tomllib.loads(path.read_text("utf-8")).get("title", "")
        for name, path in files().items()
    }
