"""Whose paper a notebook is: saying so in it, and telling from its questions when it comes back."""

from collections.abc import Iterator
from typing import Any

from .. import notebooks
from ..checks.analysis.steps import Cell
from ..checks.notebook.setup import LESSON_CELL, OWNER
from ..course.folder import Course
from ..errors import printable
from ..lms.shared.students import Student
from .placeholders import PLACEHOLDER, fill
from .record import Release, load_numbers

SPECIMEN = "/specimen"
"""Whose numbers the source of a personal assignment has. No student can have this id."""
UNKNOWN = "/unknown"
_CONCERNS = {
    SPECIMEN: "This is the specimen, and not the student's own paper.",
    UNKNOWN: "The questions in this notebook have other numbers than the student's own paper.",
}


def with_owner(notebook: dict[str, Any], student: Student, is_key: bool) -> dict[str, Any]:
    """In a code span, where neither Markdown nor MathJax acts on a name."""
    who = f"{student.name} ({student.id})" if student.name else student.id
    text = OWNER + "`{}`".format(printable(who).replace("`", "'"))
    text += ". **Key: not for students.**" if is_key else ". If that is not you, ask for your own."
    cell = notebooks.cell(f"{LESSON_CELL}owner", False, text)
    return notebook | {"cells": [cell, *notebook["cells"]]}


def other_paper(course: Course, release: Release, student: str, cells: list[Cell]) -> str:
    """Whose questions these are, if most are not the student's own. Marking never goes by this."""
    text = " ".join(" ".join(cell.source for cell in cells).split())
    manifest = release.manifest
    templates = [(each, False) for each in manifest.prose] + [
        (each, True) for each in manifest.provided
    ]
    present = [
        (t, is_code)
        for t, is_code in templates
        if PLACEHOLDER.search(t) and _has_the_words(text, t)
    ]

    def fits(numbers: dict[str, Any]) -> bool:
        found = sum(" ".join(fill(t, numbers, is_code).split()) in text for t, is_code in present)
        return 2 * found > len(present)

    def others() -> Iterator[tuple[str, dict[str, Any]]]:
        yield SPECIMEN, release.specimen
        yield from ((s.id, load_numbers(course, manifest.name, s.id)) for s in course.everyone())

    if not present or fits(load_numbers(course, manifest.name, student)):
        return ""
    return next((owner for owner, numbers in others() if fits(numbers)), UNKNOWN)


def concern(paper: str) -> str:
    """It names no other student, since it also reaches the JSON of this one."""
    other = "This is another student's paper. The report says whose."
    return f"{_CONCERNS.get(paper, other)} It was marked against their own numbers."


def _has_the_words(text: str, template: str) -> bool:
    """Whether the question is there, with any numbers."""
    at = 0
    for piece in PLACEHOLDER.sub("\0", template).split("\0"):
        words = " ".join(piece.split())
        if (at := text.find(words, at)) < 0:
            return False
        at += len(words)
    return True
