"""Plan, run and resume studies."""
