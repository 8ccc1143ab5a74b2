"""Makes a release of an nbgrader assignment, with an exercise for each graded cell."""

import re
import textwrap
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from ...bridge.app import application, read_rules
from ...bridge.settings import read_config
from ...checks.manifest import ExerciseSpec, Manifest, Tolerance
from ...course.folder import Course, store
from ...errors import UserError
from ...files import checksum_of
from ...release.fingerprints import of_source
from ...release.record import Release, release_path
from .contents import contents_of, warning_of_strays
from .master import Master, MasterCell, exercise_name
from .source import read_source

_MARK_SCHEME = re.compile(r"(?s)[^\n]*BEGIN MARK SCHEME[^\n]*\n(.*?)[^\n]*END MARK SCHEME[^\n]*")
_MAX_TITLE = 70
_SECTIONS_NOT_AFFECTING_MARKS = (
    "AssignLatePenalties",
    "LateSubmissionPlugin",
    "Config",
    "CourseDirectory",
    "Exchange",
)
"""No automatic mark depends on these sections of nbgrader's settings."""


def fingerprint(course: Course, assignment: str) -> str:
    """Return a digest of the source files, and of the settings that marks may depend on."""
    rules, config = read_rules(course.root), application(course.root).config
    contents = contents_of(course, assignment, rules.ignored_files)
    code = [f"{name}.ipynb" for name in contents.notebooks]
    code += [name for name in contents.others if name.endswith(".py")]
    content = {name: checksum_of(contents.folder / name).encode() for name in contents.others}
    content |= {name: (contents.folder / name).read_bytes() for name in code}
    settings = {
        name: each
        for name, each in config.items()
        if each and name not in _SECTIONS_NOT_AFFECTING_MARKS
    }
    # The repr of an object may have its memory address, which differs between runs.
    said = re.sub(" at 0x[0-9a-fA-F]+", "", repr([settings, rules.ignored_files, contents.gone]))
    return of_source(content, said)


def publish(course: Course, assignment: str) -> tuple[Release, list[str]]:
    """Store a release of the assignment, and return it with any warnings."""
    limits = read_config(application(course.root).config)[0].limits
    contents = contents_of(course, assignment, read_rules(course.root).ignored_files)
    source, warnings = read_source(course, assignment, contents, limits.submission_seconds)
    warnings += warning_of_strays(contents, assignment)
    exercises, written = {}, {}
    for notebook, master in source.notebooks.items():
        graded = list(_graded_cells(master))
        titles = _numbered([_title(question) for _, question in graded])
        for (cell, question), title in zip(graded, titles):
            name = exercise_name(notebook, cell.name)
            kind: Any = "function" if cell.role == "test" else "written"
            text = _MARK_SCHEME.sub("", question).strip()
            exercises[name] = ExerciseSpec(
                name, kind, cell.points, Tolerance(), 0, "", text, [], [], title=title
            )
            if kind == "written":
                written[name] = (
                    _model_answer(cell),
                    "\n".join(_MARK_SCHEME.findall(question + cell.model)),
                )
    if not exercises:
        raise UserError(f"No notebook of {assignment} has a cell that nbgrader grades.")
    release = Release(
        fingerprint=fingerprint(course, assignment),
        manifest=Manifest(
            assignment, assignment, exercises, [], [], [], limits.model_dump(), personal=False
        ),
        notebook={"cells": []},
        functions=[],
        specimen={},
        written=written,
        details=source.model_dump(),
    )
    store(release, release_path(course, assignment))
    return release, warnings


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


def _title(question: str) -> str:
    """Return a few words that name a cell's question: its heading, or else how it starts."""
    question = re.sub(
        r"(?s)```.*?```|!\[[^\]]*\]\([^)]*\)|</?\w[^>]*>", "", _MARK_SCHEME.sub("", question)
    )
    headings = re.findall(r"(?m)^#+ +(.*\w.*)", question)
    sentences = re.findall(r"(?m)^[\W_]*?([\w`$*].*?(?:[a-z)`$]{2}[.?!](?= )|$))", question)
    title = (headings[-1:] or sentences or [""])[0].replace("**", "").strip(" #.:")
    return textwrap.shorten(title, _MAX_TITLE, placeholder=" …")


def _numbered(titles: list[str]) -> list[str]:
    """Tell apart the cells that belong to one question."""
    return [
        f"{title} ({titles[: n + 1].count(title)} of {titles.count(title)})"
        if title and titles.count(title) > 1
        else title
        for n, title in enumerate(titles)
    ]


def _is_prose(cell: MasterCell) -> bool:
    return not cell.is_code and cell.role in ("plain", "locked")


def _model_answer(cell: MasterCell) -> str:
    """Return a written question's model answer as Markdown, without nbgrader's markers."""
    if cell.role == "task":
        return ""
    model = re.sub(r"(?m)^.*(BEGIN|END) SOLUTION.*\n?", "", _MARK_SCHEME.sub("", cell.model))
    return f"```python\n{model}\n```" if cell.is_code else model
