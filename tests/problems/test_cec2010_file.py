"""Finding, fetching and checking CEC2010.mat, against a server on loopback."""

import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from evoref import EvorefError
from evoref.problems.cec2010 import constants

CONTENT = b"stands in for the constants"


@pytest.fixture(autouse=True)
def no_file_yet(monkeypatch, tmp_path):
    monkeypatch.delenv("EVOREF_DATA")
    monkeypatch.setenv("EVOREF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "SHA256", hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def server(monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests += 1
            self.send_response(self.server.status)
            self.end_headers()
            self.wfile.write(self.server.content)

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.status, running.content = 0, 200, CONTENT
        monkeypatch.setenv("EVOREF_CEC2010_URL", f"http://127.0.0.1:{running.server_port}/file")
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def test_it_is_fetched_once_and_again_if_damaged(server):
    path = constants.official_file()
    assert (constants.official_file().read_bytes(), server.requests) == (CONTENT, 1)
    path.write_bytes(b"cut sh")
    assert (constants.official_file().read_bytes(), server.requests) == (CONTENT, 2)


def test_the_named_folder_comes_first(server, monkeypatch, tmp_path):
    (tmp_path / "CEC2010.mat").write_bytes(CONTENT)
    monkeypatch.setenv("EVOREF_DATA", str(tmp_path))
    assert (constants.official_file(), server.requests) == (tmp_path / "CEC2010.mat", 0)


def test_a_users_wrong_file_is_refused_and_kept(server, monkeypatch, tmp_path):
    (tmp_path / "CEC2010.mat").write_bytes(b"mine")
    monkeypatch.setenv("EVOREF_DATA", str(tmp_path))
    with pytest.raises(EvorefError, match="is not the official file"):
        constants.official_file()
    assert ((tmp_path / "CEC2010.mat").read_bytes(), server.requests) == (b"mine", 0)


@pytest.mark.parametrize(("status", "cause"), [(200, "another hash"), (404, "HTTPError")])
def test_a_wrong_download_is_not_kept(server, tmp_path, status, cause):
    server.status, server.content = status, b"<html>"
    with pytest.raises(EvorefError, match=cause):
        constants.official_file()
    assert not list(tmp_path.rglob("*.mat"))


def test_offline_it_says_which_file_goes_where_and_that_works(tmp_path):
    assert os.environ["EVOREF_CEC2010_URL"].startswith("http://127.0.0.1:")
    with pytest.raises(EvorefError) as refusal:
        constants.official_file()
    place = tmp_path / "cache" / "data" / "CEC2010.mat"
    for part in (str(place), os.environ["EVOREF_CEC2010_URL"], "EVOREF_DATA", "instance=1"):
        assert part in str(refusal.value)
    place.parent.mkdir(parents=True, exist_ok=True)
    place.write_bytes(CONTENT)
    assert constants.official_file().samefile(place)
