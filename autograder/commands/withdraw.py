"""`autograder withdraw`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from ..course.folder import find_course
from ..errors import printable
from ..grading.batch import take_in
from ..intake.withdraw import withdraw
from .arguments import Assignment
from .grade import grade_first
from .terminal import warn


def run(
    assignment: Assignment,
    download: Annotated[
        Path,
        Argument(metavar="DOWNLOAD", help="The folder or zip that you graded, or its name or id."),
    ],
) -> None:
    with find_course() as course:
        course.kit.assignments(assignment)
        warn(take_in(course, assignment))
        students, warnings = withdraw(course, assignment, download)
        grade_first(course.with_pulled(), assignment)
    warn(warnings)
    if students:
        print(printable(f"Withdrew the work that {download} added for {', '.join(students)}."))
        print("Its files are kept. Grading or pulling it again would bring it back.")
    else:
        print(printable(f"{download} is withdrawn. No work that counted came from it alone."))
