"""What a manifest must hold. It may come from anybody, so it is checked before it is used."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

_Count = Annotated[int, Field(ge=0, lt=2**63)]


class _Strict(BaseModel, strict=True):
    pass


class _Study(_Strict):
    runs: _Count
    seed: _Count
    budget: _Count | None
    budget_per_dim: _Count | None


class _Optimizer(_Strict):
    name: str
    kind: str
    version: str
    algorithm: str
    parameters: dict[str, Any]
    code: str


class _Problem(_Strict):
    problem: str
    dim: _Count
    maximize: bool
    f_star: float | None
    budget: _Count
    n_constraints: _Count
    draw: float
    typical: float | None
    f_star_status: str | None


class _Fingerprints(_Strict):
    optimizers: dict[str, dict[str, str]]
    problems: dict[str, dict[str, str]]


class _Part(_Strict):
    file: Annotated[str, Field(pattern=r"^[0-9a-f]{24}\.parquet$")]
    weight: _Count  # its bytes in memory


class Shape(_Strict):
    study: _Study
    optimizers: dict[str, _Optimizer]
    groups: dict[str, str]
    skipped: dict[str, str]
    problems: list[_Problem]
    fingerprints: _Fingerprints
    versions: dict[str, str]
    parts: list[_Part]
