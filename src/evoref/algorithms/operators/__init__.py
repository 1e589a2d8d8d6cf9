"""The operators that algorithms share."""
