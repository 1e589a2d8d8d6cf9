"""The schema of results, and the folder that stores them."""
