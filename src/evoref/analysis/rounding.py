"""Find results that were saved with too few digits for the draw limit."""

import polars as pl

from evoref.analysis.ordering import CELL, FEASIBLE

_SHORT = 4  # fewer significant digits may be chance, as in 2.5
_FULL = 14  # this many are no rounding


def too_few_digits(runs: pl.DataFrame) -> pl.DataFrame:
    """The cells in which rounding could decide the games of at least a tenth of the runs.

    That takes a last digit worth more than the draw limit, and the optimum or a rival's result
    within that digit. A short value such as 3 is taken to have as many digits as the optimiser
    usually writes. A problem whose values are all whole numbers is taken to be exact.
    """
    f, step = pl.col("f"), pl.col("step")
    text = f.abs().cast(pl.String).str.replace("e.*", "").str.replace(".", "", literal=True)
    values = (
        runs.select("group", *CELL, "tier", "f", "f_star", "draw")
        .filter(pl.col("tier") == FEASIBLE)
        .filter((f != f.round()).any().over("problem"))
        .with_columns(digits=text.str.strip_chars("0").str.len_bytes())
    )
    digits = values.group_by(CELL).agg(pl.col("digits").max(), size=pl.len())
    usual = pl.col("digits").median().over("optimizer").floor().cast(pl.UInt32)
    doubtful = (pl.col("digits") < _SHORT) | (usual >= _FULL)
    digits = digits.with_columns(digits=pl.max_horizontal("digits", pl.when(doubtful).then(usual)))
    step_of_f = 10.0 ** (f.abs().log10().floor() - pl.col("digits") + 1)

    # In order of value, the nearest rival lies just outside an optimiser's stretch of results.
    name, field = pl.col("optimizer"), ["group", "problem"]
    before = pl.when(name != name.shift(1)).then(f.shift(1)).forward_fill().over(field)
    after = pl.when(name != name.shift(-1)).then(f.shift(-1)).backward_fill().over(field)
    nearest = pl.min_horizontal(f - before, after - f, (f - pl.col("f_star")).abs())
    return (
        values.drop("digits")
        .join(digits, on=CELL)
        .sort(*field, "f")
        .with_columns(step=step_of_f, nearest=nearest)
        .filter(
            step > 1.5 * pl.col("draw"), pl.col("nearest") < 0.75 * step, pl.col("digits") < _FULL
        )
        .group_by(CELL)
        .agg(
            pl.col("size").first(),
            runs=pl.len(),
            detail=pl.format(
                "At most {} significant digits, as in {}, against a draw limit of {}.",
                pl.col("digits").first(),
                f.first(),
                pl.col("draw").first(),
            ),
        )
        .filter(pl.col("runs") * 10 >= pl.col("size"))
    )
