"""The path by which `auditing` imports `usercode.fingerprint`."""

from evoref.studies.usercode.fingerprint import Fingerprint

__all__ = ["Fingerprint"]
