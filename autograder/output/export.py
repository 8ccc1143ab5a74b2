"""A class's marks, in the form that is asked for."""

from collections import defaultdict

from .. import files
from ..checks.manifest import Manifest
from ..course.figures import Figures
from ..course.folder import Course
from ..lms.upload import Template, fill_template
from ..records import Mark
from .feedback import feedback_page
from .feedback_zip import feedback_zip
from .spreadsheet import own_csv


def export_marks(
    course: Course,
    manifest: Manifest,
    marks: list[Mark],
    kind: str,
    template: Template | None,
    provisional: bool,
) -> tuple[bytes, str, list[str]]:
    """Return the file, the heading of the template's column that was filled in, and warnings.

    What goes to an LMS, and so to students, has only final marks unless `provisional`.
    """
    figures, doubted = Figures(marks), defaultdict(list)
    for mark in figures.needs_a_person:
        for reason in mark.attention:
            doubted[reason].append(mark.student)
    warnings = [f"{', '.join(students)}: {reason}" for reason, students in doubted.items()]
    if figures.to_mark:
        warnings.append(f"Some answers are unmarked ({figures.to_mark} in all).")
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
    column = ""
    if template:
        wanted = course.kit.config.settings(manifest.name).lms_name
        names = [wanted] if wanted else [manifest.name, manifest.title]
        content, column, more = fill_template(template, names, marks, course.everyone(), left_out)
        more += _if_used_before(course, template, content)
    elif kind == "feedback":
        submitted = [mark for mark in marks if mark.status != "missing"]
        owners = {owner for mark in submitted for owner in (mark.student, mark.group) if owner}
        pages = {owner: feedback_page(course, owner, manifest.name) for owner in owners}
        content, more = feedback_zip(submitted, pages, left_out)
    else:
        content, more = own_csv(marks, list(manifest.exercises)), []
    return content, column, warnings + more


def _if_used_before(course: Course, template: Template, filled: bytes) -> list[str]:
    """Warn of a template that was filled in before, or that is itself a file that we wrote."""
    if not template.lms.advice_on_reuse:
        return []
    path, digest = course.store / "templates.txt", files.digest(template.path.read_bytes())
    known = set(path.read_text().split()) if path.exists() else set()
    files.write(path, "\n".join(sorted(known | {digest, files.digest(filled)})))
    warning = f"{template.path.name} has been used before. {template.lms.advice_on_reuse}"
    return [warning] if digest in known else []
