"""Shifts and matrices: the competition's, which evoref does not ship, or seeded ones."""

import os
from pathlib import Path

import numpy as np

from evoref import catalogue
from evoref.catalogue.facts import Facts
from evoref.core.state import Matrix, Vector
from evoref.errors import EvorefError
from evoref.paths import cache_folder, expanded
from evoref.problems import instances

FILE = "CEC2010.mat"  # as packed by PlatEMO (Tian, Cheng, Zhang and Jin, 2017)
SHA256 = "dc8291373fbc29a92d3e16fdce72138afee0531a4d2a4d218669a09fb3e681ae"
URL = (
    "https://raw.githubusercontent.com/BIMK/PlatEMO/68e9506affb9bd1d281f94acfb9eda1d1fa926d4/"
    "PlatEMO/Problems/Single-objective%20optimization/CEC%202010/CEC2010.mat"
)


def official(facts: Facts) -> tuple[Vector, Matrix | None]:
    from scipy.io import loadmat

    cell = loadmat(official_file())["Data"][0, int(facts.member[1:]) - 1]
    if "condition" not in catalogue.member(facts).table:
        return cell[0, : facts.dim], None
    return cell["O"][0, 0][0, : facts.dim], cell[f"M_{facts.dim}"][0, 0]


def official_file() -> Path:
    """The file in the folder `EVOREF_DATA` if that has it, else a copy that is fetched once."""
    import pooch

    url = os.environ.get("EVOREF_CEC2010_URL") or URL
    named, cache = os.environ.get("EVOREF_DATA"), cache_folder() / "data"
    path = (expanded(named).absolute() if named else cache) / FILE
    try:
        if named and path.exists():
            if pooch.file_hash(str(path)) != SHA256:
                raise EvorefError(
                    f"{path} is not the official file: its SHA-256 should be {SHA256}. "
                    f"Replace it with {url}"
                )
            return path
        fetch = pooch.HTTPDownloader(timeout=20)
        return Path(pooch.retrieve(url, f"sha256:{SHA256}", FILE, cache, downloader=fetch))
    except (OSError, ValueError) as error:  # the network's errors, and Pooch's for a wrong hash
        cause = "the download had another hash" if "SHA256" in str(error) else type(error).__name__
        raise EvorefError(
            f"The official cec2010 problems need {FILE}, and getting it failed ({cause}). "
            f"Download {url} (SHA-256 {SHA256}) and save it as {path}, or in any folder that you "
            f"name in EVOREF_DATA. Seeded problems, such as cec2010(instance=1), need no file."
        ) from None


def seeded(facts: Facts) -> tuple[Vector, Matrix | None]:
    """A shift of up to 5% of the box's width, and a matrix with the official condition number.

    The official shifts are about as small. A larger one would move what makes several of the
    problems hard out of the box.
    """
    width = facts.upper[0] - facts.lower[0]
    condition = catalogue.member(facts).table.get("condition")
    shift = width * instances.generator(facts, "shift").uniform(-0.05, 0.05, facts.dim)
    if condition is None:
        return shift, None
    matrix = instances.rotation(instances.generator(facts, "turn"), facts.dim)
    if condition > 1:
        from threadpoolctl import threadpool_limits

        scales = condition ** np.linspace(0, 1, facts.dim)
        again = instances.rotation(instances.generator(facts, "turn again"), facts.dim)
        with threadpool_limits(1):  # the same bits in every process
            matrix = (matrix * scales) @ again
    return shift, matrix
