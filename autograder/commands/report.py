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
            term, batches = settle_term(course)
            reports = {
                each.release.manifest.name: write_report(
                    course, each.release, each.marks, each.warnings
                )
                for each in batches
            }
            page = write_term_report(course, term, reports)
        else:
            batch = grade_first(course, assignment)
            page = write_report(course, batch.release, batch.marks, batch.warnings)
    print(f"Wrote {short(page)}.")
