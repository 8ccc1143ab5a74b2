"""`autograder formgrader`."""

from ..bridge.formgrader import serve
from .terminal import course_in


def run(port: int, browser: bool) -> None:
    with course_in() as course:
        root = course.root
    serve(root, port, browser)  # with the course unlocked, so that grading can go on
