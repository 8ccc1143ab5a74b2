"""`autograder report`."""

from ..course.folder import find_course
from ..output.report.page import write_report
from ..output.report.term import write_term_report
from .arguments import OneOrTerm
from .grade import grade_first
from .term import settle_term
from .terminal import short


def run(assignment: OneOrTerm = None) -> None:
    with find_course() as course:
        if assignment is None:
            page = write_term_report(course, settle_term(course))
        else:
            batch = grade_first(course, assignment)
            page = write_report(course, batch.release, batch.marks, batch.warnings)
    print(f"Wrote {short(page)}.")
