"""A student's feedback page."""

from pathlib import Path

from .. import files
from ..course.folder import Course
from ..formats.registry import format_of
from ..pages import render
from ..records import Mark, MarkedAnswer
from ..release.questions import question
from ..release.record import Release, load_numbers


def feedback_page(course: Course, student: str, assignment: str) -> Path:
    folder = course.folder(format_of(course, assignment).feedback_folder, student, assignment)
    return folder / f"{assignment}.html"


def write_feedback(course: Course, release: Release, mark: Mark) -> None:
    manifest, assignment = release.manifest, release.manifest.name
    numbers = load_numbers(course, assignment, mark.student) if manifest.personal else {}
    questions = {
        name: question(release, name, numbers)
        for name, answer in mark.exercises.items()
        if _needs_explaining(answer)
    }
    page = feedback_page(course, mark.student, assignment)
    values = {"title": manifest.title, "exercises": manifest.exercises, "questions": questions}
    files.write(page, render("feedback.html", mark=mark, deck=manifest.slides, **values))
    for name, content in course.stamps(mark.student, assignment).items():
        files.write(page.with_name(name), content)


def _needs_explaining(answer: MarkedAnswer) -> bool:
    by_a_person = answer.by_hand or answer.waits or answer.comment or answer.extra_credit
    return bool(by_a_person) or answer.messages not in ([], ["Not attempted."])
