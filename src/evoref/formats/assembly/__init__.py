"""From what the readers found to one set of results. `results.assemble` lists the steps."""
