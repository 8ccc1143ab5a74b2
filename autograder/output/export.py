"""A class's marks, in the form that is asked for."""

from collections import defaultdict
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
    provisional: bool,
) -> tuple[bytes, list[str]]:
    """What goes to an LMS, and so to students, has only final marks unless `provisional`."""
    doubted = defaultdict(list)
    for mark in marks:
        for reason in mark.attention:
            doubted[reason].append(mark.student)
    warnings = [f"{', '.join(students)}: {reason}" for reason, students in doubted.items()]
    if waiting := count_unmarked(marks):
        warnings.append(f"Some answers are unmarked ({waiting} in all).")
    unsettled = {each.student for each in marks if each.status == "graded" and not each.is_final}
    is_for_students, left_out = kind != "csv", set()
    if unsettled and is_for_students and not provisional:
        left_out = unsettled
        warnings.append(
            f"Left out, since their marks are not final: {', '.join(sorted(unsettled))}. "
            "Settle them with `autograder mark`, or add --provisional."
        )
    elif unsettled:
        warnings.append(
            f"This includes marks that are not final ({len(unsettled)} in all). "
            + "The LMS will not show that they are provisional, so tell the students. "
            * bool(template)
            + "Settle them with: autograder mark"
        )
    if template:
        content, more = fill_template(
            lms_named(kind),
            template,
            manifest.name,
            marks,
            course.everyone(),
            column,
            encoding,
            left_out,
        )
    elif kind == "feedback":
        submitted = [mark for mark in marks if mark.status != "missing"]
        owners = {owner for mark in submitted for owner in (mark.student, mark.group) if owner}
        pages = {owner: feedback_page(course, owner, manifest.name) for owner in owners}
        content, more = feedback_zip(submitted, pages, left_out)
    else:
        content, more = own_csv(marks, list(manifest.exercises)), []
    return content, warnings + more
