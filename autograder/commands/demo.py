"""`autograder demo`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from .. import files
from ..course.folder import find_course
from ..demo.classroom import enrol, write_class
from ..kit.folder import create_kit
from ..output.report.page import write_report
from ..output.spreadsheet import own_csv
from .grade import release_and_grade, summarise
from .release import release_one
from .terminal import short


def run(folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("demo")) -> None:
    create_kit(folder)
    with find_course(folder) as course:
        enrol(course)
        for name in course.kit.assignments():
            release_one(course, name)
        assignment, submissions = write_class(course)
        print(f"\nGrading a simulated class of fictional students on {assignment}.\n")
        batch = release_and_grade(course, assignment, submissions)
        summarise(course, batch)
        marks = course.root / f"{assignment}-marks.csv"
        files.write(marks, own_csv(batch.marks, list(batch.release.manifest.exercises)))
        print(f"Marks: {short(marks)}")
        print(f"Report: {short(write_report(course, batch.release, batch.marks, batch.warnings))}")
