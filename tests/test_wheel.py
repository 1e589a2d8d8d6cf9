"""A built wheel holds every file that the package reads."""

import subprocess
import zipfile
from pathlib import Path

from uv import find_uv_bin

ROOT = Path(__file__).parents[1]


def test_the_wheel_is_complete(tmp_path):
    command = [find_uv_bin(), "build", "--wheel", "--quiet", "--out-dir", tmp_path, ROOT]
    subprocess.run(command, check=True, timeout=600)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
    files = (path for path in (ROOT / "src").rglob("*") if path.is_file())
    wanted = {path.relative_to(ROOT / "src").as_posix() for path in files if path.suffix != ".pyc"}
    assert wanted - packed == set()
