"""Tables as people lay them out, whether they come as text, a workbook or a data frame."""
