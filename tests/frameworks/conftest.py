import os
from pathlib import Path

import pytest

from evoref import frameworks
from evoref.frameworks import catalogue, installs
from evoref.frameworks.setup import set_up
from tests.frameworks.support import missing


@pytest.fixture(scope="session")
def cache_of_copies(tmp_path_factory):
    return tmp_path_factory.mktemp("copies")


@pytest.fixture
def real(monkeypatch, cache_of_copies):
    """Makes the optimiser of a name, or skips with the reason why it cannot run here.

    A framework that comes from the user's copy is taken from the environment, as in
    EVOREF_TEST_PLATEMO=PATH or EVOREF_TEST_AUTHOR_DE=PATH, and is set up in a cache of its own.
    """

    def optimizer(name):
        parts = catalogue.split(name.partition("(")[0])
        (framework,) = catalogue.matching(parts)
        if framework.copy:
            variable = f"EVOREF_TEST_{framework.file.stem.upper()}"
            if not os.environ.get(variable):
                pytest.skip(f"set {variable} to {framework.copy}")
            monkeypatch.setattr(installs, "cache_folder", lambda: cache_of_copies)
            if not installs.recorded(framework):
                set_up(framework, paths=[Path(p) for p in os.environ[variable].split(os.pathsep)])
        try:
            installs.find(framework, parts.version)
        except frameworks.NotReady as error:
            missing(str(error))
        return frameworks.optimizer(name)

    return optimizer
