"""The cec2022 suite, which the ioh package evaluates."""

from evoref.problems.from_ioh import build

__all__ = ["build"]
