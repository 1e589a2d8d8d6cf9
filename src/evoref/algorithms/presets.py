"""Presets: a reference with the options of one framework's implementation. See presets.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from evoref import names
from evoref.names import Value


@dataclass(frozen=True)
class Preset:
    name: str
    algorithm: str
    framework: str
    version: str
    options: dict[str, Value]
    remarks: tuple[str, ...]
    not_imitated: tuple[str, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        return (
            "This is evoref's own code with that implementation's options, not the framework.",
            *self.remarks,
            *(f"Not imitated: {what}" for what in self.not_imitated),
        )


@cache
def presets() -> dict[str, Preset]:
    data = tomllib.loads(files(__package__).joinpath("presets.toml").read_text("utf-8"))
    frameworks, found = data.pop("frameworks"), {}
    for algorithm, rows in data.items():
        for key, row in rows.items():
            name, about = f"{algorithm}-like-{key}", frameworks[key] | row
            found[name] = Preset(
                name=name,
                algorithm=algorithm,
                framework=about["title"],
                version=about["version"],
                options=names.parse(f"{algorithm}({row.get('options', '')})").parameters,
                remarks=tuple(row.get("remarks", ())),
                not_imitated=(*row.get("not_imitated", ()), *about.get("never_imitated", ())),
            )
    return found
