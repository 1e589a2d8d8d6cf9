"""The path by which `auditing` imports `workers.pool`."""

from evoref.studies.workers.pool import borrowed, finish

__all__ = ["borrowed", "finish"]
