"""The zip that is uploaded to Gradescope."""

from ..course import Course


def autograder_zip(course: Course, assignment: str) -> tuple[bytes, list[str]]:
    raise NotImplementedError
