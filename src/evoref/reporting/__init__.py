"""Figures, LaTeX and the HTML pages.

Start with `report`, which goes through these in turn:

    report_data     computes every number, with `evoref.analysis`
    sections        chooses each group's figures and tables (`pieces`), and writes their captions
    plot_*          draw the figures, on the axes of `canvas` and in the look of `style`
    tables          arranges the tables that are not printed just as they are computed
    methods         writes the methods text, and `supplement` the LaTeX document around it all
    templates/      make the page
    files           puts it all on disk, sparing the user's own files

`figures` is the public way to a single figure. `formatting` and `latex` set a table's cells, for
the command line too. `audit_text`, `audit_page` and `ablation` show what `evoref.auditing` finds.
"""
