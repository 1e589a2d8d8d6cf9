"""The problem, the referee and the random stream.

Start with `play.py`, which makes one run, and `rules.py`, which judges each point. `jit.py`,
`pipeline.py` and `native.py` adapt Numba, and are not needed to write an algorithm or a problem.
"""
