"""`autograder formgrader`."""

from functools import partial

from ..bridge.formgrader import serve
from ..course.marks import log_edit
from .terminal import course_in


def run(port: int, browser: bool) -> None:
    with course_in() as course:
        saved = partial(log_edit, course)
    serve(course.root, course.gradebook, port, browser, saved)  # unlocked, so grading can go on
