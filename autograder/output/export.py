"""A class's marks, in the form that is asked for."""

from pathlib import Path

from ..checks.manifest import Manifest
from ..course.folder import Course
from ..course.groups import count_unmarked
from ..lms.registry import lms_named
from ..lms.upload import fill_template
from ..records import Mark
from .feedback import feedback_page
from .feedback_zip import feedback_zip
from .spreadsheet import own_csv


def export_marks(
    course: Course,
    manifest: Manifest,
    marks: list[Mark],
    kind: str,
    template: Path | None,
    column: str | None,
    encoding: str | None,
) -> tuple[bytes, list[str]]:
    warnings = [f"{mark.student}: {reason}" for mark in marks for reason in mark.attention]
    if waiting := count_unmarked(marks):
        warnings.append(
            f"Some answers are unmarked ({waiting} in all), so these marks are not final. "
            "Mark them with: autograder mark"
        )
    if template:
        content, more = fill_template(
            lms_named(kind), template, manifest.name, marks, course.roster(), column, encoding
        )
    elif kind == "feedback":
        submitted = [mark for mark in marks if mark.status != "missing"]
        owners = {owner for mark in submitted for owner in (mark.student, mark.group) if owner}
        pages = {owner: feedback_page(course, owner, manifest.name) for owner in owners}
        content, more = feedback_zip(submitted, pages)
    else:
        content, more = own_csv(marks, list(manifest.exercises)), []
    return content, warnings + more
