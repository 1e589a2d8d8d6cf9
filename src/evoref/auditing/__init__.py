"""What an optimiser really does, judged only from the points that it evaluates.

Start at `audit.py`. It takes an optimiser through three stages, and fills in a `result.Audit`:

1. `conduct.py` and `bias.py`: faults that need no claim, such as points outside the box.
2. `fingerprinting.py`: the value of each parameter of the claimed algorithm. The probes of each
   algorithm are in `fingerprints/`, which also says how to add one.
3. `equivalence.py`: ordinary runs beside the claimed reference's.

They get points from the optimiser with `probing/`, and draw conclusions with `inference/`.

`ablation.py` stands apart: it switches options of a reference to measure what each one does.
"""
