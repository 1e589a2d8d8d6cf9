"""The manual's examples run, its links lead somewhere, and its generated tables are current."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.doc_tables import regenerated

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^(<!-- not run -->\n+)?```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.S | re.M)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

# Python blocks of one page share their names, so one interpreter serves them all.
INTERPRETER = """
import sys
names = {"__name__": "__main__"}
for line in sys.stdin:
    exec(compile(open(line.strip(), encoding="utf-8").read(), line.strip(), "exec"), names)
    print("\\n@@done", flush=True)
"""


def blocks(page):
    found = BLOCK.findall(page.read_text("utf-8"))
    return [(kind, title, body) for skipped, kind, title, body in found if not skipped]


def commands(body):
    for line in body.replace("\\\n", " ").splitlines():
        if line.startswith("$ evoref"):
            status = re.search(r"# exits (\d)", line)
            yield shlex.split(line, comments=True)[2:], int(status[1]) if status else 0


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if {kind for kind, *_ in blocks(page)} & {"python", "console"}],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, tmp_path):
    options = {"cwd": tmp_path, "text": True, "env": os.environ | {"MPLBACKEND": "agg"}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", INTERPRETER], **pipes, **options) as python:
        for n, (kind, title, body) in enumerate(blocks(page)):
            if title:
                (tmp_path / title).write_text(body, "utf-8")
            elif kind == "python":
                (tmp_path / f"block{n}.py").write_text(body, "utf-8")
                print(f"block{n}.py", file=python.stdin, flush=True)
                assert "@@done\n" in iter(python.stdout.readline, ""), body
            elif kind == "console":
                for arguments, status in commands(body):
                    command = [sys.executable, "-m", "evoref", *arguments]
                    done = subprocess.run(command, capture_output=True, timeout=900, **options)
                    assert done.returncode == status, f"{arguments}\n{done.stderr}"


@each_page
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@each_page
def test_generated_tables_are_current(page):
    text = page.read_text("utf-8")
    assert regenerated(text) == text, "run: python scripts/doc_tables.py"
