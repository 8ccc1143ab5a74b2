"""`autograder grade`, whose steps other commands take first, so that they never show old marks."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..course.figures import Figures
from ..course.folder import Course, find_course
from ..formats.current import current_release
from ..grading.batch import Batch, grade
from ..output import summary
from ..output.feedback import feedback_page
from .arguments import AsJson, Assignment, Jobs
from .terminal import progress_bar, short, tell, warn


def run(
    assignment: Assignment,
    submissions: Annotated[
        Path | None,
        Argument(metavar="[SUBMISSIONS]", help="A folder or zip. By default, course/submitted."),
    ] = None,
    as_json: AsJson = False,
    jobs: Jobs = None,
    force: Annotated[bool, Option("--force", help="Also regrade what has not changed.")] = False,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Grade on the Dask cluster at this address.")
    ] = None,
) -> None:
    with find_course() as course:
        batch = release_and_grade(course, assignment, submissions, jobs, force, scheduler)
        if as_json:
            print(json.dumps(summary.as_json(assignment, batch.marks, batch.warnings)))
        else:
            summarise(course, batch)


def release_and_grade(
    course: Course,
    assignment: str,
    submissions: Path | None = None,
    jobs: int | None = None,
    force: bool = False,
    scheduler: str | None = None,
) -> Batch:
    release, warnings = current_release(course, assignment, tell)
    with progress_bar() as progress:
        batch = grade(course, release, warnings, submissions, jobs, force, scheduler, progress)
    warn(batch.warnings)
    return batch


def grade_first(course: Course, assignment: str) -> Batch:
    """For a command that reads marks. It says so if any had to be worked out again."""
    batch = release_and_grade(course, assignment)
    if batch.regraded:
        tell(f"Graded {assignment} first, since it was out of date for {batch.regraded}.")
    for line in summary.moves(batch.marks):
        tell(line)
    return batch


def summarise(course: Course, batch: Batch) -> None:
    summary.print_summary(batch.marks)
    for line in summary.moves(batch.marks):
        print(line)
    if (
        reused := len({m.group or m.student for m in batch.marks if m.status != "missing"})
        - batch.regraded
    ):
        print(f"{reused} had not changed, and were not run again.")
    figures = Figures(batch.marks)
    if figures.to_mark:
        print(f"Answers to mark by hand: {figures.to_mark}. Run: autograder mark")
    if figures.needs_a_person:
        print(f"Needs a person: {len(figures.needs_a_person)}. Run: autograder mark")
    print(f"Feedback: {short(feedback_page(course, '<student>', batch.release.manifest.name))}")
