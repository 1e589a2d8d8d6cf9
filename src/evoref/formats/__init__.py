"""Other tools' files, to and from results.

Start at `loading.py` and `exporting.py`. A module that defines `FORMAT` is a format: `contract.py`
says what it offers, and `parquet.py` is the smallest. Formats that are tables hand their cells to
`tables/`, and `assembly/` makes one `Results` of all that the readers found.
"""
