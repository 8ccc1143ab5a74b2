"""`autograder report`."""

from ..output.report.page import write_report
from .grade import grade_first
from .terminal import course_in, short


def run(assignment: str) -> None:
    with course_in() as course:
        batch = grade_first(course, assignment)
        page = write_report(course, batch.release, batch.marks, batch.warnings)
    print(f"Wrote {short(page)}.")
