"""What an audit returns."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

import numpy as np

from evoref.names import Value

Verdict = Literal["conforms", "deviates", "inconclusive"]


@dataclass(frozen=True)
class Finding:
    """A departure. `check` is a stable name: a parameter's, or one listed in the manual."""

    check: str
    expected: Value
    observed: Value
    evidence: str

    def __str__(self) -> str:
        return f"{self.check}: expected {self.expected}, observed {self.observed}. {self.evidence}"


@dataclass(frozen=True)
class Estimate:
    """A parameter as the probes saw it. A number has the interval that they could not rule out."""

    value: Value
    evidence: str
    low: float | None = None
    high: float | None = None

    def allows(self, value: Value) -> bool:
        if self.low is None or self.high is None or value == self.value:
            return value == self.value
        if isinstance(value, str) != isinstance(self.value, str):
            return False
        number = value.removesuffix("R") if isinstance(value, str) else value  # a share of the box
        try:
            return self.low <= float(number) <= self.high  # type: ignore[arg-type]
        except (TypeError, ValueError):
            return False


@dataclass(frozen=True)
class Observation:
    """One check of conduct. `size` measures a fault, so that it can be held against the claim's."""

    check: str
    fault: bool
    expected: str
    observed: str
    evidence: str
    size: float = 1.0

    @property
    def finding(self) -> Finding:
        return Finding(self.check, self.expected, self.observed, self.evidence)


@dataclass(frozen=True)
class Comparison:
    """Results against the claim's on one problem. `wins` is the chance of the lower error."""

    problem: str
    evaluations: int
    wins: float
    low: float
    high: float
    outcome: Literal["equivalent", "different", "undecided"]
    errors: list[float]
    reference_errors: list[float]


@dataclass(frozen=True)
class Histogram:
    """Where the evaluated values fell among the model's own. It is flat if the model is right."""

    title: str
    counts: list[int]


@dataclass
class Audit:
    """`findings` is empty unless the verdict is `deviates`."""

    optimizer: str
    claims: str | None
    seed: int
    verdict: Verdict = "inconclusive"
    findings: list[Finding] = field(default_factory=list)
    claimed: dict[str, Value] = field(default_factory=dict)
    estimates: dict[str, Estimate] = field(default_factory=dict)
    untested: dict[str, str] = field(default_factory=dict)  # name -> why
    behaves_as: str | None = None  # the claim that the probes support
    nearest_presets: list[str] = field(default_factory=list)  # several if equally near
    preset_differences: list[str] = field(default_factory=list)  # from the first of them
    conduct: list[Observation] = field(default_factory=list)
    equivalence: list[Comparison] = field(default_factory=list)
    fits: list[Histogram] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    footprint: list[list[float]] = field(default_factory=list)  # two coordinates, 0..1 in the box
    runs: int = 0
    evaluations: int = 0

    @property
    def observed(self) -> dict[str, Value]:
        """The parameters that were seen, spelt as the references spell them."""
        return {name: estimate.value for name, estimate in self.estimates.items()}

    def to_dict(self) -> dict[str, Any]:
        """Everything, as plain data that `json.dumps` accepts."""
        return _finite({**asdict(self), "observed": self.observed})

    def __repr__(self) -> str:
        checks = ", ".join(finding.check for finding in self.findings)
        return f"<Audit of {self.optimizer}: {self.verdict}{f' ({checks})' if checks else ''}>"


def _finite(data: Any) -> Any:
    """JSON has no infinity, so it is spelt as a name spells it."""
    if isinstance(data, dict):
        return {key: _finite(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [_finite(value) for value in data]
    data = data.item() if isinstance(data, np.generic) else data
    return str(data) if isinstance(data, float) and data - data != 0 else data
