"""`--help`, `list`, `describe` and `ablate`, as a user calls them."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from evoref.cli import app


def output(*arguments):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(output(*arguments, "--format", "csv"))))


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "evoref", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numba", "polars", "numpy", "scipy", "matplotlib"}


def test_a_mistake_exits_2_with_one_message():
    command = [sys.executable, "-m", "evoref", "describe", "de(cross=1)"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "Unknown parameter of de 'cross'" in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")
@pytest.mark.parametrize("redirection", ["", ">&-", "<&- >&- 2>&-"])
@pytest.mark.parametrize("arguments", ["list studies", "list problems --format csv", "--help"])
def test_output_that_nobody_reads_changes_nothing(arguments, redirection, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reading, writing = os.pipe()
    os.close(reading)
    command = ["sh", "-c", f'"$0" -m evoref {arguments} {redirection}', sys.executable]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, "")


def test_lists():
    assert len(rows("list", "problems", "ravber2025")) == 12
    assert "references" in [row["name"] for row in rows("list", "studies")]
    kinds = {row["name"]: row["kind"] for row in rows("list", "optimizers")}
    expected = ["reference", "preset", "framework"]
    assert [kinds[name] for name in ("de", "de-like-pymoo", "pymoo/de")] == expected


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("de(f=0.7)", ["authors' Java code", "f=0.7", "cr=0.9", "SFC64", "ignores the box"]),
        ("gwo-like-ears", ["leaders=current: the leaders are", "Not imitated"]),
        ("ravber2025/f10", ["Branin", "[-5, 10] x [0, 15]", "0.397887"]),
        ("classic", ["classic/ackley", "rotate"]),
        ("references", ["study"]),
    ],
)
def test_describe(name, parts):
    text = " ".join(output("describe", name).split())
    assert [part for part in parts if part not in text] == []


def test_describe_as_json():
    assert json.loads(output("describe", "pso(w=0.5)", "--json"))["parameters"]["w"] == 0.5


def test_what_a_users_file_prints_stays_out_of_the_json(tmp_path):
    (tmp_path / "loud.py").write_text("print('loaded')\ndef search(task): pass")
    described = output("describe", f"{tmp_path}/loud.py:search", "--json")
    assert json.loads(described)["kind"] == "function"


def test_ablate_prints_a_table_and_draws_it(tmp_path):
    small = ["-p", "ravber2025/f1", "--runs", "20", "--budget", "2000", "--jobs", "1"]
    table = rows("ablate", "de", "de(f=1.5)", *small, "--out", str(tmp_path))
    assert [row["verdict"] for row in table] == ["harms"] * 3
    assert (tmp_path / "ablation.png").read_bytes().startswith(b"\x89PNG")
