"""The schema of results, and the folder that stores them.

Start at `tables.Results` and its columns in `schema.py`. `store.py` reads a results folder, and
`writing.py` writes one: a run arrives as a `record.Record`, and is kept in one of the `parts`.
"""
