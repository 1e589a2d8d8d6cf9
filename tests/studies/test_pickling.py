"""The user's code behaves in a worker as it does in the calling process."""

import subprocess
import sys

import evoref
from tests.studies.helpers import assert_same

F9 = "ravber2025/f9"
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


def test_a_script_may_too(tmp_path):
    (tmp_path / "script.py").write_text(
        f"METHOD = 'fork'{POOLED}\nimport evoref\n"
        f"runs = evoref.run(search, {F9!r}, runs=1, budget=9, jobs=2).runs\n"
        "assert runs['evaluations'].item() == 2, runs['message'].item()"
    )
    subprocess.run([sys.executable, "script.py"], cwd=tmp_path, check=True, timeout=600)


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
