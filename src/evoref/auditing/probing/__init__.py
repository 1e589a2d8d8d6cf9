"""Get points out of an optimiser.

A `Probe` is one run with a box, a seed and a list of answers, and its `Tape` holds the points that
were asked for (`tape.py`). A `Bench` plays probes on one optimiser (`bench.py`), usually in a
worker process (`isolation.py`). `scripts.py` has the usual boxes and answers.
"""
