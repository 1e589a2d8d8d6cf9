"""Reading suites and problems from the comments of source files."""

import subprocess
import sys

import pytest

from evoref import EvorefError
from evoref.catalogue import comments, suite

SUITE = '# /// suite\n# title = "Toys"\n# source = "Here"\n# ///\n'


def block(name, *lines):
    lines = "/// problem", f"[{name}]", 'title = "A toy"', "dim = 2", "lower = 0", *lines, "///"
    return "".join(f"# {line}\n" for line in lines)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(suite, "PROBLEMS", tmp_path)

    def suites(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text + "raise SystemExit('never run')\n")
        return suite.read_all()

    return suites


def test_one_file_is_a_suite(read):
    text = SUITE + block("b", "upper = [1, 2]", "discrete.1 = { step = 0.5 }") + block("a")
    suites = read({"toys.py": text, "toys.py~": text, "helper.py": ""})
    assert {name: list(found.members) for name, found in suites.items()} == {"toys": ["b", "a"]}
    facts = suites["toys"].facts("b")
    assert (facts.name, facts.source) == ("toys/b", "Here")
    assert (facts.lower, facts.upper, facts.discrete) == ((0, 0), (1, 2), {1: (0, 0.5, 1, 1.5, 2)})


def test_a_file_in_a_folder_joins_that_suite(read):
    toys = read({"toys/__init__.py": SUITE, "toys/new.py": block("a", 'source = "There"')})["toys"]
    assert toys.members["a"].module == "evoref.problems.toys.new"
    assert toys.members["a"].table["source"] == "There"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"toys/a.py": block("a")}, r"__init__.py needs a `/// suite` block"),
        ({"toys/__init__.py": SUITE + block("a"), "toys/b.py": block("a")}, "b.py: .*name new"),
        ({"toys.py": SUITE + block("a").replace("[a]", "")}, r"open the block with \[NAME\]"),
        ({"toys.py": SUITE + block("a").removesuffix("# ///\n")}, "toys.py: .* end with `///`"),
        ({"toys.py": SUITE + block("b") + "\n" + block("a", "upper =")}, "toys.py: .*line 17,"),
        ({"toys.py": SUITE + block("a", "upper = 1", "fstar = 0")}, "toys/a .*fstar"),
        ({"toys.py": SUITE + block("a")}, "toys/a .*upper"),
    ],
)
def test_a_mistake_in_a_block_is_named(read, files, cause):
    with pytest.raises(EvorefError, match=cause):
        read(files)["toys"].facts("a")


def test_any_comment_sign_and_line_end_will_do(tmp_path):
    (tmp_path / "A.java").write_bytes(b"// /// adapter\r\n// a = 1\r\n//\r\n// ///\r\nclass A {}")
    assert comments.read(tmp_path / "A.java", "adapter") == ({"a": 1}, "class A {}")


def test_listing_loads_no_compiler_and_no_downloader():
    code = (
        "import sys; from evoref import catalogue;"
        "[catalogue.expand(suite) for suite in catalogue.suites()]; catalogue.find('spring');"
        "assert not {'numba', 'pooch', 'ioh', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
