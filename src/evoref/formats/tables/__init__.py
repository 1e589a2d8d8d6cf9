"""Tables as people lay them out, whether they come as text, a workbook or a data frame.

Start at `rows.read`. `grid` finds the header, `headings` gives columns their roles, `layout` finds
the results, and `columns` reads the cells. The other modules each handle one kind of table.
"""
