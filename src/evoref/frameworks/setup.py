"""`evoref setup`: prepare a framework in evoref's cache. The user's environment is left alone."""

import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from uv import find_uv_bin

from evoref.errors import EvorefError
from evoref.frameworks import catalogue, copies, installs, launching
from evoref.frameworks.catalogue import Framework
from evoref.frameworks.child import Child
from evoref.frameworks.installs import Install, NotReady

_POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>evoref</groupId><artifactId>setup</artifactId><version>0</version>
  <dependencies><dependency>
    <groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>
  </dependency></dependencies>
</project>
"""
_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"


def plan(names: Sequence[str], paths: Sequence[Path] = ()) -> list[tuple[Framework, str]]:
    """The frameworks, each with its pinned version, that these arguments ask for."""
    if paths and len(names) != 1:
        raise EvorefError("--path belongs to one framework. Set up each with its own command.")
    chosen = []
    for name in names:
        parts = catalogue.split(name)
        found = catalogue.matching(parts)
        fitting = [framework for framework in found if bool(framework.copy) == bool(paths)]
        if paths and len(fitting) > 1:  # the authors' programs: those that are in the folder
            fitting = [f for f in fitting if copies.holds(f, paths)] or fitting
        if not fitting and paths:
            raise EvorefError(f"evoref installs {found[0].title} itself. Leave out --path.")
        if not fitting:
            raise EvorefError(
                f"{found[0].title} comes from your own copy. Run: "
                f"{installs.setup_command(found[0], parts.version)} (PATH is {found[0].copy})"
            )
        chosen += [(framework, parts.version) for framework in fitting]
    return chosen


def set_up(framework: Framework, version: str = "", paths: Sequence[Path] = ()) -> Install:
    """Install it, or note where the user's copy is, and check that it starts."""
    if needed := installs.missing_runtime(framework):
        raise NotReady(f"{framework.title} runs in {framework.language}. Install {needed}.")
    home = installs.folder(framework, version)
    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{home}.lock"):
            if framework.copy:
                install = copies.locate(framework, paths, version)
                home.mkdir(exist_ok=True)
            else:
                known = installs.recorded(framework, version)
                if known and not _complaint(framework, known):
                    return known
                shutil.rmtree(home, ignore_errors=True)
                fetch = _with_uv if framework.language == "Python" else _with_maven
                install = fetch(framework, version or framework.version, home)
            if complaint := _complaint(framework, install):
                raise NotReady(f"{framework.title} {install.version} does not start: {complaint}")
            installs.record(install, home)
    except OSError as error:
        raise EvorefError(
            f"Cannot set up {framework.title}: {error}. EVOREF_CACHE names another cache folder."
        ) from None
    return install


def _with_uv(framework: Framework, version: str, home: Path) -> Install:
    uv = find_uv_bin()
    python = home / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    requirements = [f"{framework.package}=={version}", *framework.also]
    if _release(version) < _release(framework.numpy_2_since):
        requirements.append("numpy<2")
    what = f"install {requirements[0]}"
    _call(what, home.parent, uv, "venv", "--no-project", "--python", sys.executable, home)
    _call(what, home, uv, "pip", "install", "--python", python, *requirements)
    search = [str(folder) for folder in home.glob("[Ll]ib/**/site-packages")]
    install = installs.python_install(framework, str(python), search)
    if install is None:
        raise EvorefError(f"uv did not put {framework.package} into {home}.")
    return install


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]+", version)]


def _with_maven(framework: Framework, version: str, home: Path) -> Install:
    maven = shutil.which("mvn")
    if maven is None:
        raise NotReady(
            f"{framework.title} is fetched with Maven. Install it, and put mvn on the PATH."
        )
    home.mkdir()
    (home / "pom.xml").write_text(_POM.format(*framework.package.split(":"), version), "utf-8")
    options = "--batch-mode", "--quiet", "-DincludeScope=runtime", "-DoutputDirectory=jars"
    _call(f"fetch {framework.package}:{version}", home, maven, *options, _COPY_JARS)
    return Install(version, [str(jar) for jar in sorted((home / "jars").glob("*.jar"))])


def _call(what: str, folder: Path, *argv: str | Path) -> None:
    ended = subprocess.run(
        argv,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if ended.returncode:
        # Maven colours even its batch mode, and follows the cause with advice on its own switches.
        plain = re.sub(r"\x1b\[[0-9;]*m", "", ended.stdout).partition(" -> [Help 1]")[0]
        tail = "\n".join(plain.strip().splitlines()[-15:])
        raise EvorefError(f"{Path(argv[0]).name} could not {what}:\n{tail}")


def _complaint(framework: Framework, install: Install) -> str:
    """Why the adapter does not get as far as asking for a task. Empty if it does."""
    child = Child(launching.launch(framework, install))
    try:
        if child.await_task():
            return ""
        return "\n".join([child.ending(), *child.take_log().splitlines()[-10:]])
    finally:
        child.close()
