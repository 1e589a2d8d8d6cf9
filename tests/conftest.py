"""Settings for every test."""

import os
import socket

import pytest

from tests.support import SHARED


@pytest.fixture(scope="session", autouse=True)
def no_real_download():
    """CEC2010.mat comes from the reference data or from nowhere, in child processes too.

    Its address becomes a loopback port that is bound, so nobody else has it, and that refuses.
    """
    with socket.socket() as closed, pytest.MonkeyPatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}/CEC2010.mat"
        patch.setenv("EVOREF_CEC2010_URL", address)
        patch.setenv("EVOREF_DATA", str(SHARED / "constrained"))
        patch.setenv("no_proxy", f"127.0.0.1,{os.environ.get('no_proxy', '')}")
        yield
