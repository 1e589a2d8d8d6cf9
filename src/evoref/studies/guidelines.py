"""The guidelines for a good suite in section 2.1 of Kusakci and Can, as tests on a profile.

The survey gives no thresholds, so those here are evoref's, and each guideline states its own.
"""

import polars as pl

_CONSTRAINTS = pl.col("inequalities") + pl.col("equalities")
_GUIDELINES = {
    "unimodal": pl.col("modality") == "unimodal",
    "multimodal": pl.col("modality") == "multimodal",
    "noisy": pl.col("noisy"),
    "scalable": pl.col("scalable"),
    "non-separable objective": ~pl.col("separable"),
    "many equalities (3 or more, one nonlinear)": (pl.col("equalities") >= 3) & (pl.col("ne") > 0),
    "sparse feasible set (under 0.1%)": pl.col("rho") < 0.001,
    "optimum on a constraint": pl.col("active") > 0,
    "optimum inside the constraints": (_CONSTRAINTS > 0) & (pl.col("active") == 0),
    "simple (1 or 2 constraints, up to 4 variables)": _CONSTRAINTS.is_between(1, 2)
    & (pl.col("n") <= 4),
}


def coverage(problems: pl.DataFrame) -> pl.DataFrame:
    """A guideline is `covered` by one problem or more, and `unknown` if one may yet meet it."""
    rows = []
    for guideline, test in _GUIDELINES.items():
        meeting = problems.filter(test)["problem"].to_list()
        undecided = problems.select(test.is_null().sum()).item()
        status = "covered" if meeting else "unknown" if undecided else "lacking"
        rows.append((guideline, status, len(meeting), undecided, ", ".join(meeting)))
    columns = ["guideline", "status", "count", "undecided", "problems"]
    return pl.DataFrame(rows, columns, orient="row")
