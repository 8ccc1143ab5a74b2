"""A student's feedback page."""

from .. import files
from ..course.folder import Course
from ..pages import render
from ..records import Mark


def feedback_page(title: str, mark: Mark) -> str:
    explained = {
        name: answer
        for name, answer in mark.exercises.items()
        if answer.comment
        or (answer.state == "written" and not answer.is_blank)
        or answer.messages not in ([], ["Not attempted."])
    }
    return render("feedback.html", title=title, mark=mark, explained=explained)


def write_feedback(course: Course, assignment: str, title: str, mark: Mark) -> None:
    page = course.feedback_page(mark.student, assignment)
    files.write(page, feedback_page(title, mark))
    # `nbgrader release_feedback` looks for these beside the page.
    for name in ("timestamp.txt", "submission_secret.txt"):
        source = course.folder("submitted", mark.student, assignment) / name
        if source.is_file() and not source.is_symlink():
            files.write(page.with_name(name), source.read_bytes())
