"""Tables to tables: ratings, measures, tests and data checks.

Start with `ordering`: every statistic works on the table that its `ordered` makes.

    evoref.rate       rating
    evoref.measures   measures
    evoref.compare    comparison, over a `tournament` for each group; `significance` has the
                      tests, and `verdict` puts the outcome in words
    evoref.check      checks, with `copies` and `rounding`
    for the report    `curves` over evaluations, and the competitions' tables in `protocols`
"""
