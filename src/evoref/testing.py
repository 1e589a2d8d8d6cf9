"""Put the audit into an optimiser's own test suite."""

from collections.abc import Collection
from typing import Any

from evoref.auditing.audit import audit
from evoref.auditing.result import Audit
from evoref.reporting.audit_text import as_text
from evoref.studies.optimizers import Spec


def assert_conforms(
    optimizer: Spec, claims: str | None = None, *, allow: Collection[str] = (), **options: Any
) -> Audit:
    """Raise `AssertionError`, with the audit's report, unless the optimiser conforms.

    `allow` names checks whose findings are known and meant. An inconclusive audit fails, since it
    shows nothing. The other options are those of `evoref.audit`.
    """
    __tracebackhide__ = True  # pytest shows the caller's line
    result = audit(optimizer, claims, **{"progress": False, **options})
    allowed = {allow} if isinstance(allow, str) else set(allow)
    if result.verdict == "inconclusive" or any(f.check not in allowed for f in result.findings):
        raise AssertionError(as_text(result))
    return result
