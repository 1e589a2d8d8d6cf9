"""A module for each algorithm. Its `examine(case)` probes the parameters and checks the fit."""
