"""How an adapter is started in each language, and the hash of all that it then runs."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from evoref.frameworks.catalogue import Framework
from evoref.frameworks.child import CHILDREN, Launch
from evoref.frameworks.fingerprint import fingerprint
from evoref.frameworks.installs import Install, NotReady
from evoref.paths import cache_folder

_RUNNERS = {"Python": "runner.py", "Java": "Run.java", "R": "runner.R", "Octave": "octave"}


def code(framework: Framework, install: Install | None) -> str:
    """Of the adapter's header only `worst` counts: a reworded note changes no number."""
    files = [CHILDREN / _RUNNERS[framework.language], framework.file.with_suffix("")]
    texts = [framework.program, *(str(each.worst) for each in framework.algorithms.values())]
    if install is None:
        return fingerprint(files, *texts)
    if framework.language == "Python":
        files += map(Path, install.paths[1:])
    elif framework.copy and framework.language == "Java":
        files += map(Path, install.paths)
    elif framework.copy:
        folders = dict.fromkeys(Path(landmark).parent for landmark in install.paths)
        files += [f for folder in folders for f in sorted(folder.glob(f"*{framework.file.suffix}"))]
    libraries = (f"{name} {version}" for name, version in sorted(install.libraries.items()))
    return fingerprint(files, *texts, install.version, *libraries)


def launch(framework: Framework, install: Install) -> Launch:
    runner, adapter = str(CHILDREN / _RUNNERS[framework.language]), str(framework.file)
    hashed = code(framework, install)
    if framework.language == "Python":
        settings = {"MPLBACKEND": "Agg", "PYTHONHASHSEED": "0"}
        if install.paths[0] != sys.executable:
            settings["PYTHONPATH"] = ""  # or the user's packages would come before the pinned ones
        argv = install.paths[0], "-P", "-u", runner, adapter
        return Launch(argv, tuple(settings.items()), hashed)
    if framework.language == "R":
        return Launch(("Rscript", "--vanilla", runner, adapter, *install.paths), code=hashed)
    if framework.language == "Octave":
        serve = os.path.join(runner, "runner.m")
        return Launch(("octave-cli", "-qfH", serve, adapter, *install.paths), code=hashed)
    path = os.pathsep.join([str(_compiled(framework, install, hashed)), *install.paths])
    options = "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Djava.awt.headless=true"
    return Launch(("java", *options, "-cp", path, "Run"), code=hashed)


def _compiled(framework: Framework, install: Install, hashed: str) -> Path:
    """The classes of evoref's own adapter. The folder appears whole or not at all."""
    classes = cache_folder() / "frameworks" / "classes" / f"{framework.file.stem}-{hashed}"
    if classes.is_dir():
        return classes
    classes.parent.mkdir(parents=True, exist_ok=True)
    draft = tempfile.mkdtemp(dir=classes.parent)
    try:
        options = "-encoding", "UTF-8", "-proc:none", "-nowarn", "-sourcepath", draft, "-d", draft
        sources = CHILDREN / _RUNNERS["Java"], framework.file
        javac = subprocess.run(
            ["javac", *options, "-cp", os.pathsep.join(install.paths), *sources],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if javac.returncode:
            first = "\n".join(javac.stderr.splitlines()[:8])
            raise NotReady(
                f"evoref's adapter does not compile against {framework.title} {install.version}. "
                f"It was written for {framework.version or framework.copy}, and JDK 17.\n{first}"
            )
        os.chmod(draft, 0o755)
        os.rename(draft, classes)
    except OSError:
        if not classes.is_dir():  # else another process was first
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return classes
