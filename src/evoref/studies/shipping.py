"""The path by which `auditing` imports `workers.shipping`."""

from evoref.studies.workers.shipping import pack

__all__ = ["pack"]
