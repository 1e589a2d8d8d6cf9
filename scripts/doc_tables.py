"""Rewrite the manual's generated tables from the algorithms' own definitions.

    python scripts/doc_tables.py

A table stands between `<!-- parameters of de -->` or `<!-- presets of de -->` and `<!-- end -->`.
"""

import re
from pathlib import Path

from evoref import algorithms, names
from evoref.algorithms.parameters import Option
from evoref.algorithms.presets import presets

DOCS = Path(__file__).parents[1] / "docs"
BLOCK = re.compile(r"(<!-- (parameters|presets) of (\w+) -->\n).*?(<!-- end -->)", re.S)
SHARED = ("constraints", "penalty", "generations")  # described once, above the tables


def parameters(name):
    yield "| Parameter | Default | Meaning |\n|---|---|---|"
    for key, parameter in algorithms.algorithm(name).parameters.items():
        if key in SHARED:
            continue
        if isinstance(parameter, Option):
            meaning = "<br>".join(f"`{c.word}`: {c.meaning}" for c in parameter.choices)
        else:
            meaning = f"{parameter.meaning}: {parameter.allowed()}"
        meaning = meaning.replace("|", "&#124;")
        yield f"| `{key}` | `{names.spell_value(parameter.default)}` | {meaning} |"


def preset_rows(name):
    yield "| Preset | Version | Differs from the reference in |\n|---|---|---|"
    defaults = algorithms.algorithm(name).defaults
    for preset in presets().values():
        if preset.algorithm == name:
            values = algorithms.optimizer(preset.name).values
            changes = [
                f"`{k}={names.spell_value(v)}`" for k, v in values.items() if v != defaults[k]
            ]
            yield f"| `{preset.name}` | {preset.version} | {', '.join(changes) or 'nothing'} |"


def regenerated(text):
    def table(match):
        rows = {"parameters": parameters, "presets": preset_rows}[match[2]](match[3])
        return "\n".join([match[1], *rows, "", match[4]])

    return BLOCK.sub(table, text)


if __name__ == "__main__":
    for page in DOCS.glob("*.md"):
        page.write_text(regenerated(page.read_text("utf-8")), "utf-8")
