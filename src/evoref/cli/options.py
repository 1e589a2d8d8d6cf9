"""Options that several analysis commands share."""

from typing import Annotated

import typer

Alpha = Annotated[float, typer.Option(help="The significance level.")]
Control = Annotated[
    str | None,
    typer.Option(
        metavar="OPTIMIZER",
        help="Whom the others are tested against on each problem. "
        "By default your own optimiser, or else the best ranked.",
    ),
]
Family = Annotated[
    str,
    typer.Option(
        metavar="all|problem",
        help="Correct the tests on single problems all together, or within each problem.",
    ),
]
Infeasible = Annotated[
    str,
    typer.Option(
        metavar="violation|draw",
        help="Of two infeasible results the lower violation wins, or they draw as in EARS.",
    ),
]
MinRd = Annotated[float, typer.Option(help="The floor under each rating deviation.")]
Tolerance = Annotated[
    float, typer.Option(help="A feasible run succeeds if its error is at most this.")
]
Relative = Annotated[
    bool, typer.Option("--relative", help="The tolerance is a share of the optimum's size.")
]
Target = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[PROBLEM=]NUMBER",
        help="The value that success is measured against, in place of the optimum. Repeatable.",
    ),
]
