"""Where evoref keeps what it can make or fetch again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The folder named by `EVOREF_CACHE`, else evoref's in the user's cache."""
    named = os.environ.get("EVOREF_CACHE")
    return Path(named).expanduser().absolute() if named else user_cache_path("evoref")
