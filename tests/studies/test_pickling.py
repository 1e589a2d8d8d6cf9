"""The user's code behaves in a worker as it does in the calling process."""

import pytest

import evoref
from tests.studies.helpers import F9, assert_same, script

POOLED = """
import multiprocessing, pickle

def half(x):
    return x / 2

class Search:
    def __call__(self, task):
        assert type(pickle.loads(pickle.dumps(self))) is type(self)
        with multiprocessing.get_context(METHOD).Pool(1) as pool:
            task(pool.map(half, [task.lower, task.upper]))

search = Search()
"""


def test_a_file_may_use_multiprocessing_and_pickle(tmp_path):
    (tmp_path / "earlier").mkdir()  # a file of the same name must not get in the way
    (tmp_path / "earlier/mine.py").write_text("def search(task): pass")
    evoref.run(f"{tmp_path}/earlier/mine.py:search", F9, runs=1, budget=9, jobs=1)
    for method in ("fork", "spawn"):
        (tmp_path / "mine.py").write_text(f"METHOD = {method!r}{POOLED}")
        results = evoref.run(f"{tmp_path}/mine.py:search", F9, runs=1, budget=9, timeout=60)
        assert results.runs.select("message", "evaluations").rows() == [(None, 2)]


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "tools.py").write_text("STEP = 1.0\ndef point(task): return task.lower + STEP\n")
    text = (
        "import evoref, tools\n"
        "tools.STEP = 0.25\n"
        "print('started')\n"
        "line = evoref.Problem('line', lambda x: x[0], [0], [1])\n"
        "mine = lambda task: (print('noise'), task(tools.point(task)))\n"
        "print(evoref.run(mine, line, runs=2, budget=5, jobs=2).runs['f'].to_list())\n"
    )
    _, out, err = script(text, cwd=tmp_path)
    assert out == "started\n[0.25, 0.25]\n", err


def run_script(folder, definitions, optimizer):
    """A script whose optimiser, played in a worker, must make two evaluations."""
    study = f"runs = evoref.run({optimizer}, {F9!r}, runs=1, budget=9, jobs=2).runs"
    shown = "print(runs['evaluations'].item(), runs['message'].item())"
    _, out, err = script(f"{definitions}\nimport evoref\n{study}\n{shown}", cwd=folder)
    assert out == "2 None\n", err


def test_a_script_may_too(tmp_path):
    run_script(tmp_path, f"METHOD = 'fork'{POOLED}", "search")


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("module", ["helper", "package.helper"])
def test_so_may_a_module_that_a_script_imports(tmp_path, module, method):
    (tmp_path / "package").mkdir()
    (tmp_path / "package/__init__.py").touch()
    (tmp_path / f"{module.replace('.', '/')}.py").write_text(f"METHOD = None{POOLED}")
    run_script(tmp_path, f"import {module} as helper\nhelper.METHOD = {method!r}", "helper.search")


def test_a_module_that_is_imported_again_in_a_run_is_the_same_one(tmp_path):
    (tmp_path / "helper.py").write_text("n = 1\nunsent = 0.0\ndef count(): return n")
    text = (
        "import helper\n"
        "from helper import count\n"
        "helper.n = 2\n"
        "def search(task):\n"
        "    import helper\n"
        "    assert helper.count is count\n"
        "    task([[helper.unsent] * 2] * helper.n)\n"
    )
    run_script(tmp_path, text, "search")


def test_a_module_and_its_functions_share_their_globals(tmp_path):
    (tmp_path / "tuning.py").write_text("share = 0\ndef point(task): return share * task.upper")
    (tmp_path / "mine.py").write_text(
        "import tuning\n"
        "def search(task):\n"
        "    tuning.share = task.rng.random()\n"
        "    task(tuning.point(task))\n"
    )
    study = {"optimizers": f"{tmp_path}/mine.py:search", "problems": F9, "runs": 2, "budget": 9}
    assert_same(evoref.run(**study, timeout=300, jobs=1), evoref.run(**study, jobs=1))


def test_a_traceback_shows_the_users_file_and_line(tmp_path):
    (tmp_path / "mine.py").write_text("def search(task):\n    task.rng.unifrom()\n")
    results = evoref.run(f"{tmp_path}/mine.py:search", F9, runs=1, budget=9, timeout=300)
    assert 'mine.py", line 2, in search\n    task.rng.unifrom()' in results.runs["message"][0]
