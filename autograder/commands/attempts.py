"""`autograder attempts`."""

from typing import Annotated

from typer import Argument, Option

from ..course.folder import find_course
from ..errors import UserError
from ..formats.current import current_release
from ..grading.batch import intake_for, take_in
from ..output.attempts import print_attempts
from .arguments import Assignment
from .grade import grade_first
from .terminal import short, tell, warn


def run(
    assignment: Assignment,
    student: Annotated[str, Argument(metavar="STUDENT", help="The student's id.")],
    choice: Annotated[
        str | None,
        Option("--choose", metavar="N", help="Make this attempt count. `latest` undoes it."),
    ] = None,
) -> None:
    with find_course() as course:
        release, warnings = current_release(course, assignment, tell)
        warn(warnings + take_in(course, assignment))
        intake = intake_for(course, release)
        attempts, _ = intake.history(student)
        if not attempts:
            raise UserError(f"{assignment} has no submission from a student with the id {student}.")
        if choice is not None:
            options = {str(n): each for n, each in enumerate(attempts, 1)} | {"latest": None}
            if choice not in options:
                raise UserError(f"--choose takes a number from 1 to {len(attempts)}, or `latest`.")
            intake.choose(student, options[choice])
            tell("The choice is recorded.")
            grade_first(course, assignment)
        origins, receipt = intake.origins(attempts), intake.receipt(student)
        print_attempts(attempts, origins, receipt, course.kit.config.timezone, short(course.store))
