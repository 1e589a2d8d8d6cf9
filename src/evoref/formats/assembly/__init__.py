"""From what the readers found to one set of results."""
