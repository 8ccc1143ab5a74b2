"""`autograder formgrader`."""

from functools import partial

from ..bridge.formgrader import serve
from ..course.folder import find_course
from ..course.marks import log_edit


def run(port: int, browser: bool) -> None:
    with find_course() as course:
        saved = partial(log_edit, course)
    serve(course.root, course.gradebook, port, browser, saved)  # unlocked, so grading can go on
