"""A class's marks, in the form that is asked for."""

from pathlib import Path

from ..checks.data.manifest import Manifest
from ..course.folder import Course
from ..lms.sheets.upload import fill_template
from ..records import Mark
from .feedback_zip import feedback_zip
from .spreadsheet import own_csv


def export_marks(
    course: Course,
    manifest: Manifest,
    marks: list[Mark],
    kind: str,
    template: Path | None,
    column: str | None,
) -> tuple[bytes, list[str]]:
    warnings = [f"{mark.student}: {reason}" for mark in marks for reason in mark.attention]
    if waiting := sum(len(mark.unmarked) for mark in marks):
        warnings.append(
            f"Some answers are unmarked ({waiting} in all), so these marks are not final. "
            "Mark them with: autograder mark"
        )
    if template:
        content, more = fill_template(kind, template, manifest.name, marks, course.roster(), column)
    elif kind == "feedback":
        submitted = [mark for mark in marks if mark.status != "missing"]
        pages = {m.student: course.feedback_page(m.student, manifest.name) for m in submitted}
        content, more = feedback_zip(submitted, pages)
    else:
        content, more = own_csv(marks, list(manifest.exercises)), []
    return content, warnings + more
