"""Makes a release of an nbgrader assignment, with an exercise for each graded cell."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from ...bridge.settings import read_config, read_settings
from ...checks.manifest import ExerciseSpec, Manifest, Tolerance
from ...course.folder import Course, store
from ...errors import UserError
from ...release.fingerprints import of_source
from ...release.record import Release, release_path
from .master import Master, MasterCell, exercise_name
from .source import read_source, source_files

_MARK_SCHEME = re.compile(r"(?s)[^\n]*BEGIN MARK SCHEME[^\n]*\n(.*?)[^\n]*END MARK SCHEME[^\n]*")
_SECTIONS_NOT_AFFECTING_MARKS = (
    "AssignLatePenalties",
    "LateSubmissionPlugin",
    "CourseDirectory",
    "Exchange",
)
"""No automatic mark depends on these sections of nbgrader's settings."""


def fingerprint(course: Course, assignment: str) -> str:
    """Return a digest of the source files, and of the settings that marks may depend on."""
    config, content = _source(course, assignment)
    settings = {
        name: each for name, each in config.items() if name not in _SECTIONS_NOT_AFFECTING_MARKS
    }
    # The repr of an object may have its memory address, which differs between runs.
    return of_source(content, re.sub(" at 0x[0-9a-fA-F]+", "", repr(settings)))


def publish(course: Course, assignment: str) -> tuple[Release, list[str]]:
    """Store a release of the assignment, and return it with any warnings."""
    config, content = _source(course, assignment)
    source, warnings = read_source(config, course.layout, assignment, content)
    exercises, written = {}, {}
    for notebook, master in source.notebooks.items():
        for cell, question in _graded_cells(master):
            name = exercise_name(notebook, cell.name)
            kind: Any = "function" if cell.role == "test" else "written"
            text = _MARK_SCHEME.sub("", question).strip()
            exercises[name] = ExerciseSpec(
                name, kind, cell.points, Tolerance(), 0, "", text, [], []
            )
            if kind == "written":
                written[name] = (
                    _model_answer(cell),
                    "\n".join(_MARK_SCHEME.findall(question + cell.model)),
                )
    if not exercises:
        raise UserError(f"No notebook of {assignment} has a cell that nbgrader grades.")
    limits = read_config(config).limits.model_dump()
    release = Release(
        fingerprint=fingerprint(course, assignment),
        manifest=Manifest(assignment, assignment, exercises, [], [], [], limits, personal=False),
        notebook={"cells": []},
        functions=[],
        specimen={},
        written=written,
        details=source.model_dump(),
    )
    store(release, release_path(course, assignment))
    return release, warnings


def _source(course: Course, assignment: str) -> tuple[Any, dict[str, bytes]]:
    config = read_settings(course.root)
    return config, source_files(config, course.layout.folder("source", ".", assignment))


def _graded_cells(master: Master) -> Iterator[tuple[MasterCell, str]]:
    """Yield each graded cell with its question.

    A task is its own question. For any other cell, the question is the nearest run of prose cells
    above it, of which the last three are kept.
    """
    for number, cell in enumerate(master.cells):
        if cell.role == "task":
            yield cell, cell.text
        elif cell.role in ("test", "written"):
            before = master.cells[:number][::-1]
            while before and not _is_prose(before[0]):
                before.pop(0)
            yield cell, "\n\n".join(c.text for c in [*takewhile(_is_prose, before)][2::-1])


def _is_prose(cell: MasterCell) -> bool:
    return not cell.is_code and cell.role in ("plain", "locked")


def _model_answer(cell: MasterCell) -> str:
    """Return a written question's model answer as Markdown, without nbgrader's markers."""
    if cell.role == "task":
        return ""
    model = re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", _MARK_SCHEME.sub("", cell.model))
    return f"```python\n{model}\n```" if cell.is_code else model
