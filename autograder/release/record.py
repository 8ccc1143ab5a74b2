"""What `release` leaves for grading, which can then start without reading the lesson."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .. import files
from ..checks.data.manifest import Manifest
from ..course.folder import Course, load
from ..errors import UserError
from ..kit.folder import PACKAGE, Kit
from ..ordinary.master import Ordinary
from ..records import Record
from .libraries import installed, named_in

PLACEHOLDER = re.compile(r"\{\{ *(\w+)((?:\[\d+\])*) *\}\}")


class Release(Record):
    fingerprint: str
    manifest: Manifest
    notebook: dict[str, Any]
    """The release, with a personal paper's `{{ placeholders }}` still in it."""
    functions: list[str]
    """The model answers that are functions."""
    specimen: dict[str, Any]
    """The numbers of a paper that is nobody's."""
    written: dict[str, tuple[str, str]]
    """Each written question's model answer and marking guide."""
    rubrics: dict[str, list[tuple[float, str]]] = {}
    ordinary: Ordinary | None = None
    """For an assignment that is nbgrader's own."""


class Paper(Record):
    """A student's own numbers."""

    numbers: dict[str, Any]
    text_sha256: str


def release_path(course: Course, assignment: str) -> Path:
    return course.store / "manifests" / f"{assignment}.json"


def load_release(course: Course, assignment: str) -> Release | None:
    try:
        return load(Release, release_path(course, assignment))
    except UserError:  # it is only a cache, so one from another version is made again
        return None


def inputs_secret(course: Course, assignment: str) -> str:
    """Seeds an assignment's hidden inputs, and tells nothing of other assignments or papers."""
    return files.digest(course.secret, "hidden inputs", assignment)


def paper_path(course: Course, assignment: str, student: str) -> Path:
    return course.store / "papers" / assignment / f"{student}.json"


def load_numbers(course: Course, assignment: str, student: str) -> dict[str, Any]:
    paper = load(Paper, paper_path(course, assignment, student))
    return paper.numbers if paper else {}


def fingerprint(kit: Kit, assignment: str) -> str:
    """Of everything in the kit and the engine that an automatic mark depends on."""
    config = kit.config
    settings = config.model_dump_json(
        include={"limits", "one_mistake_costs_once", "require_sandbox", "slides"}
    )
    exercises = config.assignments[assignment].model_dump_json(include={"exercises"})
    content = kit.files(assignment)
    code = [data.decode(errors="replace") for name, data in content.items() if name.endswith(".py")]
    parts = [part for item in content.items() for part in item]
    return files.digest(
        engine_fingerprint(), settings, exercises, installed(named_in(code)), *parts
    )


@cache
def engine_fingerprint() -> str:
    code = [
        path.read_bytes().replace(b"\r\n", b"\n")
        for path in sorted(PACKAGE.rglob("*.py"))
        if path.relative_to(PACKAGE).parts[0] != "starter_kit"
    ]
    return files.digest(*code, *map(version, ["numpy", "pandas", "matplotlib"]))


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
            name: replace(each, stub=fill(each.stub, numbers, each.kind != "written"))
            for name, each in manifest.exercises.items()
        },
    )


def as_json(notebook: dict[str, Any]) -> str:
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
