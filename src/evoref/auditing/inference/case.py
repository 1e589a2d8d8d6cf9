"""`Case`: what one round of probes has found out about an optimiser, against a claim."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from evoref.algorithms.configuration import Configuration
from evoref.algorithms.parameters import Option
from evoref.auditing.probing.bench import Bench
from evoref.auditing.result import Estimate, Finding, Histogram
from evoref.names import Value

Z = 4.0  # standard errors that make a departure; it must then recur on fresh seeds
P = 1e-4  # the same, for a p-value
LEAD = 7.0  # in log-likelihood, that rules a candidate out


class Case:
    """`case["f"]` is the working value: what was seen or, failing that, what is claimed.

    A probe reports a parameter with `see`, `measure`, `choose` or `narrow`, each of which makes a
    finding if it departs from the claim. Otherwise it ends in `skip`, `unnamed` or `misfit`.
    """

    def __init__(self, bench: Bench, claim: Configuration) -> None:
        self.bench, self.rng, self.claim = bench, bench.rng, claim
        self.values: dict[str, Any] = dict(claim.values)
        self.estimates: dict[str, Estimate] = {}
        self.findings: dict[str, Finding] = {}
        self.untested: dict[str, str] = {}
        self.fits: list[Histogram] = []
        self.notes: list[str] = []
        self.no_grip: str | None = None
        self.comparable = True  # the reference can do just what the optimiser does

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def copy(self) -> "Case":
        """To try another reading, without losing this one."""
        other = Case(self.bench, self.claim)
        vars(other).update(
            {k: v.copy() for k, v in vars(self).items() if isinstance(v, dict | list)}
        )
        return other

    def adopt(self, other: "Case") -> None:
        """Keep the reading that a copy has made."""
        vars(self).update(vars(other))

    def choices(self, name: str) -> list[str]:
        option = self.claim.algorithm.parameters[name]
        assert isinstance(option, Option)
        return [choice.word for choice in option.choices]

    def see(
        self, name: str, value: Value, evidence: str, span: tuple[float, float] | None = None
    ) -> None:
        """Record a value. A number's `span` holds every value that the probes allow."""
        claimed = self.claim.values[name]
        estimate = Estimate(value, evidence, *map(float, span or ()))
        agrees = estimate.allows(claimed)
        self.forget(name)
        self.values[name] = claimed if agrees else value
        self.estimates[name] = estimate
        if not agrees and name not in self.claim.algorithm.idle(self.claim.values):
            self.findings[name] = Finding(name, claimed, value, evidence)

    def measure(self, name: str, value: float, error: float, evidence: str) -> None:
        """Record a number with its standard error. It is shown with the digits that count."""
        span = (value - Z * error, value + Z * error)
        claimed, shown = self.claim.values[name], roundest(value, Z * error)
        if not (isinstance(claimed, float) and claimed == shown):
            shown = roundest(value, 2.5 * error)
        self.see(name, shown, evidence, span)
        if name in self.findings:
            self.values[name] = float(value)

    def choose(
        self, name: str, scores: Mapping[Any, float], evidence: str, lead: float = LEAD
    ) -> None:
        """Name the candidate with the highest log-likelihood, unless others score alike."""
        best = max(scores, key=scores.__getitem__)
        alike = [value for value, score in scores.items() if score >= scores[best] - lead]
        self.narrow(name, alike, evidence)
        if name in self.findings:
            self.values[name] = best

    def narrow(self, name: str, alike: Sequence[Value], evidence: str) -> None:
        """The probes rule out all but these values. Several leave the parameter untested."""
        if len(alike) == 1:
            return self.see(name, alike[0], evidence)
        claimed, either = self.claim.values[name], " or ".join(map(str, alike))
        self.skip(f"The probes fit {either} alike.", name)
        if claimed not in alike:
            self.values[name] = alike[0]
            self.findings[name] = Finding(name, claimed, either, evidence)

    def skip(self, why: str, *parameters: str) -> None:
        """Leave them untested."""
        for name in parameters:
            self.forget(name)
            self.untested[name] = why

    def forget(self, name: str) -> None:
        for table in (self.estimates, self.findings, self.untested):
            table.pop(name, None)
        self.values[name] = self.claim.values[name]

    def misfit(
        self, check: str, expected: Value, observed: str, evidence: str, voids: Iterable[str] = ()
    ) -> None:
        """A departure that no option names. A wrong model picks wrong options, so it voids them."""
        self.skip(f"The model does not fit: see {check}.", *voids)
        self.findings.setdefault(check, Finding(check, expected, observed, evidence))

    def unnamed(self, name: str, observed: str, evidence: str) -> None:
        """The parameter behaves like none of its values."""
        self.skip(f"None of its values fits: {observed}.", name)
        self.findings[name] = Finding(name, self.claim.values[name], observed, evidence)


def roundest(value: float, slack: float) -> float:
    """The number with the fewest digits that lies within `slack` of `value`."""
    if not math.isfinite(slack) or abs(value) <= slack:
        return 0.0
    start = -math.floor(math.log10(abs(value)))
    rounded = (round(float(value), digits) for digits in range(start, start + 15))
    return next((r for r in rounded if abs(r - value) <= slack), float(value))
