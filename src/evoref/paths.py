"""Where evoref keeps what it can make or fetch again, and how it reads a user's path."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The folder named by `EVOREF_CACHE`, else evoref's in the user's cache."""
    named = os.environ.get("EVOREF_CACHE")
    return expanded(named).absolute() if named else user_cache_path("evoref")


def expanded(path: str | os.PathLike[str]) -> Path:
    """`~` as a shell reads it. `Path.expanduser` raises where it starts an ordinary name."""
    return Path(os.path.expanduser(path))
