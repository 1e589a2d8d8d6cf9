"""Tables to tables: ratings, measures, tests and data checks."""
