"""From tapes to conclusions, in ways that serve every algorithm.

Conclusions go into a `Case` (`case.py`). Four mechanisms lead to them: `twins.py`, `lineage.py`,
`replay.py` and `fit.py`. Three questions arise for several algorithms alike: how a run starts
(`opening.py`), whether values are stored (`reevaluation.py`), and what happens at the bounds
(`repairs.py`).
"""
