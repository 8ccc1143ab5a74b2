"""Putting a paper's numbers in place of a lesson's `{{ names }}`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..checks.manifest import Manifest

PLACEHOLDER = re.compile(r"\{\{ *(\w+)((?:\[\d+\])*) *\}\}")


def fill(source: str, numbers: Mapping[str, Any], is_code: bool) -> str:
    """Put a paper's numbers into a cell: as Python in code, and as text in prose."""

    def value(found: re.Match[str]) -> str:
        try:
            number = _look_up(found, numbers)
        except (LookupError, TypeError):
            return found[0]
        if is_code:
            return repr(number)
        return ", ".join(map(str, number)) if isinstance(number, list) else str(number)

    return PLACEHOLDER.sub(value, source)


def unfilled(source: str, numbers: Mapping[str, Any]) -> list[str]:
    """Placeholders that have no number. With no spaces, `{{x}}` may be LaTeX or an f-string."""
    left = PLACEHOLDER.finditer(fill(source, numbers, is_code=False))
    return [found[0] for found in left if " " in found[0]]


def _look_up(found: re.Match[str], numbers: Mapping[str, Any]) -> Any:
    value = numbers[found[1]]
    for index in re.findall(r"\d+", found[2]):
        value = value[int(index)]
    return value


def fill_notebook(notebook: dict[str, Any], numbers: Mapping[str, Any]) -> dict[str, Any]:
    cells = [
        cell | {"source": fill("".join(cell["source"]), numbers, cell["cell_type"] == "code")}
        for cell in notebook["cells"]
    ]
    return notebook | {"cells": cells}


def fill_manifest(manifest: Manifest, numbers: Mapping[str, Any]) -> Manifest:
    return replace(
        manifest,
        provided=[fill(source, numbers, True) for source in manifest.provided],
        prose=[fill(source, numbers, False) for source in manifest.prose],
        exercises={
            name: replace(each, stub=fill(each.stub, numbers, not each.is_written))
            for name, each in manifest.exercises.items()
        },
    )
